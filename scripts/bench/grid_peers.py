"""Plain models of published grid puzzles, for general solvers.

Each function takes a puzzle's first line and its other lines, as words, and returns the solved grid
in the marks of the published solutions. Only the solving is timed. CP-SAT has one worker, and its
automata and all-different. Where cells must connect, CaDiCaL gets a cut for each stray component.
"""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable
from itertools import combinations, groupby, product
from typing import Any

from harness import Timed
from puzzles import new_model

LIMIT = 10

Cell = tuple[int, int]
Size = list[int]
Words = list[list[str]]


def cells_of(rows: int, cols: int) -> list[Cell]:
    return list(product(range(rows), range(cols)))


def lines_of(rows: int, cols: int) -> list[list[Cell]]:
    """The columns from the left, and then the rows from the top."""
    columns = [[(row, col) for row in range(rows)] for col in range(cols)]
    return columns + [[(row, col) for col in range(cols)] for row in range(rows)]


def beside(cell: Cell) -> list[Cell]:
    row, col = cell
    return [(row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)]


def runs_of(size: Size, is_open: Callable[[Cell], bool]) -> list[list[Cell]]:
    """The longest runs of open cells, down and across."""
    lines = lines_of(*size[:2])
    return [list(run) for line in lines for opens, run in groupby(line, is_open) if opens]


def drawn(size: Size, mark: Callable[[Cell], str]) -> Words:
    return [[mark((row, col)) for col in range(size[1])] for row in range(size[0])]


def by_cp_sat(model: Any, size: Size, unknowns: dict[Cell, Any], marks: str) -> Timed:
    """A cell shows the mark that its value numbers, or the first if it has no unknown."""
    from ortools.sat.python import cp_model

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.max_time_in_seconds = LIMIT
    status = solver.solve(model)
    if status != cp_model.OPTIMAL:
        return Timed("no" if status == cp_model.INFEASIBLE else None, solver.wall_time)
    values = {cell: solver.value(unknown) for cell, unknown in unknowns.items()}
    return Timed(drawn(size, lambda cell: marks[values.get(cell, 0)]), solver.wall_time)


def akari(size: Size, clue: Words) -> Timed:
    model = new_model()
    lamps = {(r, c): model.new_bool_var("") for r, c in cells_of(*size) if clue[r][c] == "-"}
    seen_from = defaultdict(set)
    for run in runs_of(size, lamps.__contains__):
        model.add_at_most_one(lamps[cell] for cell in run)
        for cell in run:
            seen_from[cell].update(run)
    for cells in seen_from.values():
        model.add_bool_or(lamps[cell] for cell in sorted(cells))
    for row, col in cells_of(*size):
        if clue[row][col].isdigit():
            around = [lamps[cell] for cell in beside((row, col)) if cell in lamps]
            model.add(sum(around) == int(clue[row][col]))
    return by_cp_sat(model, size, lamps, "-o")


def kakuro(size: Size, clue: Words) -> Timed:
    """A clue is `DOWN,ACROSS`, and a cell to fill is 0."""
    model = new_model()
    digits = {(r, c): model.new_int_var(1, 9, "") for r, c in cells_of(*size) if clue[r][c] == "0"}
    for row, col in cells_of(*size):
        for total, (down, right) in zip(clue[row][col].split(","), [(1, 0), (0, 1)], strict=False):
            if "," in clue[row][col] and total:
                run, cell = [], (row + down, col + right)
                while cell in digits:
                    run.append(digits[cell])
                    cell = (cell[0] + down, cell[1] + right)
                model.add_all_different(run)
                model.add(sum(run) == int(total))
    return by_cp_sat(model, size, digits, "-123456789")


def nonogram(size: Size, clue: Words) -> Timed:
    """A state of a line's automaton is a place in the shortest line that has its runs."""
    model = new_model()
    filled = {cell: model.new_bool_var("") for cell in cells_of(*size)}
    for line, lengths in zip(lines_of(*size), clue, strict=True):
        shortest = [0]
        for length in filter(None, map(int, lengths)):
            shortest += [1] * length + [0]
        moves = [(place, value, place + 1) for place, value in enumerate(shortest[1:])]
        moves += [(place, 0, place) for place, value in enumerate(shortest) if value == 0]
        ends = list(range(len(shortest)))[-2:]
        model.add_automaton([filled[cell] for cell in line], 0, ends, moves)
    return by_cp_sat(model, size, filled, "-x")


def starbattle(size: Size, clue: Words) -> Timed:
    model, (rows, cols, each) = new_model(), size
    stars = {cell: model.new_bool_var("") for cell in cells_of(rows, cols)}
    regions = defaultdict(list)
    for row, col in stars:
        regions[clue[row][col]].append((row, col))
    for part in [*lines_of(rows, cols), *regions.values()]:
        model.add(sum(stars[cell] for cell in part) == each)
    for row, col in cells_of(rows - 1, cols - 1):
        model.add_at_most_one(stars[cell] for cell in product((row, row + 1), (col, col + 1)))
    return by_cp_sat(model, size, stars, "-x")


def components(cells: set[Cell]) -> list[set[Cell]]:
    """The largest first."""
    found, left = [], set(cells)
    while left:
        members = [left.pop()]
        for cell in members:
            reached = left.intersection(beside(cell))
            left -= reached
            members += reached
        found.append(set(members))
    return sorted(found, key=len, reverse=True)


def by_cuts(
    size: Size, shaded: dict[Cell, int], clauses: list[list[int]], connected: list[int]
) -> Timed:
    """`connected` has 1 if the shaded cells must connect, and -1 if the others must."""
    from pysat.solvers import Solver

    with Solver(name="cadical195", bootstrap_with=clauses) as solver:
        started = time.perf_counter()
        while solver.solve():
            true, cuts = set(solver.get_model()), []
            for sign in connected:
                parts = components({cell for cell, own in shaded.items() if sign * own in true})
                for stray in parts[1:]:
                    border = {other for cell in stray for other in beside(cell)} - stray
                    ends = [-sign * shaded[min(part)] for part in (parts[0], stray)]
                    cuts.append(ends + [sign * shaded[cell] for cell in border if cell in shaded])
            seconds = time.perf_counter() - started
            if not cuts:
                marks = {cell: "x" if own in true else "-" for cell, own in shaded.items()}
                return Timed(drawn(size, marks.__getitem__), seconds)
            if seconds > LIMIT:
                return Timed(None, seconds)
            solver.append_formula(cuts)
        return Timed("no", time.perf_counter() - started)


def hitori(size: Size, clue: Words) -> Timed:
    shaded = {cell: number for number, cell in enumerate(cells_of(*size), start=1)}
    clauses = [[-shaded[a], -shaded[b]] for a in shaded for b in beside(a)[2:] if b in shaded]
    for line in lines_of(*size):
        for a, b in combinations(line, 2):
            if clue[a[0]][a[1]] == clue[b[0]][b[1]]:
                clauses.append([shaded[a], shaded[b]])
    return by_cuts(size, shaded, clauses, [-1])


def slitherlink(size: Size, clue: Words) -> Timed:
    """The cells inside the loop are shaded, on a board with a frame of cells outside it."""
    rows, cols = size
    framed = product(range(-1, rows + 1), range(-1, cols + 1))
    shaded = {cell: number for number, cell in enumerate(framed, start=1)}
    clauses = [[-own] for (r, c), own in shaded.items() if r in (-1, rows) or c in (-1, cols)]
    for row, col in cells_of(rows, cols):
        if clue[row][col].isdigit():
            around, sides = [shaded[cell] for cell in beside((row, col))], int(clue[row][col])
            for sign in (1, -1):
                # With this cell's colour given, exactly `sides` of its neighbours differ.
                given = -sign * shaded[row, col]
                clauses += [
                    [given, *(sign * x for x in xs)] for xs in combinations(around, sides + 1)
                ]
                clauses += [
                    [given, *(-sign * x for x in xs)] for xs in combinations(around, 5 - sides)
                ]
    # The loop does not touch itself at a corner.
    for row, col in cells_of(rows - 1, cols - 1):
        a, b, c, d = (shaded[cell] for cell in product((row, row + 1), (col, col + 1)))
        clauses += [[a, -b, -c, d], [-a, b, c, -d]]
    return by_cuts(size, shaded, clauses, [1, -1])

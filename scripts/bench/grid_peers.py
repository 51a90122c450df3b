"""Plain models of published grid puzzles, for general solvers.

Each function takes a puzzle's first line and its other lines, as words, and returns the solved grid
in the marks of the published solutions. Only the solving is timed. CP-SAT has one worker, and its
automata, circuits and all-different; its regions are trees. In Hitori and Slitherlink, CaDiCaL gets
a cut for each stray component.
"""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations, groupby, pairwise, product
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


def drawn_loop(size: Size, edges: list[list[Cell]]) -> Words:
    """Each cell shows the points of the compass by which the loop leaves it."""
    joined = {frozenset(edge) for edge in edges}

    def exits(cell: Cell) -> str:
        others = dict(zip("nwes", beside(cell), strict=True))
        return "".join(way for way in "nsew" if {cell, others[way]} in joined) or "-"

    return drawn(size, exits)


def drawn_tiles(size: Size, tiles: list[list[Cell]]) -> Words:
    marks = {cell: str(number) for number, tile in enumerate(tiles) for cell in tile}
    return drawn(size, marks.__getitem__)


def solved(model: Any, picture: Callable[[Callable[[Any], int]], Words]) -> Timed:
    """`picture` draws the solution, given the function that tells an unknown's value."""
    from ortools.sat.python import cp_model

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.max_time_in_seconds = LIMIT
    status = solver.solve(model)
    if status != cp_model.OPTIMAL:
        return Timed("no" if status == cp_model.INFEASIBLE else None, solver.wall_time)
    return Timed(picture(solver.value), solver.wall_time)


def by_cp_sat(model: Any, size: Size, unknowns: dict[Cell, Any], marks: Sequence[str]) -> Timed:
    """A cell shows the mark that its value numbers, or the first if it has no unknown."""
    return solved(model, lambda value: drawn(size, lambda c: marks[value(unknowns.get(c, 0))]))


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


def numbers_of(size: Size, clue: Words) -> dict[Cell, int]:
    return {(r, c): int(clue[r][c]) for r, c in cells_of(*size) if clue[r][c].isdigit()}


def shikaku(size: Size, clue: Words) -> Timed:
    model, numbers, tiles = new_model(), numbers_of(size, clue), []
    covering = defaultdict(list)
    for (row, col), area in numbers.items():
        for high, wide in [(k, area // k) for k in range(1, area + 1) if area % k == 0]:
            tops = range(max(0, row - high + 1), min(row, size[0] - high) + 1)
            lefts = range(max(0, col - wide + 1), min(col, size[1] - wide) + 1)
            for top, left in product(tops, lefts):
                tile = [(top + r, left + c) for r, c in cells_of(high, wide)]
                if sum(cell in numbers for cell in tile) == 1:
                    tiles.append((tile, model.new_bool_var("")))
                    for cell in tile:
                        covering[cell].append(tiles[-1][1])
    for cell in cells_of(*size):
        model.add_exactly_one(covering[cell])
    return solved(model, lambda value: drawn_tiles(size, [t for t, used in tiles if value(used)]))


def masyu(size: Size, clue: Words) -> Timed:
    model, index = new_model(), {cell: k for k, cell in enumerate(cells_of(*size))}
    arcs = {(a, b): model.new_bool_var("") for a in index for b in beside(a) if b in index}
    skips = [(k, k, model.new_bool_var("")) for (r, c), k in index.items() if clue[r][c] == "-"]
    model.add_circuit([(index[a], index[b], arc) for (a, b), arc in arcs.items()] + skips)
    edges = {(a, b): model.new_bool_var("") for a, b in arcs if a < b}
    for (a, b), edge in edges.items():
        model.add(edge == arcs[a, b] + arcs[b, a])
    for (row, col), (down, right) in product(index, [(1, 0), (0, 1)]):
        line = [(row + k * down, col + k * right) for k in range(-2, 3)]
        far, near, ahead, beyond = (edges.get(pair, 0) for pair in pairwise(line))
        if clue[row][col] == "w":
            model.add(near == ahead)
            model.add(far + near + beyond <= 2)
        elif clue[row][col] == "b":
            model.add(near + ahead == 1)
            model.add(near <= far)
            model.add(ahead <= beyond)
    return solved(
        model, lambda value: drawn_loop(size, [list(e) for e in edges if value(edges[e])])
    )


def trees(
    model: Any, cells: list[Cell], same: Callable[[Cell, Cell], Any], most: int
) -> dict[Cell, tuple[Any, Any]]:
    """A forest along edges that are `same`: whether each cell is a root, and its subtree's size."""
    below = {cell: model.new_int_var(1, most, "") for cell in cells}
    roots, inflow = {cell: model.new_bool_var("") for cell in cells}, defaultdict(list)
    for cell in cells:
        parents = {other: model.new_bool_var("") for other in beside(cell) if other in below}
        model.add_exactly_one([roots[cell], *parents.values()])
        for other, is_parent in parents.items():
            inflow[other].append(flow := model.new_int_var(0, most, ""))
            model.add_implication(is_parent, same(cell, other))
            model.add(flow == below[cell]).only_enforce_if(is_parent)
            model.add(flow == 0).only_enforce_if(~is_parent)
    for cell in cells:
        model.add(below[cell] == 1 + sum(inflow[cell]))
    return {cell: (roots[cell], below[cell]) for cell in cells}


def equal_neighbours(model: Any, values: dict[Cell, Any]) -> dict[tuple[Cell, Cell], Any]:
    same = {}
    edges = [(a, b) for a in values for b in beside(a)[2:] if b in values]
    for a, b in edges:
        same[a, b] = same[b, a] = model.new_bool_var("")
        model.add(values[a] == values[b]).only_enforce_if(same[a, b])
        model.add(values[a] != values[b]).only_enforce_if(~same[a, b])
    return same


def fillomino(size: Size, clue: Words) -> Timed:
    """A region's root is its first cell, and gives the region its label."""
    model, numbers, cells = new_model(), numbers_of(size, clue), cells_of(*size)
    most = max(9, *numbers.values())
    held = {c: model.new_int_var(numbers.get(c, 1), numbers.get(c, most), "") for c in cells}
    labels = {cell: model.new_int_var(0, k, "") for k, cell in enumerate(cells)}
    same = equal_neighbours(model, held)
    for (a, b), alike in same.items():
        model.add(labels[a] == labels[b]).only_enforce_if(alike)
    spanned = trees(model, cells, lambda a, b: same[a, b], most)
    for k, (cell, (is_root, below)) in enumerate(spanned.items()):
        model.add(below == held[cell]).only_enforce_if(is_root)
        model.add(labels[cell] == k).only_enforce_if(is_root)
    return by_cp_sat(model, size, held, [str(number) for number in range(most + 1)])


def nurikabe(size: Size, clue: Words) -> Timed:
    """A cell is labelled by an island within reach, or 0 for the sea. Each label has one root."""
    model, numbers, cells = new_model(), numbers_of(size, clue), cells_of(*size)
    sea, labels = {cell: model.new_bool_var("") for cell in cells}, {}
    members = defaultdict(list)
    for cell in cells:
        near = [
            k
            for k, ((r, c), area) in enumerate(numbers.items(), 1)
            if abs(r - cell[0]) + abs(c - cell[1]) < area
        ]
        owners = {k: model.new_bool_var("") for k in near}
        model.add_exactly_one([sea[cell], *owners.values()])
        labels[cell] = model.new_int_var(0, len(numbers), "")
        model.add(labels[cell] == sum(k * owns for k, owns in owners.items()))
        for k, owns in owners.items():
            members[k].append(owns)
    for k, (cell, area) in enumerate(numbers.items(), 1):
        model.add(labels[cell] == k)
        model.add(sum(members[k]) == area)
    same = equal_neighbours(model, labels)
    for (a, b), alike in same.items():
        model.add_bool_or(alike, sea[a], sea[b])
    for row, col in cells_of(size[0] - 1, size[1] - 1):
        model.add_bool_or(~sea[cell] for cell in product((row, row + 1), (col, col + 1)))
    spanned = trees(model, cells, lambda a, b: same[a, b], len(cells))
    model.add_at_most_one(spanned[cell][0] for cell in cells if cell not in numbers)
    for cell, (is_root, _) in spanned.items():
        model.add_bool_or([is_root] if cell in numbers else [~is_root, sea[cell]])
    return by_cp_sat(model, size, sea, "-x")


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

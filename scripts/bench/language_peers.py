"""CP-SAT on the puzzles of the `language` suite, with the hints that their files have.

Each function takes the threads, and returns what boardsat should say, or None if time ran out.
"""

from __future__ import annotations

import tomllib
from collections import defaultdict
from fractions import Fraction
from itertools import combinations, product
from math import gcd
from typing import Any

from harness import ROOT, Timed
from puzzles import KING, KNIGHT, SLANTED, STRAIGHT, Cell, layer, lines, new_model

LIMIT = 20
WAZIR = [(1, 0), (0, 1), (-1, 0), (0, -1)]
BISHOP = list(product((1, -1), repeat=2))
#: The steps of each officer, whether it rides, and how many there are.
OFFICERS: list[tuple[list[Any], bool, int]] = [
    (KING, False, 1),
    (KING, True, 1),
    (WAZIR, True, 2),
    (BISHOP, True, 2),
    (KNIGHT, False, 2),
]


def solve(model: Any, threads: int, answer: Any = None, *, count: bool = False) -> Timed:
    """The optimum; or `answer` if there is a solution; or the number of solutions."""
    from ortools.sat.python import cp_model

    class Counter(cp_model.CpSolverSolutionCallback):  # type: ignore[misc,unused-ignore]
        found = 0

        def on_solution_callback(self) -> None:
            self.found += 1

    solver, counter = cp_model.CpSolver(), Counter()
    solver.parameters.num_workers = 1 if count else threads
    solver.parameters.max_time_in_seconds = LIMIT
    solver.parameters.enumerate_all_solutions = count
    if model.has_objective():
        solver.parameters.linearization_level = 2
    status = solver.solve(model, counter)
    if status == cp_model.INFEASIBLE:
        return Timed("no", solver.wall_time)
    found = counter.found if count else answer or round(solver.objective_value)
    return Timed(found if status == cp_model.OPTIMAL else None, solver.wall_time)


def near(board: dict[Cell, Any], cell: Cell, steps: list[Cell]) -> list[Any]:
    reached = [(cell[0] + down, cell[1] + right) for down, right in steps]
    return [board[other] for other in reached if other in board]


def ray(cell: Cell, step: Cell, rides: bool) -> list[Cell]:
    cells = [(cell[0] + k * step[0], cell[1] + k * step[1]) for k in range(1, 8 if rides else 2)]
    return [(row, col) for row, col in cells if 0 <= row < 8 and 0 <= col < 8]


def one_of(model: Any, side: int, kinds: int, *, full: bool) -> list[dict[Cell, Any]]:
    boards = [layer(model, side) for _ in range(kinds)]
    for cell in boards[0]:
        (model.add_exactly_one if full else model.add_at_most_one)(b[cell] for b in boards)
    return boards


def both(model: Any, literals: list[Any]) -> Any:
    flag = model.new_bool_var("")
    model.add_bool_and(literals).only_enforce_if(flag)
    model.add_bool_or([flag, *(~literal for literal in literals)])
    return flag


def table(month: str, name: str) -> list[str]:
    text = tomllib.loads((ROOT / f"puzzles/ponder-{month}.toml").read_text())["data"][name]
    return list(text.strip().splitlines())


def peaceful_army(threads: int) -> Timed:
    model = new_model()
    queens, rooks, bishops, knights = boards = one_of(model, 8, 4, full=False)
    for steps, riders in ((STRAIGHT, [queens, rooks]), (SLANTED, [queens, bishops])):
        for line in lines(8, steps):
            ridden = model.new_bool_var("")
            model.add(sum(board[cell] for board in riders for cell in line) == ridden)
            for cell in line:
                others = [b[cell] for b in boards if all(b is not rider for rider in riders)]
                model.add_at_most_one([ridden, *others])
    for cell, step in product(knights, KNIGHT):
        model.add_at_most_one([knights[cell], *(x for b in boards for x in near(b, cell, [step]))])
    model.maximize(sum(w * sum(b.values()) for w, b in zip((28, 28, 16, 7), boards, strict=True)))
    units, seconds = solve(model, threads)
    return Timed(units and str(Fraction(units, 224)), seconds)


def smaller_neighbours(threads: int, reach: int) -> Timed:
    model = new_model()
    boards = one_of(model, 6, 5, full=True)
    for cell, k in product(boards[0], range(4)):
        model.add(sum(b[cell] for b in boards[k + 1 :]) <= sum(near(boards[k], cell, WAZIR)))
    total = sum(k * sum(board.values()) for k, board in enumerate(boards, 1))
    model.add(total <= reach)
    model.maximize(total)
    return solve(model, threads)


def diagonal_fractions(threads: int) -> Timed:
    model = new_model()
    black, share = layer(model, 8), model.new_int_var(0, 8, "")
    files = [model.new_int_var(0, 8, "") for _ in range(8)]
    for k in range(8):
        model.add(sum(black[k, col] for col in range(8)) == share)
        model.add(sum(black[row, k] for row in range(8)) == files[k])
    model.add_all_different(files)
    havers = defaultdict(list)
    for line in lines(8, SLANTED):
        counts = [model.new_bool_var("") for _ in range(len(line) + 1)]
        model.add_exactly_one(counts)
        model.add(sum(black[cell] for cell in line) == sum(k * x for k, x in enumerate(counts)))
        for k, flag in enumerate(counts):
            havers[Fraction(k, len(line))].append(flag)
    used = [model.new_bool_var("") for _ in havers]
    for flag, flags in zip(used, havers.values(), strict=True):
        model.add_bool_or(flags).only_enforce_if(flag)
    model.maximize(sum(used))
    return solve(model, threads)


def drawn_game(threads: int) -> Timed:
    model = new_model()
    boards = one_of(model, 10, 3, full=False)
    for board, marks in zip(boards, (27, 27, 26), strict=True):
        model.add(sum(board.values()) == marks)
    for line in lines(10, STRAIGHT + SLANTED):
        for three in zip(line, line[1:], line[2:], strict=False):
            model.add(sum(board[cell] for board in boards for cell in three) >= 2)
            for pair in combinations(boards, 2):
                model.add_bool_or(board[cell] for board in pair for cell in three)
    return solve(model, threads, "yes")


def fewest_seeds(threads: int) -> Timed:
    model, trust = new_model(), table("2021-02", "trust")
    seed = layer(model, 12)
    time = {cell: model.new_int_var(0, 144, "") for cell in seed}
    for (row, col), (bit, step) in product(seed, enumerate([(0, -1), (1, 0), (0, 1), (-1, 0)])):
        for other in near(time, (row, col), [step]) if int(trust[row][col], 16) >> bit & 1 else []:
            model.add(time[row, col] > other).only_enforce_if(~seed[row, col])
    model.minimize(sum(seed.values()))
    return solve(model, threads)


def mars_rover(threads: int) -> Timed:
    model, weights = new_model(), [line.split() for line in table("2021-03", "weight")]
    chosen = layer(model, 20)
    for cell, flag in chosen.items():
        for above in near(chosen, cell, [(-1, -1), (-1, 0), (-1, 1)]):
            model.add_implication(flag, above)
    model.maximize(sum(int(weights[row][col]) * flag for (row, col), flag in chosen.items()))
    return solve(model, threads)


def eight_equations(threads: int) -> Timed:
    model = new_model()
    data = tomllib.loads((ROOT / "puzzles/ponder-2024-01.toml").read_text())["data"]
    grid = [[model.new_int_var(1, 16, "") for _ in range(4)] for _ in range(4)]
    model.add_all_different(number for row in grid for number in row)
    every_line = [*grid, *zip(*grid, strict=True)]
    signs, totals = data["across"] + data["downwards"], (5, 10, 9, 0, 17, 8, 11, 48)
    for line, own, total in zip(every_line, signs, totals, strict=True):
        model.add(sum(sign * number for sign, number in zip(own, line, strict=True)) == total)
    return solve(model, threads, count=True)


def no_three_in_line(threads: int) -> Timed:
    model = new_model()
    chosen = layer(model, 8)
    slopes = [(a, b) for a in range(4) for b in range(-3, 4) if gcd(a, b) == 1 and (a, b) > (0, 0)]
    for line in lines(8, slopes):
        model.add(sum(chosen[cell] for cell in line) <= 2)
    model.add(sum(chosen.values()) == 16)
    return solve(model, threads, count=True)


def still_life(threads: int) -> Timed:
    model = new_model()
    live = layer(model, 8)
    for row, col in product(range(-1, 9), repeat=2):
        around = near(live, (row, col), KING)
        if (row, col) in live:
            model.add_linear_constraint(sum(around), 2, 3).only_enforce_if(live[row, col])
            model.add(sum(around) != 3).only_enforce_if(~live[row, col])
        else:
            model.add(sum(around) <= 2)
    model.maximize(sum(live.values()))
    return solve(model, threads)


def queen_colouring(threads: int) -> Timed:
    model = new_model()
    boards, colours = one_of(model, 8, 10, full=True), model.new_int_var(8, 10, "")
    for (k, board), line in product(enumerate(boards), lines(8, STRAIGHT + SLANTED)):
        model.add_at_most_one(board[cell] for cell in line)
        for cell in line if k >= 8 else []:
            model.add(colours > k).only_enforce_if(board[cell])
    model.add_bool_and(boards[k][4, k] for k in range(8))
    model.minimize(colours)
    return solve(model, threads)


def officers(threads: int, measure: str, opposite: bool, reach: int) -> Timed:
    """A cover, or else the fewest "moves" or "attacked" cells."""
    model = new_model()
    boards = one_of(model, 8, 5, full=False)
    empty = {cell: both(model, [~board[cell] for board in boards]) for cell in boards[0]}
    attacks = defaultdict(list)
    for board, (steps, rides, count) in zip(boards, OFFICERS, strict=True):
        model.add(sum(board.values()) == count)
        for cell, step in product(board, steps):
            way = ray(cell, step, rides)
            for k, target in enumerate(way):
                attacks[target].append(both(model, [board[cell], *(empty[c] for c in way[:k])]))
    dark = sum(flag for (row, col), flag in boards[3].items() if (row + col) % 2 == 0)
    model.add(dark == 1 if opposite else dark != 1)
    if measure == "cover":
        for flags in attacks.values():
            model.add_bool_or(flags)
        return solve(model, threads, "yes")
    if measure == "moves":
        total = sum(both(model, [flag, empty[c]]) for c in attacks for flag in attacks[c])
    else:
        total = sum(~both(model, [~flag for flag in flags]) for flags in attacks.values())
    model.add(total >= reach)
    model.minimize(total)
    return solve(model, threads)


def connected_kings(threads: int, reach: int) -> Timed:
    model = new_model()
    king, root = layer(model, 8), layer(model, 8)
    depth = {cell: model.new_int_var(0, 63, "") for cell in king}
    model.add_exactly_one(root.values())
    for cell, flag in king.items():
        model.add_bool_or([flag, *near(king, cell, KING)])
        parents = []
        for other, other_depth in zip(near(king, cell, KING), near(depth, cell, KING), strict=True):
            parents.append(model.new_bool_var(""))
            model.add_implication(parents[-1], other)
            model.add(depth[cell] > other_depth).only_enforce_if(parents[-1])
        model.add_bool_or([~flag, root[cell], *parents])
    model.add(sum(king.values()) >= reach)
    model.minimize(sum(king.values()))
    return solve(model, threads)


def kings_one_pair(threads: int) -> Timed:
    model = new_model()
    king = layer(model, 4)
    later = [step for step in KING if step > (0, 0)]
    model.add_at_most_one(both(model, [king[c], x]) for c in king for x in near(king, c, later))
    return solve(model, threads, count=True)

"""The files in puzzles/, beside CP-SAT with the same threads.

CP-SAT gets models with a row for each line, and `linearization_level=2` to optimise. Its time
leaves out Python's start and the building of the model; ours leaves out our start.
"""

from __future__ import annotations

import tomllib
from collections import defaultdict
from fractions import Fraction
from itertools import product
from typing import Any

from harness import ROOT, Bench, Result, Timed

Cell = tuple[int, int]

STRAIGHT = [(0, 1), (1, 0)]
SLANTED = [(1, 1), (1, -1)]
KING = [(a, b) for a, b in product((-1, 0, 1), repeat=2) if a or b]
KNIGHT = [(a, b) for a, b in product(range(-2, 3), repeat=2) if abs(a * b) == 2]


def lines(side: int, steps: list[Cell]) -> list[list[Cell]]:
    found: dict[tuple[Cell, int], list[Cell]] = defaultdict(list)
    for step, row, col in product(steps, range(side), range(side)):
        found[step, row * step[1] - col * step[0]].append((row, col))
    return list(found.values())


def new_model() -> Any:
    from ortools.sat.python import cp_model

    return cp_model.CpModel()


def layer(model: Any, side: int) -> dict[Cell, Any]:
    return {(row, col): model.new_bool_var("") for row in range(side) for col in range(side)}


def add_blocks(model: Any, kings: dict[Cell, Any]) -> None:
    for row, col in kings:
        block = product((row, row + 1), (col, col + 1))
        model.add_at_most_one(kings[cell] for cell in block if cell in kings)


def solve(model: Any, threads: int, limit: float) -> Timed:
    """The optimum, "no", or None if time ran out."""
    from ortools.sat.python import cp_model

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = threads
    solver.parameters.max_time_in_seconds = limit
    solver.parameters.linearization_level = 2
    status = solver.solve(model)
    if status == cp_model.INFEASIBLE:
        return Timed("no", solver.wall_time)
    value = round(solver.objective_value)
    return Timed(value if status == cp_model.OPTIMAL else None, solver.wall_time)


def mixed_army(threads: int, limit: float) -> Timed:
    model = new_model()
    worth = {"queen": 28, "rook": 28, "bishop": 16, "king": 14, "knight": 7}
    on = {piece: layer(model, 8) for piece in worth}
    anyone = {cell: sum(on[piece][cell] for piece in worth) for cell in on["king"]}
    for steps, riders in [(STRAIGHT, ("queen", "rook")), (SLANTED, ("queen", "bishop"))]:
        for line in lines(8, steps):
            ridden = model.new_bool_var("")
            model.add(sum(on[piece][cell] for piece in riders for cell in line) == ridden)
            for cell in line:
                model.add(ridden + anyone[cell] - sum(on[piece][cell] for piece in riders) <= 1)
    for row, col in anyone:
        model.add(anyone[row, col] <= 1)
        for piece, leaps in [("king", KING), ("knight", KNIGHT)]:
            for target in {(row + a, col + b) for a, b in leaps} & anyone.keys():
                model.add(on[piece][row, col] + anyone[target] <= 1)
    add_blocks(model, on["king"])
    model.maximize(sum(worth[piece] * sum(on[piece].values()) for piece in worth))
    found = solve(model, threads, limit)
    return Timed(found.answer and str(Fraction(found.answer, 224)), found.seconds)


def paired_queens(side: int, threads: int, limit: float) -> Timed:
    """A line holds one queen or a pair, and a queen is in one pair at most."""
    model = new_model()
    queens = layer(model, side)
    pairings = defaultdict(list)
    for line in lines(side, STRAIGHT + SLANTED):
        has_pair, paired = model.new_bool_var(""), [model.new_bool_var("") for _ in line]
        model.add(sum(queens[cell] for cell in line) <= 1 + has_pair)
        model.add(sum(paired) == 2 * has_pair)
        for cell, is_paired in zip(line, paired, strict=True):
            pairings[cell].append(is_paired)
    for cell, queen in queens.items():
        model.add(sum(pairings[cell]) <= queen)
    model.maximize(sum(queens.values()))
    return solve(model, threads, limit)


def peaceable(side: int, threads: int, limit: float) -> Timed:
    """Each line belongs to one colour."""
    model = new_model()
    white, black = layer(model, side), layer(model, side)
    for line in lines(side, STRAIGHT + SLANTED):
        is_white = model.new_bool_var("")
        for cell in line:
            model.add_implication(white[cell], is_white)
            model.add_implication(black[cell], ~is_white)
    size = model.new_int_var(0, side * side, "")
    model.add(sum(white.values()) >= size)
    model.add(sum(black.values()) >= size)
    model.maximize(size)
    return solve(model, threads, limit)


def closed_tour(threads: int, limit: float) -> Timed:
    model = new_model()
    number = {cell: index for index, cell in enumerate(product(range(4), range(8)))}
    moves = [((row, col), (row + a, col + b)) for row, col in number for a, b in KNIGHT]
    model.add_circuit(
        [
            (number[start], number[end], model.new_bool_var(""))
            for start, end in moves
            if end in number
        ]
    )
    return solve(model, threads, limit)


def king_stage() -> Timed:
    """Counts the kings on the safe squares, which it is given. Listing takes one worker."""
    from ortools.sat.python import cp_model

    class Counter(cp_model.CpSolverSolutionCallback):  # type: ignore[misc,unused-ignore]
        count = 0

        def on_solution_callback(self) -> None:
            self.count += 1

    puzzle = tomllib.loads((ROOT / "puzzles/ponder-2023-02-kings.toml").read_text())
    queens = {(int(cell[1:]) - 1, ord(cell[0]) - 97) for cell in puzzle["army"][0]["fixed"].split()}
    unsafe = {cell for line in lines(14, SLANTED) if queens & set(line) for cell in line}
    model = new_model()
    kings = layer(model, 14)
    model.add_bool_and(~kings[cell] for cell in unsafe)
    add_blocks(model, kings)
    model.add(sum(kings.values()) == 14)
    solver, counter = cp_model.CpSolver(), Counter()
    solver.parameters.enumerate_all_solutions = True
    solver.parameters.num_workers = 1
    solver.solve(model, counter)
    return Timed(counter.count, solver.wall_time)


def run(bench: Bench) -> None:
    folder, limit = ROOT / "puzzles", 60 if bench.full else 20

    def peer(function: Any, *arguments: int) -> Result:
        return bench.peer(function, *arguments, bench.threads, limit, limit=limit + 60)

    def ours(arguments: str, field: str) -> Result:
        return bench.in_process(f"solve {folder}/{arguments} --timeout {limit}").pick(field)

    jobs: list[tuple[str, str, str, Any, list[int]]] = [
        ("August 2003", "ponder-2003-08.toml", "value", mixed_army, []),
        ("August 2008, 8x8", "ponder-2008-08.toml", "value", paired_queens, [8]),
        ("August 2008, 30x30", "ponder-2008-08-30x30.toml", "value", paired_queens, [30]),
        ("December 2001, 4x8", "ponder-2001-12.toml", "answer", closed_tour, []),
        ("Peaceable queens, 7x7", "peaceable-queens.toml --board 7", "value", peaceable, [7]),
        ("Peaceable queens, 8x8", "peaceable-queens.toml", "value", peaceable, [8]),
    ]
    for job, arguments, field, function, sides in jobs:
        result = ours(arguments, field)
        bench.compare(
            f"{job}, without start-up", result, "CP-SAT", peer(function, *sides), target=1
        )
    counted = ours("ponder-2023-02-kings.toml --count", "count")
    job = "February 2023, the kings, without start-up"
    bench.compare(job, counted, "CP-SAT", bench.peer(king_stage), target=1)

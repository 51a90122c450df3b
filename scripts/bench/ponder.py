"""Ponder This against the plain PySAT pipeline, large sizes, and the spectrum on two threads."""

from __future__ import annotations

import itertools
import random

from harness import Bench, Result, median

Cell = tuple[int, int]


def safe_squares(queens: list[Cell]) -> list[Cell]:
    sums = {row + col for row, col in queens}
    differences = {row - col for row, col in queens}
    cells = itertools.product(range(len(queens)), repeat=2)
    return [
        (row, col) for row, col in cells if row + col not in sums and row - col not in differences
    ]


def count_kings(safe: list[Cell], kings: int, most: int) -> int:
    """The ways to place the kings, by blocking clauses. It stops once it passes `most`."""
    from pysat.card import CardEnc
    from pysat.solvers import Cadical195

    if len(safe) < kings:
        return 0
    number = {cell: place for place, cell in enumerate(safe, 1)}
    with Cadical195(bootstrap_with=CardEnc.equals(list(number.values()), kings).clauses) as solver:
        for (row, col), variable in number.items():
            for near in [(row, col + 1), (row + 1, col - 1), (row + 1, col), (row + 1, col + 1)]:
                if near in number:
                    solver.add_clause([-variable, -number[near]])
        ways = 0
        while ways <= most and solver.solve():
            ways += 1
            solver.add_clause(
                [-literal for literal in solver.get_model()[: len(safe)] if literal > 0]
            )
        return ways


def pysat_pipeline(size: int, ways: int, seed: int) -> int:
    """Tries the queens' models until the kings have the ways. The seed orders the variables."""
    from pysat.solvers import Cadical195

    cells = [(row, col) for row in range(size) for col in range(size)]
    random.Random(seed).shuffle(cells)
    lines: dict[tuple[int, int], list[int]] = {}
    for variable, (row, col) in enumerate(cells, 1):
        for line in enumerate([row, col, row + col, row - col]):
            lines.setdefault(line, []).append(variable)
    with Cadical195() as solver:
        for (kind, _), members in lines.items():
            if kind < 2:
                solver.add_clause(members)
            for one, other in itertools.combinations(members, 2):
                solver.add_clause([-one, -other])
        while solver.solve():
            chosen = [literal for literal in solver.get_model() if literal > 0]
            safe = safe_squares([cells[variable - 1] for variable in chosen])
            if count_kings(safe, size, ways) == ways:
                return ways
            solver.add_clause([-variable for variable in chosen])
    raise ValueError(f"no placement of {size} queens has {ways} ways")


def search(bench: Bench, size: int, ways: int, seeds: int, repeats: int = 1) -> Result:
    question = f"ponder --size {size} --ways {ways}"
    return median(
        bench.boardsat(f"{question} --seed {seed}", repeats=repeats).pick("ways")
        for seed in range(seeds)
    )


def run(bench: Bench) -> None:
    # The peer takes seconds a seed. Where its limit cuts it short, the ratio is a lower bound.
    seeds, limit = (20, 60) if bench.full else (5, 8)
    for name, size, ways in [("Ponder This", 20, 48), ("Its bonus", 26, 0)]:
        ours = search(bench, size, ways, seeds, repeats=5)
        theirs = median(
            bench.peer(pysat_pipeline, size, ways, seed, limit=limit) for seed in range(seeds)
        )
        bench.compare(f"{name}, median of {seeds} seeds", ours, "PySAT", theirs, target=300)

    large = [(42, 0, seeds, "5 s"), (30, 48, seeds, "5 s")]
    if bench.full:
        large += [(50, 0, 5, ""), (40, 48, 5, "")]
    for size, ways, count, target in large:
        job = f"{ways} ways at size {size}, median of {count} seeds"
        bench.record(job, search(bench, size, ways, count), target=target)

    one, two = bench.on_one_and_two_threads("ponder --size 16 --spectrum", "spectrum")
    bench.compare("Spectrum at size 16, two threads", two, "one thread", one, target=1.8)

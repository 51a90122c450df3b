"""Counts of placements beside Ganak, and the default method beside the SAT loop alone."""

from __future__ import annotations

import os
import shlex
import time
from itertools import product
from pathlib import Path

from harness import ROOT, Bench, Timed

#: Puzzle files to count, by default and by the SAT loop: a folder of your own, or the project's.
PUZZLES = Path(os.environ.get("BOARDSAT_PUZZLES", ROOT / "puzzles"))
#: A count that the SAT loop does not finish in so many seconds gets no row.
SAT_LIMIT = 10


def ganak_maximal_sets(leap: list[int], side: int) -> Timed:
    """The direct encoding: no two pieces a move apart, and a piece on or a move from each cell."""
    import pyganak

    number = {cell: index for index, cell in enumerate(product(range(side), repeat=2), 1)}
    clauses = []
    for (row, col), own in number.items():
        near = [n for (r, c), n in number.items() if sorted([abs(r - row), abs(c - col)]) == leap]
        clauses.append([own, *near])
        clauses += [[-own, -other] for other in near if other > own]
    counter = pyganak.Counter()
    counter.new_vars(len(number))
    counter.add_clauses(clauses)
    started = time.perf_counter()
    return Timed(counter.count(), time.perf_counter() - started)


def run(bench: Bench) -> None:
    for piece, leap, side in [
        ("camel", [1, 3], 12),
        ("antelope", [3, 4], 10),
        ("antelope", [3, 4], 12),
    ]:
        question = f"place {piece} {side} --dominate --attacks-at-most 0 --any --count"
        ours = bench.boardsat(question, threads=1).pick("count")
        theirs = bench.peer(ganak_maximal_sets, leap, side, limit=120)
        job = f"Maximal peaceful sets of {piece}s on {side}x{side}"
        bench.compare(job, ours, "Ganak", theirs, target=3)

    for puzzle in sorted(PUZZLES.glob("*.toml")):
        if not bench.full and puzzle.stem.startswith("ponder"):
            continue
        question = f"solve {shlex.quote(str(puzzle))} --count"
        by_sat = bench.boardsat(f"{question} --method sat --timeout {SAT_LIMIT}", threads=1)
        if by_sat.finished:
            ours = bench.boardsat(question, threads=1, limit=10 * SAT_LIMIT).pick("count")
            job = f"Count {puzzle.stem}"
            bench.compare(job, ours, "--method sat", by_sat.pick("count"), target=0.5)

"""Counting and finding placements, beside PySAT, Ganak and a plain bitboard backtracker."""

from __future__ import annotations

import subprocess
import tempfile
import time
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from harness import FOLDER, Bench, Timed


def queens_clauses(side: int) -> list[list[int]]:
    """The direct encoding: a queen on each rank and file, and no two on a line."""
    ranks = [[row * side + col + 1 for col in range(side)] for row in range(side)]
    clauses = [*ranks, *map(list, zip(*ranks, strict=True))]
    for first, second in combinations(range(side * side), 2):
        rows, cols = second // side - first // side, abs(second % side - first % side)
        if rows == 0 or cols in (0, rows):
            clauses.append([-first - 1, -second - 1])
    return clauses


def pysat_count(side: int) -> Timed:
    """Enumerates with CaDiCaL, blocking only each solution's queens."""
    from pysat.solvers import Solver

    with Solver(name="cadical195", bootstrap_with=queens_clauses(side)) as solver:
        started, count = time.perf_counter(), 0
        while solver.solve():
            count += 1
            solver.add_clause([-literal for literal in solver.get_model() if literal > 0])
        return Timed(count, time.perf_counter() - started)


def ganak_count(side: int) -> Timed:
    import pyganak

    counter = pyganak.Counter()
    counter.new_vars(side * side)
    counter.add_clauses(queens_clauses(side))
    started = time.perf_counter()
    return Timed(counter.count(), time.perf_counter() - started)


def run(bench: Bench) -> None:
    def queens(side: int) -> str:
        return f"place queen {side} --pieces {side} --count"

    for peer, function, side in [("PySAT", pysat_count, 12), ("Ganak", ganak_count, 10)]:
        ours = bench.boardsat(queens(side), threads=1).pick("count")
        bench.compare(f"Count {side} queens", ours, peer, bench.peer(function, side), target=100)

    with tempfile.TemporaryDirectory() as folder:
        program, source = str(Path(folder) / "plain_queens"), str(FOLDER / "plain_queens.rs")
        flags = ["-C", "opt-level=3", "-C", "target-cpu=native"]
        subprocess.run(["rustc", *flags, "-o", program, source], check=True)
        plain = bench.process([program, "16"])
    ours = bench.boardsat(queens(16), threads=1).pick("count")
    plain = replace(plain, answer=plain.answer.strip())
    bench.compare("Count 16 queens, one core", ours, "bitboards with a mirror", plain, target=4)

    one, two = bench.on_one_and_two_threads(queens(18), "count")
    bench.record("Count 18 queens, one core", one, target="5 s")
    bench.compare("Count 18 queens, two threads", two, "one thread", one, target=1.8)

    for job, arguments, target in [
        ("1,000 queens, with the bound checked", "place queen 1000", "1 s"),
        ("Distinct most bishops on 100x100", "place bishop 100 --count --distinct", ""),
        ("Count the most kings on 16x16", "place king 16 --count", ""),
        ("Queen domination of 13x13", "place queen 13 --dominate", ""),
    ]:
        bench.record(job, bench.boardsat(arguments), target=target)

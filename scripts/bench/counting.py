"""Counting tours, beside Graphillion.

Graphillion's time depends on the order of the edges. It gets the best of its own three orders and
of a sweep along the board. Its time leaves out Python's start-up and building the graph, and ours
leaves out our start-up.
"""

from __future__ import annotations

import os
import time

from harness import Bench, Result, Timed, total

LEAPS = {"knight": (1, 2), "camel": (1, 3), "zebra": (2, 3)}
ORDERS = ["greedy", "as-is", "bfs", "dfs"]
COMPARED = [("knight", 6, 6), ("knight", 6, 7), ("zebra", 10, 10), ("camel", 8, 8)]
#: The seconds that one order may take, by default and with --full.
LIMITS = (10.0, 30.0)


def graphillion(piece: str, rows: int, cols: int, order: str) -> Timed:
    """The closed tours, on the dark squares if the piece never leaves them."""
    from graphillion import GraphSet

    a, b = LEAPS[piece]
    cells = [(row, col) for col in range(cols) for row in range(rows)]
    cells = [(row, col) for row, col in cells if (a + b) % 2 or (row + col) % 2 == 0]
    edges = [
        (u, v)
        for u, one in enumerate(cells)
        for v, other in enumerate(cells)
        if u < v and sorted((abs(one[0] - other[0]), abs(one[1] - other[1]))) == [a, b]
    ]
    GraphSet.set_universe(edges, traversal=order)
    started = time.perf_counter()
    count = GraphSet.cycles(is_hamilton=True).len()
    return Timed(str(count), time.perf_counter() - started)


def best_order(bench: Bench, piece: str, rows: int, cols: int) -> Result:
    """Graphillion's best run. An order is given up once it is slower than the best so far."""
    runs: list[Result] = []
    for order in ORDERS:
        limit = min([LIMITS[bench.full], *(run.seconds + 1 for run in runs)])
        runs.append(bench.peer(graphillion, piece, rows, cols, order, limit=limit))
    return min(runs, key=lambda run: (not run.finished, run.seconds))


def run(bench: Bench) -> None:
    # Graphillion takes its number of threads from OpenMP, and its peers inherit this.
    os.environ["OMP_NUM_THREADS"] = str(bench.threads)
    ours, theirs = [], []
    for piece, rows, cols in COMPARED:
        question = f"tour {piece} {rows}x{cols} --closed --count"
        ours.append(bench.in_process(question, repeats=15).pick("count"))
        theirs.append(best_order(bench, piece, rows, cols))
        job = f"Count closed tours, {piece} {rows}x{cols}, without start-up"
        bench.compare(job, ours[-1], "Graphillion", theirs[-1], target=20)
    bench.compare("Those four counts", total(ours), "Graphillion", total(theirs), target=50)
    alone = [
        ("knight 6x8 --closed", "0.5 s"),
        ("knight 7x8 --closed", "300 s, 8 GB"),
        ("knight 8 --closed --symmetry half-turn", ""),
        ("knight 5x18", ""),
        ("knight 5x32 --closed", ""),
        ("knight 6x19 --closed", ""),
    ]
    if bench.full:
        alone += [("knight 8 --closed", "3600 s, 16 GB"), ("giraffe 10 --closed", "")]
    for question, target in alone:
        result = bench.boardsat(f"tour {question} --count", limit=3600)
        bench.record(f"Count `tour {question}`", result, target=target)

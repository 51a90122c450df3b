"""Counts of placements beside Ganak, and the default method beside the SAT loop alone."""

from __future__ import annotations

import time
from itertools import product

from harness import Bench, Timed


def ganak_maximal_sets(leap: list[int], side: int) -> Timed:
    """The direct encoding: no two pieces a move apart, and a piece on or a move from each cell."""
    import pyganak

    number = {cell: index for index, cell in enumerate(product(range(side), repeat=2), 1)}
    clauses = []
    for (row, col), own in number.items():
        near = [
            other for (r, c), other in number.items() if sorted([abs(r - row), abs(c - col)]) == leap
        ]
        clauses.append([own, *near])
        clauses += [[-own, -other] for other in near if other > own]
    counter = pyganak.Counter()
    counter.new_vars(len(number))
    counter.add_clauses(clauses)
    started = time.perf_counter()
    return Timed(counter.count(), time.perf_counter() - started)

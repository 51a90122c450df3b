"""Hamiltonian cycles in graphs from files, beside CP-SAT and PySAT.

The files are not part of the project: give their folder with --graphs. Every graph must have a
cycle, as those of the FHCP Challenge Set (Haythorpe, Flinders University) do.
"""

from __future__ import annotations

import shlex
import sys
from dataclasses import replace
from pathlib import Path

from harness import Bench, Result, Timed, total
from tour_peers import circuit_in, cuts_and_joining_in

LIMIT = 10
# The limit on a peer's process, which also has to start and to build its model.
PEER_PROCESS_LIMIT = 3 * LIMIT


def neighbours(path: str) -> list[list[int]]:
    words = Path(path).read_text().partition("EDGE_DATA_SECTION")[2].partition("-1")[0].split()
    ends = [int(word) - 1 for word in words]
    graph: list[set[int]] = [set() for _ in range(max(ends) + 1)]
    for u, v in zip(ends[::2], ends[1::2], strict=True):
        graph[u].add(v)
        graph[v].add(u)
    return [sorted(targets) for targets in graph]


def cp_sat(path: str, threads: int) -> Timed:
    return circuit_in(neighbours(path), True, False, 1, threads, LIMIT)


def pysat(path: str) -> Timed:
    return cuts_and_joining_in(neighbours(path))


def within_limit(result: Result) -> Result:
    """A run that took too long counts as unsolved, at the limit."""
    if result.finished and result.seconds <= LIMIT:
        return result
    return replace(result, seconds=LIMIT, answer=None, finished=False)


def solved(results: list[Result]) -> int:
    return sum(result.answer == "yes" for result in results)


def run(bench: Bench) -> None:
    if bench.graphs is None:
        print("graphs: skipped, since --graphs names no folder", file=sys.stderr)
        return
    files = sorted(str(path.resolve()) for path in bench.graphs.glob("*.hcp"))
    ours = []
    for file in files:
        question = f"tour --graph {shlex.quote(file)} --closed --timeout {LIMIT}"
        ours.append(within_limit(bench.boardsat(question, repeats=1).pick("answer")))
        print(f"{Path(file).name}: {ours[-1].answer}, {ours[-1].seconds:.2f} s", file=sys.stderr)
    peers = {
        "CP-SAT": [bench.peer(cp_sat, f, bench.threads, limit=PEER_PROCESS_LIMIT) for f in files],
        "PySAT": [bench.peer(pysat, file, limit=PEER_PROCESS_LIMIT) for file in files],
    }
    for name, results in peers.items():
        theirs = [within_limit(result) for result in results]
        job = (
            f"Hamiltonian cycles of {len(files)} graphs, {LIMIT} s each: "
            f"{solved(ours)} found, and {solved(theirs)} by the peer"
        )
        bench.compare(job, total(ours), name, total(theirs))

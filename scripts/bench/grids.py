"""Published grid puzzles, each stated plainly in our language, beside a plain model for a solver.

The instances are not part of the project: `run.py --grids FOLDER` names their folder. It has a
folder for each family, in which `ID.txt` is a puzzle from janko.at in the form of the puzzlekit
dataset, `ID.solution.txt` its published solution, and `ID.toml` its statement for boardsat.

Our whole process is timed, and only the peer's solving, so the peer is charged 5 ms for our start.
A program that reaches the limit is charged the limit.
"""

from __future__ import annotations

import shlex
import statistics
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import grid_peers as peers
from grid_peers import LIMIT, Size, Words
from harness import Bench, BenchError, Result, Timed, total

OUR_START = 0.005
#: The limit on a peer's process, which also has to start and to build its model.
PEER_PROCESS_LIMIT = 3 * LIMIT

FAMILIES: dict[str, tuple[str, Callable[[Size, Words], Timed]]] = {
    "akari": ("CP-SAT", peers.akari),
    "hitori": ("PySAT", peers.hitori),
    "kakuro": ("CP-SAT", peers.kakuro),
    "nonogram": ("CP-SAT", peers.nonogram),
    "slitherlink": ("PySAT", peers.slitherlink),
    "starbattle": ("CP-SAT", peers.starbattle),
}


def read(file: Path) -> tuple[Size, Words]:
    first, *rest = (line.split() for line in file.read_text().strip().splitlines())
    return [int(word) for word in first], rest


def as_published(family: str, grid: Words, clue: Words) -> Words:
    """Our `grid` in the marks of the published solutions."""
    if family == "kakuro":
        rows = zip(grid, clue, strict=True)
        return [[x if given == "0" else "-" for x, given in zip(*row, strict=True)] for row in rows]
    if family == "slitherlink":
        grid = [row[1:-1] for row in grid[1:-1]]
    mark = "o" if family == "akari" else "x"
    return [[mark if symbol == "X" else "-" for symbol in row] for row in grid]


def verified(result: Result, published: Words, who: str) -> Result:
    if not result.finished or result.seconds > LIMIT:
        return replace(result, seconds=LIMIT, answer=None, finished=False)
    if result.answer != published:
        raise BenchError(f"{who} does not give the published solution")
    return replace(result, answer="yes")


def measure(bench: Bench, family: str, statement: Path) -> tuple[Result, Result]:
    job, (peer, function) = f"{family} {statement.stem}", FAMILIES[family]
    size, clue = read(statement.with_suffix(".txt"))
    _, published = read(statement.with_suffix(".solution.txt"))
    if family == "akari":
        # Some solutions repeat the clues beside the lamps.
        published = [[mark if mark == "o" else "-" for mark in row] for row in published]

    ours = bench.boardsat(f"solve {shlex.quote(str(statement))} --timeout {LIMIT}", threads=1)
    if ours.finished and "grid" in ours.answer:
        ours = replace(ours, answer=as_published(family, ours.answer["grid"], clue))
    ours = verified(ours, published, f"{job}: boardsat")

    theirs = bench.peer(
        function, size, clue, limit=PEER_PROCESS_LIMIT, repeats=3 if bench.full else 1
    )
    theirs = verified(theirs, published, f"{job}: {peer}")
    theirs = replace(theirs, seconds=theirs.seconds + OUR_START)
    print(f"{job}: {ours.seconds:.3f} s, {theirs.seconds:.3f} s", file=sys.stderr)
    return ours, theirs


def geometric_mean(results: tuple[Result, ...]) -> Result:
    seconds = statistics.geometric_mean(result.seconds for result in results)
    return replace(total(results), seconds=seconds)


def add_row(
    bench: Bench, job: str, peer: str, pairs: list[tuple[Result, Result]], target: float
) -> None:
    ours, theirs = zip(*pairs, strict=True)
    solved = sum(result.finished for result in ours)
    job = f"{job}, geometric mean of {len(pairs)}; we solve {solved}"
    bench.compare(job, geometric_mean(ours), peer, geometric_mean(theirs), target=target)


def run(bench: Bench) -> None:
    if bench.grids is None:
        print("grids is left out: give --grids", file=sys.stderr)
        return
    everything = []
    for family, (peer, _) in FAMILIES.items():
        statements = sorted((bench.grids.resolve() / family).glob("*.toml"))
        pairs = [measure(bench, family, statement) for statement in statements]
        if pairs:
            add_row(bench, family.capitalize(), peer, pairs, target=0.3)
        everything += pairs
    if not everything:
        raise BenchError(f"{bench.grids} has no file FAMILY/ID.toml")
    add_row(bench, "All grid puzzles", "both", everything, target=1)

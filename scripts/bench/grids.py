"""Published grid puzzles, by the rules in `puzzles/grids/`, beside a plain model for a solver.

The instances are not part of the project: `run.py --grids FOLDER` names their folder. It has a
folder for each family, in which `ID.txt` is a puzzle from janko.at in the form of the puzzlekit
dataset, and `ID.solution.txt` its published solution.

Our whole process is timed, and only the peer's solving, so the peer is charged 5 ms for our start.
A program that reaches the limit is charged the limit.
"""

from __future__ import annotations

import shlex
import statistics
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import grid_peers as peers
from grid_peers import LIMIT, Size, Words
from harness import ROOT, Bench, BenchError, Result, Timed, total

OUR_START = 0.005
#: The limit on a peer's process, which also has to start and to build its model.
PEER_PROCESS_LIMIT = 3 * LIMIT

FAMILIES: dict[str, tuple[str, Callable[[Size, Words], Timed]]] = {
    "akari": ("CP-SAT", peers.akari),
    "fillomino": ("CP-SAT", peers.fillomino),
    "hitori": ("PySAT", peers.hitori),
    "kakuro": ("CP-SAT", peers.kakuro),
    "masyu": ("CP-SAT", peers.masyu),
    "nonogram": ("CP-SAT", peers.nonogram),
    "nurikabe": ("CP-SAT", peers.nurikabe),
    "shikaku": ("CP-SAT", peers.shikaku),
    "slitherlink": ("PySAT", peers.slitherlink),
    "starbattle": ("CP-SAT", peers.starbattle),
}


def read(file: Path) -> tuple[Size, Words]:
    first, *rest = (line.split() for line in file.read_text().strip().splitlines())
    return [int(word) for word in first], rest


def place(name: str, rows: int) -> peers.Cell:
    """A cell such as `ab7`, counted from the top left."""
    letters, col = name.rstrip("0123456789"), 0
    for letter in letters:
        col = 26 * col + ord(letter) - ord("a") + 1
    return rows - int(name[len(letters) :]), col - 1


def as_published(family: str, size: Size, answer: dict[str, Any]) -> Words:
    """Our answer in the marks of the published solutions."""
    if family in ("masyu", "shikaku"):
        (chosen,) = answer["values"].values()
        parts = [[place(name, size[0]) for name in part] for part in chosen]
        return (peers.drawn_loop if family == "masyu" else peers.drawn_tiles)(size, parts)
    marks = {"X": "o" if family == "akari" else "x", ".": "-"}
    return [[marks.get(symbol, symbol) for symbol in row] for row in answer["grid"]]


def is_shikaku(grid: Words, clue: Words) -> bool:
    """A published puzzle has several solutions, so the rules judge an answer."""
    tiles = [
        [c for c in peers.cells_of(len(grid), len(grid[0])) if grid[c[0]][c[1]] == mark]
        for mark in {mark for row in grid for mark in row}
    ]
    return all(
        [clue[r][c] for r, c in tile if clue[r][c] != "-"] == [str(len(tile))]
        and len({r for r, _ in tile}) * len({c for _, c in tile})
        == len(tile)
        == (tile[-1][0] - tile[0][0] + 1) * (tile[-1][1] - tile[0][1] + 1)
        for tile in tiles
    )


def verified(result: Result, is_right: Callable[[Words], bool], who: str) -> Result:
    if not result.finished or result.seconds > LIMIT:
        return replace(result, seconds=LIMIT, answer=None, finished=False)
    if not isinstance(result.answer, list) or not is_right(result.answer):
        raise BenchError(f"{who} does not give the published solution")
    return replace(result, answer="yes")


def measure(bench: Bench, family: str, instance: Path) -> tuple[Result, Result]:
    job, (peer, function) = f"{family} {instance.stem}", FAMILIES[family]
    size, clue = read(instance)
    _, published = read(instance.with_suffix(".solution.txt"))
    if family == "akari":
        # Some solutions repeat the clues beside the lamps.
        published = [[mark if mark == "o" else "-" for mark in row] for row in published]

    def is_right(grid: Words) -> bool:
        return is_shikaku(grid, clue) if family == "shikaku" else grid == published

    with tempfile.NamedTemporaryFile("w") as table:
        print(*(" ".join(row) for row in clue), sep="\n", file=table, flush=True)
        rules = ROOT / f"puzzles/grids/{family}.toml"
        files = shlex.join([str(rules), "--data", f"clue={table.name}"])
        ours = bench.boardsat(f"solve {files} --timeout {LIMIT}", threads=1)
    if ours.finished and ours.answer["answer"] == "yes":
        ours = replace(ours, answer=as_published(family, size, ours.answer))
    ours = verified(ours, is_right, f"{job}: boardsat")

    theirs = bench.peer(
        function, size, clue, limit=PEER_PROCESS_LIMIT, repeats=3 if bench.full else 1
    )
    theirs = verified(theirs, is_right, f"{job}: {peer}")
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
        instances = sorted((bench.grids.resolve() / family).glob("*[0-9].txt"))
        pairs = [measure(bench, family, instance) for instance in instances]
        if pairs:
            add_row(bench, family.capitalize(), peer, pairs, target=0.3)
        everything += pairs
    if not everything:
        raise BenchError(f"{bench.grids} has no file FAMILY/ID.txt")
    add_row(bench, "All grid puzzles", "both", everything, target=1)

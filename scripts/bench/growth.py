"""How time and memory grow when a job is made ten times as large."""

from __future__ import annotations

import random
import shlex
import tempfile
from itertools import groupby
from pathlib import Path

from harness import Bench, Result

#: A maze of one piece, with no block of either kind.
CONNECTED = """
symbols = "X ."
require = ["connected(X)", "count(X, block) in 1..3 for block in windows(2, 2)"]
"""


def nonogram(side: int) -> str:
    """The clues of a random picture, dense enough to be easy."""
    draw = random.Random(0)
    ranks = [[draw.random() < 0.75 for _ in range(side)] for _ in range(side)]
    runs = [
        [len(list(run)) for is_shaded, run in groupby(line) if is_shaded]
        for line in [*zip(*ranks, strict=True), *ranks]
    ]
    return "\n".join(" ".join(map(str, lengths or [0])) for lengths in runs)


def run(bench: Bench) -> None:
    def timed(arguments: str) -> Result:
        return bench.process([str(bench.binary), *shlex.split(arguments)], repeats=3)

    with tempfile.TemporaryDirectory() as folder:

        def checking(question: str) -> str:
            path = shlex.quote(f"{folder}/{question}.json")
            timed(f"tour {question} --proof {path}")
            return f"check {path}"

        def written(name: str, text: str) -> str:
            Path(folder, name).write_text(text)
            return shlex.quote(f"{folder}/{name}")

        # Each side is about the square root of ten times the one before.
        sides = [300, 948, 3000] if bench.full else [300, 948]
        jobs = {
            "Closed knight tour": [(f"{n}x{n}", f"tour knight {n} --closed --json") for n in sides],
            "Closed zebra tour": [(f"{n}x{n}", f"tour zebra {n} --closed --json") for n in sides],
            "No closed knight tour": [
                (f"4x{n}", f"tour knight 4x{n} --closed --json") for n in (5000, 50000)
            ],
            "Counting closed knight tours": [
                (f"3x{n}", f"tour knight 3x{n} --closed --count --json") for n in (200, 2000)
            ],
            "Export of a closed knight tour": [
                (f"{n}x{n}", f"tour knight {n} --closed --dimacs {shlex.quote(folder)}/export.cnf")
                for n in (30, 94)
            ],
            "Nonogram": [
                (f"{n}x{n}", f"solve nonogram --data clue={written(f'{n}.txt', nonogram(n))}")
                for n in (32, 101)
            ],
            "A connected pattern": [
                (f"{n}x{n}", "solve " + written(f"{n}.toml", f"board = {n}{CONNECTED}"))
                for n in (32, 101)
            ],
            "Checking a tour": [(f"{n}x{n}", checking(f"knight {n}")) for n in (300, 948)],
            "Checking a proof": [
                (f"4x{n}", checking(f"knight 4x{n} --closed")) for n in (5000, 50000)
            ],
        }
        for job, sizes in jobs.items():
            smaller = None
            for board, arguments in sizes:
                result = timed(arguments)
                if smaller:
                    time = result.seconds / smaller.seconds
                    memory = result.peak_bytes / smaller.peak_bytes
                    growth = f"{time:.1f} times the time, {memory:.1f} times the memory"
                    bench.record(f"{job}, {board}: {growth}", result)
                smaller = result

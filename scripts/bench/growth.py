"""How time and memory grow when a job is made ten times as large."""

from __future__ import annotations

import shlex
import tempfile

from harness import Bench, Result


def run(bench: Bench) -> None:
    def timed(arguments: str) -> Result:
        return bench.process([str(bench.binary), *shlex.split(arguments)], repeats=3)

    with tempfile.TemporaryDirectory() as folder:

        def checking(question: str) -> str:
            path = shlex.quote(f"{folder}/{question}.json")
            timed(f"tour {question} --proof {path}")
            return f"check {path}"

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

#!/usr/bin/env python3
"""Finds how many published terms of some hard sequences a build reaches, and prints a table.

FOLDER has `index.tsv`, with the columns `source`, `what`, `first_index`, `terms`, `field` and
`command`. Each command runs in that folder, with `{n}` in it. The exit status is 1 if a term is not
the published one.
"""

from __future__ import annotations

import argparse
import csv
import json
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

Sequence = dict[str, str]
SETTLED = 0
UNKNOWN = 3


@dataclass
class Reach:
    """The last n that was settled, and the last up to which every term was certified."""

    settled: int
    certified: int


def reach(binary: Path, folder: Path, sequence: Sequence, seconds: float) -> Reach:
    first = int(sequence["first_index"])
    found = Reach(first - 1, first - 1)
    for n, published in enumerate(sequence["terms"].split(","), first):
        command = shlex.split(sequence["command"].replace("{n}", str(n)))
        limits = ["--json", "--quiet", "--threads", "1", "--timeout", str(seconds)]
        done = subprocess.run(
            [binary, *command, *limits], cwd=folder, capture_output=True, text=True, check=False
        )
        if done.returncode == UNKNOWN:
            break
        if done.returncode != SETTLED:
            sys.exit(f"{sequence['source']} at {n}: {done.stderr}")
        answer = json.loads(done.stdout)
        # The published term is 0 where there is no solution.
        term = str(answer.get(sequence["field"], 0))
        if term != published:
            sys.exit(f"{sequence['source']} at {n}: {term}, where {published} is published")
        found.settled = n
        if found.certified == n - 1 and set(answer["evidence"].values()) == {"certified"}:
            found.certified = n
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("binary", type=Path, nargs="+", help="builds, which run side by side")
    parser.add_argument("--seconds", type=float, default=10, help="for a term (default: 10)")
    arguments = parser.parse_args()
    with (arguments.folder / "index.tsv").open(newline="") as index:
        sequences = list(csv.DictReader(index, delimiter="\t"))

    builds = [binary.resolve() for binary in arguments.binary]
    headings = "".join(f" Settled by {build.name} | Certified |" for build in builds)
    print(f"| Sequence | What | Published |{headings}\n|---|---|--:|{'--:|--:|' * len(builds)}")
    with ThreadPoolExecutor(len(builds)) as pool:
        for sequence in sequences:
            runs = [
                pool.submit(reach, build, arguments.folder, sequence, arguments.seconds)
                for build in builds
            ]
            last = int(sequence["first_index"]) + sequence["terms"].count(",")
            cells = "".join(f" {run.result().settled} | {run.result().certified} |" for run in runs)
            print(f"| {sequence['source']} | {sequence['what']} | {last} |{cells}", flush=True)


if __name__ == "__main__":
    main()

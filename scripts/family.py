#!/usr/bin/env python3
"""Writes a graded set of SAT benchmark instances, and a manifest of their answers.

Each file is a plain export. Each answer is boardsat's, with what it rests on.
"""

from __future__ import annotations

import argparse
import csv
import hashlib
import json
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple


class Family(NamedTuple):
    """A question with `{n}` for the side, and that side in each grade."""

    name: str
    question: str
    sides: tuple[int, ...]
    #: For an optimum, the step to a better value. It gives one instance on either side.
    better: int = 0


FAMILIES = (
    Family("knight-closed", "tour knight {n} --closed", (6, 10, 16, 24, 36)),
    Family("knight-odd", "tour knight {n} --closed", (5, 7, 9, 11, 13)),
    Family("giraffe-open", "tour giraffe {n}", (8, 9, 10, 11, 12)),
    Family("zebra-open", "tour zebra {n}", (8, 10, 11, 13, 14)),
    Family("uncrossed", "tour knight {n} --longest --uncrossed", (4, 5, 6, 7), better=1),
    Family("queens", "place queen {n} --pieces {n}", (8, 20, 50, 100, 150)),
    Family("kings", "place king {n}", (4, 6, 8, 10, 12), better=1),
    Family("knight-domination", "place knight {n} --dominate", (5, 7, 9, 10, 11), better=-1),
    Family("queen-domination", "place queen {n} --dominate", (6, 8, 9, 10, 12), better=-1),
)
COLUMNS = ("file", "family", "grade", "answer", "evidence", "variables", "clauses", "sha256")
VERDICTS = {"yes": "satisfiable", "no": "unsatisfiable", "unknown": "unknown"}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the files and manifest.tsv go")
    parser.add_argument("--grades", type=int, default=3, choices=range(1, 6), help="(default: 3)")
    parser.add_argument("--encoding", help="how sums become clauses")
    parser.add_argument("--timeout", default="60", help="for each answer (default: 60)")
    parser.add_argument("--binary", default="boardsat", help="the program (default: boardsat)")
    return parser.parse_args()


def boardsat(arguments: argparse.Namespace, words: list[str]) -> str:
    ended = subprocess.run(
        [arguments.binary, *words, "-q"], stdout=subprocess.PIPE, text=True, check=False
    )
    if ended.returncode not in (0, 3):
        sys.exit(f"boardsat {shlex.join(words)} ended with status {ended.returncode}")
    return ended.stdout


def instances(
    arguments: argparse.Namespace, family: Family, side: int
) -> Iterator[tuple[str, list[str], str, str]]:
    """The name, the question, the verdict and its evidence."""
    words = family.question.format(n=side).split()
    asked = [*words, "--json", "--timeout", arguments.timeout]
    answer: dict[str, Any] = json.loads(boardsat(arguments, asked))
    name, evidence = f"{family.name}-{side}", answer["evidence"]
    if not family.better or "size" not in answer:
        basis = evidence.get("solution") or evidence.get("none", "")
        if not family.better:
            yield name, words, answer["answer"], basis
        return
    for value, verdict, claim in [
        (answer["size"], "yes", "solution"),
        (answer["bound"] + family.better, "no", "bound"),
    ]:
        yield f"{name}-reach-{value}", [*words, "--reach", str(value)], verdict, evidence[claim]


def main() -> None:
    arguments = parse_arguments()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    encoding = ["--encoding", arguments.encoding] if arguments.encoding else []
    rows = []
    for family in FAMILIES:
        for grade, side in enumerate(family.sides[: arguments.grades], start=1):
            for name, words, verdict, basis in instances(arguments, family, side):
                path = arguments.folder / f"{name}.cnf"
                boardsat(arguments, [*words, *encoding, "--dimacs", str(path)])
                text = path.read_bytes()
                sizes = re.findall(rb"(?m)^p cnf (\d+) (\d+)", text)[0]
                row = [path.name, family.name, grade, VERDICTS[verdict], basis, *map(int, sizes)]
                rows.append([*row, hashlib.sha256(text).hexdigest(), shlex.join(words + encoding)])
                print(path.name, VERDICTS[verdict], file=sys.stderr)
    with (arguments.folder / "manifest.tsv").open("w", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows(
            [[*COLUMNS, "question"], *rows]
        )


if __name__ == "__main__":
    main()

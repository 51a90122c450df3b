#!/usr/bin/env python3
"""Makes docs/results/jelliss.md: each claim of Jelliss's note beside our command and its output.

The claims and the expected results are in tests/data/jelliss.toml. Every command is run, and the
page is written only if all give what is expected.
"""

from __future__ import annotations

import argparse
import itertools
import os
import re
import subprocess
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CLAIMS = ROOT / "tests/data/jelliss.toml"
PAGE = ROOT / "docs/results/jelliss.md"

Claim = dict[str, str]

OPENING = """\
# Jelliss's "Leapers at Large", claim by claim

George Jelliss's note (Knight's Tour Notes 9e, 2001) surveys the tours of the camel, zebra, giraffe,
antelope and some longer leapers. Of the {all} claims below, {agrees} agree with boardsat,
{differs} differ, and {open} are questions that the note leaves open. We have not checked whether
those are answered elsewhere.

Numbers of tours in the sentences are up to symmetry, as in the note. In the output that is
`Distinct`, and `Count` tells mirror images apart (see [counting](../counting.md)). Where a claim
is proved for every length, a [theorem](../theorems.md) does it. Any other claim about a series of
boards is checked over the range given.

`python3 scripts/jelliss.py` runs every command and writes this page. The commands run from the
repository's root, and only the lines of output that bear on the claim are shown.
"""


class MismatchError(Exception):
    """A command failed, or did not print what the claim expects."""


def steps(session: str) -> Iterator[tuple[str, list[str]]]:
    """Each command of a session, with the lines expected of it."""
    for step in ("\n" + session.strip()).split("\n$ ")[1:]:
        command, *expected = step.split("\n")
        yield command, expected


def shown(pattern: str, lines: Iterator[str]) -> str | None:
    """The next line that fits the pattern. For a long line or a time, the pattern itself."""
    parts = (" +".join(map(re.escape, part.split(" "))) for part in pattern.split("..."))
    fits = re.compile(" *" + ".*".join(parts)).fullmatch
    line = next(filter(fits, lines), None)
    return pattern if line and (len(line) > 100 or line.startswith("Method:")) else line


def with_headings(found: list[str], output: str) -> list[str]:
    """The lines, and before each row of a table its heading, once."""
    tables = [part.splitlines() for part in output.split("\n\n") if re.match(r"\w* +count", part)]
    heading = {row: table[0] for table in tables for row in table}
    return list(dict.fromkeys(each for line in found for each in (heading.get(line, line), line)))


def transcript(claim: Claim, programs: Path) -> str:
    environment = {**os.environ, "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    text = []
    for command, expected in steps(claim["session"]):
        ended = subprocess.run(
            ["sh", "-c", command], cwd=ROOT, env=environment, capture_output=True, text=True
        )
        lines = iter(ended.stdout.splitlines())
        found = [shown(pattern, lines) for pattern in expected]
        if ended.returncode or None in found:
            output = ended.stdout + ended.stderr
            raise MismatchError(f"{claim['id']}: {command}\nexpected {expected}, got:\n{output}")
        text += [f"$ {command}", *with_headings(list(filter(None, found)), ended.stdout)]
    return "\n".join(text)


def summary(title: str, claims: list[Claim]) -> str:
    rows = [
        f"| {claim['id']} | {claim['piece']}, {claim['board']} | {claim['claim']} "
        f"| {claim['result']} |"
        for claim in claims
    ]
    head = ["| | Piece and board | The note | boardsat |", "|---|---|---|---|"]
    return "\n".join([f"## {title}\n", *head, *rows, ""])


def page(claims: list[Claim], programs: Path) -> str:
    verdicts = {"agrees": "agrees", "differs": "differs", "open": "left open"}
    parts = [
        OPENING.format(all=len(claims), **Counter(claim["verdict"] for claim in claims)),
        summary("Where we differ", [claim for claim in claims if claim["verdict"] == "differs"]),
        summary("What the note leaves open", [c for c in claims if c["verdict"] == "open"]),
    ]
    for piece, group in itertools.groupby(claims, key=lambda claim: claim["piece"]):
        parts.append(f"## {piece.capitalize()}\n")
        parts += [
            f"### {claim['id']}. {claim['board']}: {verdicts[claim['verdict']]}\n\n"
            f"The note: {claim['claim']}\n\nboardsat: {claim['result']}\n\n"
            f"```console\n{transcript(claim, programs)}\n```\n"
            for claim in group
        ]
    return "\n".join(parts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=ROOT / "target/release/boardsat")
    parser.add_argument("--check", action="store_true", help="only say whether the page is current")
    arguments = parser.parse_args()
    if not arguments.binary.is_file():
        parser.error(
            f"no program at {arguments.binary}: run cargo build --release, or use --binary"
        )
    try:
        text = page(tomllib.loads(CLAIMS.read_text())["claim"], arguments.binary.resolve().parent)
    except MismatchError as error:
        print(error, file=sys.stderr)
        return 1
    if not arguments.check:
        PAGE.write_text(text)
    elif text != PAGE.read_text():
        print(f"{PAGE} is out of date: run scripts/jelliss.py", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())

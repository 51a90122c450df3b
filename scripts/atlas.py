#!/usr/bin/env python3
"""Makes docs/results/atlas.md: which boards five leapers can tour, with every entry checked.

The tours and proofs go into a temporary folder, where `boardsat check` verifies them. The page is
written only if every board is decided.
"""

from __future__ import annotations

import argparse
import csv
import io
import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

PIECES = {"knight": "1,2", "camel": "1,3", "zebra": "2,3", "giraffe": "1,4", "antelope": "3,4"}
#: The square boards whose open tours MathWorld has listed as undecided.
LISTED = [("zebra", 13), *(("antelope", side) for side in (20, 22, 23, 24, 25))]

#: For the ranks, the files and the kind of tour: whether there is one.
Tours = dict[tuple[int, int, str], bool]


def survey(binary: str, piece: str, rows: int, first: int, last: int) -> Tours:
    """Decides one row of the table, and has its tours and proofs checked."""
    with tempfile.TemporaryDirectory() as folder:
        command = [binary, "survey", piece, "--rows", str(rows), "--cols", f"{first}..{last}"]
        command += ["--timeout", "600", "--csv", "-", "--proof", folder]
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
        records = list(csv.DictReader(io.StringIO(done.stdout)))
        if done.returncode != 0 or len(list(Path(folder).iterdir())) != len(records):
            unknown = [record["cols"] for record in records if record["checked"] != "true"]
            sys.exit(
                f"{piece} on {rows} ranks: status {done.returncode}, no proof for files {unknown}"
            )
        subprocess.run([binary, "check", folder], stdout=subprocess.DEVNULL, check=True)
    return {(rows, int(r["cols"]), r["kind"]): r["answer"] == "yes" for r in records}


def section(piece: str, tours: Tours, side: int) -> str:
    def letter(rows: int, cols: int) -> str:
        board = min(rows, cols), max(rows, cols)
        return "C" if tours[*board, "closed"] else "O" if tours[*board, "open"] else "."

    def smallest(kind: str) -> str:
        # Up to two cells there is only one to visit, or no move at all.
        boards = [(r, c) for (r, c, k), yes in tours.items() if yes and k == kind and r * c > 2]
        least = min((r * c for r, c in boards), default=0)
        return ", ".join(f"{r}x{c}" for r, c in boards if r * c == least) or "none"

    sides = range(1, side + 1)
    lines = ["   " + " ".join(str(cols // 10 or " ") for cols in sides)]
    lines += ["   " + " ".join(str(cols % 10) for cols in sides)]
    lines += [f"{rows:2} " + " ".join(letter(rows, cols) for cols in sides) for rows in sides]
    grid = "\n".join(line.rstrip() for line in lines)
    return (
        f"## {piece.title()} {{{PIECES[piece]}}}\n\n"
        f"Smallest with a tour: {smallest('open')}. With a closed tour: {smallest('closed')}.\n\n"
        f"```text\n{grid}\n```\n"
    )


def listed(atlas: dict[str, Tours], side: int) -> str:
    rows = [
        f"| {piece} {n}x{n} | {'yes' if atlas[piece][n, n, 'open'] else 'no'} | "
        f"`boardsat tour {piece} {n} --proof p.json && boardsat check p.json` |\n"
        for piece, n in LISTED
        if n <= side
    ]
    return (
        "## Open tours that MathWorld has listed as undecided\n\n"
        "| Board | Open tour | Command that proves it |\n|---|---|---|\n" + "".join(rows)
    )


def least_length(binary: str, step: int) -> int:
    """The fewest files for a closed tour of the {r, r+1} leaper on 2r + 1 ranks."""
    ranks = 2 * step + 1
    with tempfile.TemporaryDirectory() as folder:
        for files in itertools.count(1):
            proof = Path(folder, f"{files}.json")
            command = [binary, "tour", f"{step},{step + 1}", f"{ranks}x{files}", "--closed"]
            command += ["--json", "--proof", str(proof)]
            if '"answer":"yes"' in subprocess.check_output(command, text=True):
                break
        if len(list(Path(folder).iterdir())) != files:
            sys.exit(f"a board on {ranks} ranks has no proof")
        subprocess.run([binary, "check", folder], stdout=subprocess.DEVNULL, check=True)
    return files


def narrowest(lengths: list[int]) -> str:
    return (
        "## The narrowest boards of the {r, r+1} leapers\n\n"
        "The fewest files for a closed tour on 2r + 1 ranks, with a checked proof for each\n"
        "shorter board. This is A152138 in the OEIS, of which we compared the first 11 terms.\n\n"
        f"| r | {' | '.join(str(step) for step in range(1, len(lengths) + 1))} |\n"
        f"|---|{'--:|' * len(lengths)}\n"
        f"| Files | {' | '.join(map(str, lengths))} |\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="target/release/boardsat", help="the program to run")
    parser.add_argument("--side", type=int, default=40, help="the longest side [40]")
    parser.add_argument("--terms", type=int, default=12, help="the terms of A152138 [12]")
    parser.add_argument(
        "--page", type=Path, default=Path(__file__).parents[1] / "docs/results/atlas.md"
    )
    arguments = parser.parse_args()
    binary, side = arguments.binary, arguments.side

    atlas: dict[str, Tours] = {piece: {} for piece in PIECES}
    for piece, rows in itertools.product(PIECES, range(1, side + 1)):
        print(f"{piece} on {rows} ranks", file=sys.stderr)
        atlas[piece] |= survey(binary, piece, rows, rows, side)
    lengths = [least_length(binary, step) for step in range(1, arguments.terms + 1)]
    opening = (
        "# Atlas of leaper tours\n\n"
        f"Every board up to {side}x{side}, with ranks down and files across. `C` has a closed\n"
        "tour, `O` only an open one, and `.` none. The camel tours the dark squares. One cell\n"
        "alone counts as an open tour, but not as a smallest board. A board and its transpose\n"
        "share one entry.\n\n"
        "`scripts/atlas.py` writes this page, after `boardsat check` has accepted a tour or a\n"
        "proof for every entry. [Surveys](../theorems.md#surveys) says how to make a table\n"
        "for any piece.\n"
    )
    grids = [section(piece, tours, side) for piece, tours in atlas.items()]
    arguments.page.write_text("\n".join([opening, listed(atlas, side), narrowest(lengths), *grids]))


if __name__ == "__main__":
    main()

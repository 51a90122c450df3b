#!/usr/bin/env python3
"""Makes docs/results/theorems.md: which rectangles six leapers can tour, open and closed.

Each certificate goes into a temporary folder, where both checkers verify it. The statements on the
page are those that `boardsat check` derives.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import check_theorem

PAGE = Path(__file__).resolve().parents[1] / "docs/results/theorems.md"

#: Each piece's leap, and what our sources say of it.
PIECES = {
    "knight": (
        "1,2",
        "The closed theorem is Schwenk's. Chia and Ong also solve the open problem.",
    ),
    "camel": (
        "1,3",
        "Jelliss rules out 2 and 3 ranks, and 4 ranks with an odd length. Of the exceptions he has "
        "4x4 and 4x10, and the closed tours of 4x8 and 4x16.",
    ),
    "zebra": (
        "2,3",
        "Jelliss rules out 3, 4, 6, 7 and 8 ranks. Chia and Ong rule out closed tours for the "
        "whole list of sides, and settle the boards with a side divisible by 5 "
        '"almost completely".',
    ),
    "giraffe": ("1,4", "Jelliss treats single boards."),
    "antelope": ("3,4", "Jelliss rules out 6 ranks, and 8 to 12."),
    "4,5": ("4,5", "None of the sources settles these boards."),
}

OPENING = """\
# Which rectangles a leaper can tour

Each statement holds for all m and n, and names exactly the boards without a tour. A board and its
transpose count as one. `scripts/theorems.py` writes this page, after `boardsat check` and the
second checker have both accepted each certificate. [Theorems](../theorems.md) says how to make one
for any leaper, and to see the reason for each case.

The notes say which parts we found in these sources. We have not searched further, so a part
without a note may well be published.

- A. J. Schwenk, "Which rectangular chessboards have a knight's tour?", Mathematics Magazine 64
  (1991), 325-332. We know it through Chia and Ong.
- G. L. Chia and S.-H. Ong, "Generalized knight's tours on rectangular chessboards", Discrete
  Applied Mathematics 150 (2005), 80-98. We read its abstract.
- G. P. Jelliss, "Leapers at Large" (2001), which has [a page of its own](jelliss.md).
"""


def statement(binary: str, piece: str, kind: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        proof = Path(folder, "proof.json")
        command = [binary, "theorem", piece, f"--{kind}", "--proof", str(proof)]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        check_theorem.check(json.loads(proof.read_text()))
        report = json.loads(subprocess.check_output([binary, "check", str(proof), "--json"]))
    return f"**{kind.title()}.** {report['shown']}"


def page(binary: str) -> str:
    parts = [OPENING.strip()]
    for piece, (leap, note) in PIECES.items():
        parts.append(f"## {'Leaper' if piece == leap else piece.title()} {{{leap}}}")
        paragraphs = [*(statement(binary, piece, kind) for kind in ("open", "closed")), note]
        parts += [textwrap.fill(paragraph, 100) for paragraph in paragraphs]
    return "\n\n".join(parts) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="target/release/boardsat", help="the program to run")
    parser.add_argument("--check", action="store_true", help="only say whether the page is current")
    arguments = parser.parse_args()
    text = page(arguments.binary)
    if not arguments.check:
        PAGE.write_text(text)
    elif text != PAGE.read_text():
        sys.exit(f"{PAGE} is out of date: run scripts/theorems.py")


if __name__ == "__main__":
    main()

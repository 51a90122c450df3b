#!/usr/bin/env python3
"""Writes docs/gallery.md and its pictures, by solving the puzzle files.

Usage: scripts/gallery.py [BINARY]
"""

from __future__ import annotations

import json
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SECONDS = 20

#: The name of each picture, and the command that it shows.
EXHIBITS = {
    "2003-08": "ponder 2003-08",
    "2012-12": "ponder 2012-12 --reach 93",
    "2013-10": "ponder 2013-10",
    "2014-12": "ponder 2014-12",
    "2016-05": "ponder 2016-05",
    "2020-03": "ponder 2020-03",
    "2021-02": "ponder 2021-02",
    "2024-01": "ponder 2024-01",
    "no-three-in-line": "solve puzzles/no-three-in-line.toml",
    "still-life": "solve puzzles/still-life.toml",
    "queen-colouring": "solve puzzles/queen-colouring.toml",
    "officers-cover": "solve puzzles/officers-cover.toml",
    "connected-kings": "solve puzzles/connected-kings.toml --reach 15",
}


def exhibit(binary: str, name: str, arguments: str) -> str:
    """Draws one picture, and returns its part of the page."""
    picture = f"gallery/{name}.svg"
    flags = ["--json", "-q", "--timeout", str(SECONDS), "--svg", f"docs/{picture}"]
    command = [binary, *shlex.split(arguments), *flags]
    ended = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    answer = json.loads(ended.stdout or "{}")
    if answer.get("answer") != "yes":
        sys.exit(f"{shlex.join(command)} found no solution\n{ended.stderr}")
    title = answer["question"]["title"]
    return f"## {title}\n\n`boardsat {arguments}`\n\n![{title}]({picture})\n"


def main() -> None:
    binary = str(Path(sys.argv[1]).resolve()) if len(sys.argv) > 1 else "boardsat"
    (ROOT / "docs/gallery").mkdir(exist_ok=True)
    head = (
        "# Gallery\n\n"
        "Puzzles in the [language of expressions](language.md). `scripts/gallery.py` makes this\n"
        f"page, and gives each search {SECONDS} seconds. `--show` prints a month's file.\n"
    )
    parts = [exhibit(binary, name, arguments) for name, arguments in EXHIBITS.items()]
    (ROOT / "docs/gallery.md").write_text("\n".join([head, *parts]))


if __name__ == "__main__":
    main()

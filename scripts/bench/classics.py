"""The pentominoes beside dancing links in C, and many Sudokus in one run."""

from __future__ import annotations

import random
import shlex
import subprocess
import tempfile
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

from harness import FOLDER, ROOT, Bench, BenchError

Shape = frozenset[tuple[int, int]]

ROWS, COLS = 6, 10
SUDOKUS = 10_000
#: About two in five of such grids have one solution.
CLUES = 40


def images(drawing: str) -> set[Shape]:
    rows = enumerate(drawing.split())
    cells = [(r, c) for r, row in rows for c, mark in enumerate(row) if mark == "X"]
    found = set()
    for down, across, step in product((1, -1), repeat=3):
        turned = [(down * r, across * c)[::step] for r, c in cells]
        top, left = map(min, zip(*turned, strict=True))
        found.add(frozenset((r - top, c - left) for r, c in turned))
    return found


def pentomino_options() -> Iterator[str]:
    """The cross keeps to one quarter of the board, so each class of tilings is counted once."""
    drawings = tomllib.loads((ROOT / "puzzles/pentominoes.toml").read_text())["data"]["drawings"]
    yield str(ROWS * COLS + len(drawings))
    for piece, drawing in enumerate(drawings, ROWS * COLS + 1):
        shapes = images(drawing)
        for shape, top, left in product(sorted(shapes, key=sorted), range(ROWS), range(COLS)):
            cells = sorted((top + r, left + c) for r, c in shape)
            is_image = len(shapes) == 1 and (top + 1 >= ROWS // 2 or left + 1 >= COLS // 2)
            if not is_image and all(r < ROWS and c < COLS for r, c in cells):
                yield " ".join(map(str, [piece, *(1 + r * COLS + c for r, c in cells), 0]))


def sudoku(draw: random.Random) -> str:
    """Some cells of a shuffled pattern. It has a solution, and may have more."""

    def lines() -> list[int]:
        bands = draw.sample(range(3), 3)
        return [3 * band + line for band in bands for line in draw.sample(range(3), 3)]

    rows, cols, digits = lines(), lines(), draw.sample(range(1, 10), 9)
    shown = set(draw.sample(list(product(rows, cols)), CLUES))
    grid = [[digits[(3 * r + r // 3 + c) % 9] * ((r, c) in shown) for c in cols] for r in rows]
    return "\n".join(" ".join(map(str, row)) for row in grid)


def run(bench: Bench) -> None:
    with tempfile.TemporaryDirectory() as name:
        program, options, tables = (Path(name, each) for each in ("links", "options", "tables"))
        subprocess.run(
            ["cc", "-O3", "-march=native", "-o", program, FOLDER / "dancing_links.c"], check=True
        )
        options.write_text("\n".join(pentomino_options()))
        links = bench.process(["sh", "-c", '"$0" < "$1"', str(program), str(options)], repeats=5)
        ours = bench.boardsat("solve pentominoes --count --distinct", threads=1).pick("distinct")
        links = replace(links, answer=links.answer.strip())
        bench.compare("Count the pentomino tilings of 6x10", ours, "dancing links", links, target=2)

        draw = random.Random(0)
        tables.mkdir()
        for number in range(SUDOKUS):
            (tables / f"{number}.txt").write_text(sudoku(draw))
        arguments = f"solve sudoku --data clue={shlex.quote(str(tables))} --count"
        counted = bench.boardsat(arguments, threads=1, repeats=1)
        if [answer["answer"] for answer in counted.answer] != ["yes"] * SUDOKUS:
            raise BenchError("a Sudoku that was made from a solution has none")
        unique = sum(answer["count"] == "1" for answer in counted.answer)
        job = f"Count the solutions of {SUDOKUS:,} Sudokus, of which {unique} are unique"
        bench.record(job, counted, target="20 s")

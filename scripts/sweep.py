#!/usr/bin/env python3
"""Ask thousands of random tour questions, and list those that are slow or undecided.

Boards are drawn near the size at which a leaper's tours begin, where the hard cases are.
Times are the processor time of the whole process, which uses one thread for these questions.
"""

import argparse
import json
import math
import os
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Callable

# The leapers that reach every cell of a large board, or every cell of one colour.
LEAPERS = [
    (a, b) for a in range(1, 6) for b in range(a + 1, 10) if math.gcd(a, b) == 1 and a + b <= 11
]
MIXED = ["king", "knight+ferz", "knight+alfil", "zebra+dabbaba", "giraffe+alfil", "camel+0,3",
         "antelope+3,3", "fiveleaper", "2,5+0,4", "1,6+camel"]  # fmt: skip
SYMMETRIES = ["half-turn", "left-right", "up-down", "eulerian", "bergholtian", "both-mirrors"]
SQUARE_SYMMETRIES = ["quarter-turn", "diagonal", "both-diagonals"]
LARGEST_SIDE = 60
LONGEST_STRIP = 2000

Question = list[str]


def near_threshold(rng: random.Random) -> tuple[str, int, int]:
    a, b = rng.choice(LEAPERS)
    span = a + b
    rows = rng.randint(span, min(LARGEST_SIDE, 4 * span))
    cols = rng.randint(max(rows, 2 * b), min(LARGEST_SIDE, max(rows, 6 * span)))
    return f"{a},{b}", rows, cols


def kind(rng: random.Random) -> str:
    return rng.choice(["--open", "--closed"])


def dark_cells(rng: random.Random, rows: int, cols: int, count: int) -> list[str]:
    cells = [f"{r},{c}" for r in range(rows) for c in range(cols) if (r + c) % 2 == 0]
    return rng.sample(cells, count)


def rectangle(rng: random.Random) -> Question:
    piece, rows, cols = near_threshold(rng)
    return [piece, f"{rows}x{cols}", kind(rng)]


def strip(rng: random.Random) -> Question:
    a, b = rng.choice(LEAPERS)
    rows = rng.randint(a + b, 2 * (a + b) + 2)
    cols = round(LARGEST_SIDE * (LONGEST_STRIP / LARGEST_SIDE) ** rng.random())
    return [f"{a},{b}", f"{rows}x{cols}", kind(rng)]


def fixed_ends(rng: random.Random) -> Question:
    piece, rows, cols = near_threshold(rng)
    start = dark_cells(rng, rows, cols, 1)[0]
    end = f"{rng.randrange(rows)},{rng.randrange(cols)}"
    keeps_colour = sum(map(int, piece.split(","))) % 2 == 0
    if keeps_colour:
        start, end = dark_cells(rng, rows, cols, 2)
    ends = ["--from", start] + (["--to", end] if end != start and rng.random() < 0.7 else [])
    return [piece, f"{rows}x{cols}", *ends]


def holes(rng: random.Random) -> Question:
    piece, rows, cols = near_threshold(rng)
    cells = [(rng.randrange(rows), rng.randrange(cols - 1)) for _ in range(rng.randint(1, 3))]
    omitted = " ".join(f"({r},{c}) ({r},{c + 1})" for r, c in cells)
    return [piece, f"{rows}x{cols}", kind(rng), "--omit", omitted]


def cylinder(rng: random.Random) -> Question:
    return [*rectangle(rng), "--wrap", rng.choice(["files", "ranks", "both"])]


def symmetric(rng: random.Random) -> Question:
    a, b = rng.choice([leaper for leaper in LEAPERS if sum(leaper) % 2 == 1 and sum(leaper) < 8])
    rows, cols = (rng.randint(a + b, 4 * (a + b)) for _ in range(2))
    symmetry = rng.choice(SYMMETRIES + SQUARE_SYMMETRIES)
    cols = rows if symmetry in SQUARE_SYMMETRIES else cols
    shape = "--open" if symmetry == "half-turn" and rng.random() < 0.6 else "--closed"
    return [f"{a},{b}", f"{rows}x{cols}", shape, "--symmetry", symmetry]


def mixed(rng: random.Random) -> Question:
    rows = rng.randint(2, 20)
    return [rng.choice(MIXED), f"{rows}x{rng.randint(rows, LARGEST_SIDE)}", kind(rng)]


FAMILIES: dict[str, Callable[[random.Random], Question]] = {
    family.__name__: family
    for family in (rectangle, strip, fixed_ends, holes, cylinder, symmetric, mixed)
}


def ask(program: str, question: Question, timeout: float) -> tuple[str, float]:
    command = [program, "tour", *question, "--json", "--timeout", str(timeout)]
    before = os.times()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    after = os.times()
    if done.returncode not in (0, 3):
        sys.exit(f"{command} failed: {done.stderr}")
    answer = json.loads(done.stdout)
    if answer["answer"] != "unknown" and not answer["checked"]:
        sys.exit(f"{command} gave an unchecked answer")
    user = after.children_user - before.children_user
    return answer["answer"], user + after.children_system - before.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", help=f"any of {', '.join(FAMILIES)}; default all")
    parser.add_argument("--program", default="target/release/boardsat")
    parser.add_argument("--questions", type=int, default=500, help="for each family")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--slow", type=float, default=1.0, help="seconds that count as slow")
    parser.add_argument("--timeout", type=float, default=10.0)
    args = parser.parse_args()
    if unknown := set(args.families) - set(FAMILIES):
        parser.error(f"no such family: {', '.join(sorted(unknown))}")

    table = ["| Family | Yes | No | Unknown | Slow | Total |", "|---|---|---|---|---|---|"]
    for name in args.families or FAMILIES:
        rng = random.Random(f"{name} {args.seed}")
        counts: Counter[str] = Counter()
        total = 0.0
        for _ in range(args.questions):
            question = FAMILIES[name](rng)
            verdict, seconds = ask(args.program, question, args.timeout)
            counts[verdict] += 1
            total += seconds
            if seconds > args.slow:
                counts["slow"] += 1
                print(f"{seconds:6.2f} s  {verdict:7}  {' '.join(question)}", flush=True)
        columns = " | ".join(str(counts[key]) for key in ("yes", "no", "unknown", "slow"))
        table.append(f"| {name} | {columns} | {total:.1f} s |")
    print("\n".join(table))


if __name__ == "__main__":
    main()

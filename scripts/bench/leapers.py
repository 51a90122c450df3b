"""Optima of five leapers under six rules, beside CP-SAT, and on two threads beside one.

For each leaper and rule the side grows until neither program proves the optimum in time. CP-SAT has
`linearization_level=2`, and its time leaves out Python's start and the building of the model; ours
leaves out our start. A program that reaches the limit is charged the limit.
"""

from __future__ import annotations

import statistics
import sys
import tempfile
from dataclasses import replace
from itertools import product
from pathlib import Path

from harness import Bench, BenchError, Result, Timed, agree, total
from puzzles import layer, new_model, solve

LIMIT = 10
LEAPERS = {
    "knight": (1, 2),
    "camel": (1, 3),
    "zebra": (2, 3),
    "giraffe": (1, 4),
    "antelope": (3, 4),
}
#: Total domination is a puzzle file.
FLAGS = {
    "domination": "--dominate",
    "independent domination": "--dominate --attacks-at-most 0",
    "total domination": "",
    **{f"at most {most}": f"--attacks-at-most {most}" for most in (1, 2, 3)},
}
TOTAL = """
board = {side}
goal = "fewest"
army = [{{ piece = "{piece}" }}]
rule = [{{ each = "cell", attacked-by = "piece", at-least = 1 }}]
"""


def cp_sat(piece: str, side: int, rule: str) -> Timed:
    model, (a, b) = new_model(), LEAPERS[piece]
    on = layer(model, side)
    steps = {(s * x, t * y) for x, y in ((a, b), (b, a)) for s, t in product((1, -1), repeat=2)}
    for (row, col), here in on.items():
        cells = sorted((row + up, col + right) for up, right in steps)
        near = [on[cell] for cell in cells if cell in on]
        if rule.startswith("at most"):
            model.add(sum(near) <= int(rule[-1])).only_enforce_if(here)
        else:
            model.add_bool_or(near if rule == "total domination" else [*near, here])
        if rule == "independent domination":
            for cell in (cell for cell in cells if cell in on and cell < (row, col)):
                model.add_bool_or([~here, ~on[cell]])
    (model.maximize if rule.startswith("at most") else model.minimize)(sum(on.values()))
    return solve(model, 1, LIMIT)


def question(piece: str, side: int, rule: str, folder: Path) -> str:
    if FLAGS[rule]:
        return f"place {piece} {side} {FLAGS[rule]}"
    file = folder / f"{piece}-{side}.toml"
    file.write_text(TOTAL.format(piece=piece, side=side))
    return f"solve {file}"


def ours(bench: Bench, arguments: str, threads: int = 1) -> Result:
    result = bench.boardsat(f"{arguments} --timeout {LIMIT}", threads=threads, repeats=1)
    return replace(result, seconds=result.answer["seconds"]).pick("size")


def geometric_mean(results: list[Result]) -> Result:
    seconds = statistics.geometric_mean(min(result.seconds, LIMIT) for result in results)
    return replace(total(results), seconds=seconds, finished=True)


def run(bench: Bench) -> None:
    pairs: list[tuple[Result, Result]] = []
    slow: list[tuple[Result, Result]] = []
    with tempfile.TemporaryDirectory() as folder:
        for rule, piece in product(FLAGS, LEAPERS):
            for side in range(8, 15, 1 if bench.full else 2):
                arguments = question(piece, side, rule, Path(folder))
                mine, theirs = ours(bench, arguments), bench.peer(cp_sat, piece, side, rule)
                job = f"{piece} {side}, {rule}"
                print(f"{job}: {mine.seconds:.3f} s, {theirs.seconds:.3f} s", file=sys.stderr)
                if not agree(mine.answer, theirs.answer):
                    raise BenchError(f"{job}: we say {mine.answer}, and CP-SAT {theirs.answer}")
                if not (mine.finished or theirs.finished):
                    break
                pairs.append((mine, theirs))
                if mine.finished and mine.seconds > 1:
                    slow.append((ours(bench, arguments, threads=2), mine))
        # Beside another build, a row runs its commands again, so their files must still be there.
        add_rows(bench, pairs, slow)


def add_rows(
    bench: Bench, pairs: list[tuple[Result, Result]], slow: list[tuple[Result, Result]]
) -> None:
    mine_all, theirs_all = map(list, zip(*pairs, strict=True))
    proved = [sum(result.finished for result in side) for side in (mine_all, theirs_all)]
    lost = sum(mine.seconds > theirs.seconds for mine, theirs in pairs)
    job = (
        f"{len(pairs)} leaper optima, geometric mean; we prove {proved[0]}, "
        f"the peer {proved[1]}, and it is ahead on {lost} †"
    )
    bench.compare(job, geometric_mean(mine_all), "CP-SAT", geometric_mean(theirs_all), target=2)
    if slow:
        two, one = (geometric_mean(list(side)) for side in zip(*slow, strict=True))
        job = f"The {len(slow)} of those that take over a second, two threads †"
        bench.compare(job, two, "one thread", one, target=1.4)

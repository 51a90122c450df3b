"""Blocked queens, beside CaDiCaL on pairwise clauses; and that solver on our exports.

The instances are CSPLib's problem 80, each drawn as a board in a file `N-NAME.txt`, with `#` for a
cell that a queen may use. `run.py --blocked-queens FOLDER` names their folder. The peer is the
program `cadical`, and its time leaves out writing the clauses.
"""

from __future__ import annotations

import shlex
import sys
import tempfile
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from harness import Bench, BenchError, Result, total

LIMIT = 120


def pairwise(drawing: str) -> str:
    """The textbook formula: a queen on each rank and file, and no two on a line."""
    ranks = drawing.split()
    cells = [(r, c) for r, rank in enumerate(ranks) for c, mark in enumerate(rank) if mark == "#"]
    numbered = list(enumerate(cells, start=1))
    clauses = [
        [number for number, cell in numbered if cell[axis] == line]
        for axis in (0, 1)
        for line in range(len(ranks))
    ]
    for (first, (a, b)), (second, (c, d)) in combinations(numbered, 2):
        if a == c or b == d or abs(a - c) == abs(b - d):
            clauses.append([-first, -second])
    lines = "".join(" ".join(map(str, [*clause, 0])) + "\n" for clause in clauses)
    return f"p cnf {len(cells)} {len(clauses)}\n{lines}"


def cadical(bench: Bench, formula: Path) -> Result:
    result = bench.process(["cadical", "-q", "-n", str(formula)], limit=LIMIT)
    verdict = "no" if "UNSAT" in result.answer else "yes"
    return replace(result, answer=verdict if result.finished else None)


def run(bench: Bench) -> None:
    files = sorted(bench.blocked_queens.resolve().glob("*.txt")) if bench.blocked_queens else []
    if not files:
        print("blocked_queens is left out: give --blocked-queens", file=sys.stderr)
        return
    ours, proving, theirs, exported = [], [], [], []
    with tempfile.TemporaryDirectory() as folder:
        formula, proof = Path(folder) / "formula.cnf", shlex.quote(f"{folder}/proof.json")
        for file in files:
            question = f"place queen {shlex.quote(str(file))} --pieces {file.name.split('-')[0]}"
            ours.append(bench.boardsat(question, limit=LIMIT, repeats=1).pick("answer"))
            proved = bench.boardsat(f"{question} --proof {proof}", limit=LIMIT, repeats=1)
            if proved.finished and set(proved.answer["evidence"].values()) != {"certified"}:
                raise BenchError(f"{file.name}: the answer is not certified")
            proving.append(proved.pick("answer"))

            formula.write_text(pairwise(file.read_text()))
            theirs.append(cadical(bench, formula))
            bench.process([str(bench.binary), *shlex.split(question), "--dimacs", str(formula)])
            exported.append(cadical(bench, formula))

    job, peer = f"{len(files)} blocked-queens instances", "CaDiCaL, pairwise"
    bench.compare(job, total(ours), peer, total(theirs), target=1)
    bench.compare(
        f"{job}, each no with a checked proof", total(proving), peer, total(theirs), target=1
    )
    bench.compare(
        f"{job}, CaDiCaL on our exports", total(exported), peer, total(theirs), target=0.67
    )

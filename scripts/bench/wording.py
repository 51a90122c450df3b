"""The same puzzle in other words. Each row is the slowest wording beside the fastest."""

from __future__ import annotations

import shlex
import tempfile
from dataclasses import replace
from pathlib import Path

from harness import Bench, BenchError

MARKS = 'symbols = "X ."\n'
TWO_ARMIES = 'army = [{ name = "white", piece = "queen" }, { name = "black", piece = "queen" }]\n'


def require(*rules: str) -> str:
    return 'require = """\n' + "\n".join(rules) + '\n"""\n'


#: For each puzzle: its flags, what its wordings share, and each wording.
PUZZLES: dict[str, tuple[str, str, list[str]]] = {
    "Peaceable queens, 8x8": (
        "",
        "board = 8\n",
        [
            'goal = "most"\n'
            'army = [{ name = "white", piece = "queen" },'
            ' { name = "black", piece = "queen", count = "white", value = 0 }]\n'
            'rule = [{ each = "white", attacks = "black", exactly = 0 }]',
            TWO_ARMIES
            + 'maximise = "count(white)"\n'
            + require("count(white) == count(black)", "not attacked(c, white) for c in black"),
            'symbols = "W B ."\nmaximise = "count(W)"\n'
            + require("count(W) == count(B)", "not B(d) for c in W for d in moves(queen, c)"),
        ],
    ),
    "Count 12 queens": (
        "--count",
        "board = 12\n",
        [
            'army = [{ piece = "queen", count = 12 }]\n'
            'rule = [{ each = "queen", attacks = "queen", exactly = 0 }]',
            MARKS + require("count(X) == 12", "count(X, line) <= 1 for line in lines(queen)"),
            MARKS + require("count(X) == 12", "not X(d) for c in X for d in moves(queen, c)"),
        ],
    ),
    "Knights that dominate 12x12": (
        "",
        "board = 12\n",
        [
            'goal = "fewest"\narmy = [{ piece = "knight" }]\n'
            'rule = [{ each = "empty", attacked-by = "knight", at-least = 1 }]',
            'army = [{ piece = "knight" }]\nminimise = "len(knights)"\n'
            + require("occupied(c) or attacked(c) for c in cells"),
            MARKS + 'minimise = "count(X)"\n' + require("any(X(moves(knight, c))) for c in empty"),
        ],
    ),
    "The most kings on 30x30": (
        "",
        "board = 30\n" + MARKS + 'maximise = "count(X)"\n',
        [
            require("count(X, block) <= 1 for block in windows(2, 2)"),
            require("not X(d) for c in X for d in around(c)"),
            require("not (X(a) and X(b)) for a, b in edges(king)"),
        ],
    ),
    "Count the Latin squares of 5": (
        "--count",
        'board = 5\nnumbers = "1..5"\n',
        [
            require("all_different(number(line)) for line in ranks + files"),
            require("count(k, line) == 1 for k in 1..5 for line in ranks + files"),
            require("number(a) != number(b) for a, b in edges(rook)"),
        ],
    ),
    "A magic square of 5": (
        "",
        'board = 5\nnumbers = "1..25"\n'
        'define = "full = [line for line in lines(queen) if len(line) == 5]"\n',
        [
            require("all_different(number(cells))", "sum(number(line)) == 65 for line in full"),
            require("distinct(number(cells)) == 25", "all_equal(sum(number(x)) for x in full)"),
        ],
    ),
    "Count no three in line, 8x8": (
        "--count",
        "board = 8\n" + MARKS,
        [
            require("count(X) == 16", "count(X, line) <= 2 for line in lines"),
            require("len(X) == 16", "not sum(X(c) for c in line) > 2 for line in lines"),
        ],
    ),
    "The densest still life, 8x8": (
        "",
        "board = 8\n" + MARKS + 'maximise = "count(X)"\ndefine = "near(c) = count(X, around(c))"\n',
        [
            require("near(c) in (2, 3) if X(c) else near(c) != 3 for c in cells"),
            require("2 <= near(c) <= 3 for c in X", "near(c) != 3 for c in empty"),
            require("X(c) iff (near(c) == 3 or X(c) and near(c) == 2) for c in cells"),
        ],
    ),
    "Count the domino tilings of 8x8": (
        "--count",
        "board = 8\n",
        [
            "unknowns = \"tiles subset of placements(shape('XX'))\"\n" + require("tiling(tiles)"),
            'unknowns = "joins subset of edges"\n'
            + require("degree(joins, c) == 1 for c in cells"),
            'unknowns = "on[e] in truths for e in edges"\n'
            + require("sum(on[e] for e in edges if c in e) == 1 for c in cells"),
        ],
    ),
    "The longest induced path, 7x7": (
        "",
        "board = 7\n" + MARKS + 'maximise = "count(X)"\n',
        [
            require("connected(X)", "acyclic(X)", "count(X, neighbours(c)) <= 2 for c in X"),
            require(
                "components(X) == 1",
                "sum(X(neighbours(c))) < 3 for c in X",
                "any(sum(X(neighbours(c))) < 2 for c in X)",
            ),
        ],
    ),
}


def run(bench: Bench) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for number, (job, (flags, shared, wordings)) in enumerate(PUZZLES.items()):
            results = []
            for place, wording in enumerate(wordings):
                path = Path(folder) / f"{number}-{place}.toml"
                path.write_text(shared + wording)
                result = bench.boardsat(f"solve {shlex.quote(str(path))} {flags} --timeout 20")
                said = [result.answer.get(key) for key in ("answer", "count", "value")]
                results.append(replace(result, answer=said if result.finished else None))
            if len({str(result.answer) for result in results if result.finished}) > 1:
                raise BenchError(f"{job}: the wordings give {[x.answer for x in results]}")
            results.sort(key=lambda result: result.seconds)
            bench.compare(job, results[-1], "the fastest wording", results[0], target=0.5)

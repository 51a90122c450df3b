"""Seeded questions of every kind. Most take milliseconds, and a few are malformed."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from random import Random

LEAPERS = ["knight"] * 5 + ["wazir", "wazir", "camel", "zebra", "giraffe", "ferz", "knight+ferz"]
DENSE = ["king", "rook", "bishop", "queen", "rider:1,2", "knight+wazir"]
PLACED = ["queen", "queen", "king", "knight", "rook", "bishop", "wazir", "camel", "zebra"]
PLACED += ["rider:1,2", "queen+knight", "rook+ferz"]
OBLONG_SYMMETRIES = ["half-turn", "left-right", "up-down", "both-mirrors"]
SQUARE_SYMMETRIES = ["quarter-turn", "diagonal", "antidiagonal", "both-diagonals", "full"]
REGIONS = ["dark", "light", "edge", "corners", "rank 1", "file b", "a1:b2"]


@dataclass
class Question:
    """A command line, and the files that it names."""

    words: list[str]
    files: dict[str, str] = field(default_factory=dict)

    def add(self, *words: object) -> Question:
        self.words += map(str, words)
        return self


class Dice(Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def sides(self, least: int, most: int) -> tuple[int, int]:
        rows = self.randint(least, most)
        return rows, rows if self.chance(0.45) else self.randint(least, most)

    def cell(self, rows: int, cols: int) -> str:
        return f"{chr(ord('a') + self.randrange(min(cols, 26)))}{self.randint(1, rows)}"

    def symmetry(self, rows: int, cols: int, more: Sequence[str] = ()) -> str:
        return self.choice([*OBLONG_SYMMETRIES, *more, *SQUARE_SYMMETRIES * (rows == cols)])


def on_board(dice: Dice, command: str, piece: str, rows: int, cols: int) -> Question:
    """A rectangle, perhaps with holes, drawn in a file or wrapped."""
    question = Question([command, piece, f"{rows}x{cols}"])
    if dice.chance(0.06):
        ranks = ("".join(dice.choices("#.", [9, 1], k=cols)) for _ in range(rows))
        question = Question([command, piece, "board.txt"], {"board.txt": "\n".join(ranks)})
    elif dice.chance(0.15):
        question.add("--omit", dice.choice(["corners", dice.cell(rows, cols)]))
    if dice.chance(0.12):
        question.add("--wrap", dice.choice(["files", "ranks", "both"]))
    return question


def with_method(dice: Dice, question: Question, sat: float = 0.2) -> Question:
    if dice.chance(sat):
        question.add("--method", "sat")
    if dice.chance(0.15):
        question.add("--solver", dice.choice(["varisat", "splr"]))
    return question.add("--seed", dice.randrange(100))


def path(dice: Dice, piece: str, rows: int, cols: int) -> Question:
    question = on_board(dice, "tour", piece, rows, cols)
    closed = dice.chance(0.45)
    if closed:
        question.add("--closed")
    if dice.chance(0.25):
        question.add("--symmetry", dice.symmetry(rows, cols, ["eulerian", "bergholtian"] * closed))
    if dice.chance(0.2):
        question.add("--from", dice.cell(rows, cols))
    if dice.chance(0.15) and not closed:
        question.add("--to", dice.cell(rows, cols))
    if dice.chance(0.1):
        question.add("--squares", dice.choice(["dark", "light", "all"]))
    return question


def small_path(dice: Dice) -> Question:
    """One with few enough solutions to list."""
    piece = dice.choice(LEAPERS + DENSE[:3])
    most = 3 if piece in DENSE or "+" in piece else 5
    question = path(dice, piece, *dice.sides(3, most))
    if dice.chance(0.5):
        question.add("--longest")
    if dice.chance(0.2) and "--wrap" not in question.words:
        question.add("--uncrossed")
    return question


def tour(dice: Dice) -> Question:
    rows, cols = dice.sides(1, dice.choice([6, 12, 24]))
    piece = dice.choice(LEAPERS + DENSE + ["antelope", "2,5"])
    return with_method(dice, path(dice, piece, rows, cols), sat=0.4 * (rows * cols <= 30))


def longest(dice: Dice) -> Question:
    rows, cols = dice.sides(2, 8)
    question = path(dice, dice.choice(LEAPERS), rows, cols).add("--longest")
    return with_method(dice, question, sat=0.3 * (rows * cols <= 20))


def uncrossed(dice: Dice) -> Question:
    question = path(dice, dice.choice(LEAPERS), *dice.sides(2, 5)).add("--uncrossed")
    return with_method(dice, question.add(*["--longest"] * dice.chance(0.8)), sat=0.1)


def tour_count(dice: Dice) -> Question:
    if dice.chance(0.6):
        question = with_method(dice, small_path(dice), sat=0.1)
    else:
        piece, most_rows = dice.choice([("knight", 4), ("wazir", 6), ("camel", 5), ("king", 3)])
        question = path(dice, piece, dice.randint(3, most_rows), dice.randint(4, 8))
    if dice.chance(0.4) and "--closed" not in question.words:
        question.add("--by-ends")
    return counted(dice, question)


def counted(dice: Dice, question: Question) -> Question:
    return question.add("--count", *["--distinct"] * dice.chance(0.6))


def placement(dice: Dice, most: int) -> Question:
    rows, cols = dice.sides(2, most)
    question = on_board(dice, "place", dice.choice(PLACED), rows, cols)
    dominates = dice.chance(0.3)
    if dominates:
        question.add("--dominate")
    goals = [[], [], ["--most"], ["--pieces", str(dice.randint(0, rows + 1))]]
    question.add(*dice.choice(goals + [["--any"]] * (rows * cols <= 12 or most > 4)))
    if dice.chance(0.3):
        question.add("--attacks-at-most", dice.randint(0, 2))
    if dice.chance(0.2):
        question.add("--fixed", dice.cell(rows, cols))
    if dice.chance(0.2):
        question.add("--symmetry", dice.symmetry(rows, cols))
    return with_method(dice, question, sat=0.3 * (rows * cols <= 16))


def queens(dice: Dice, most: int) -> Question:
    size = dice.randint(1, most)
    return Question(["ponder"]).add("--size", size, "--kings", dice.randint(size // 2, size))


def ponder(dice: Dice) -> Question:
    question = queens(dice, 10).add("--ways", dice.choice([0, 0, 0, 1, 2, 4, 8, 16, 48]))
    if dice.chance(0.15):
        return Question(["ponder"]).add("--size", dice.randint(14, 22), "--ways", 0)
    return with_method(dice, counted(dice, question) if dice.chance(0.3) else question, sat=0.1)


def spectrum(dice: Dice) -> Question:
    question = queens(dice, 10).add("--spectrum", *["--distinct"] * dice.chance(0.5))
    return with_method(dice, question, sat=0.05)


def kings(dice: Dice) -> Question:
    size = dice.randint(4, 12)
    columns: list[int] = []
    while len(columns) < size:
        row = len(columns)
        lines = list(enumerate(columns))
        free = [c for c in range(size) if all(abs(c - b) not in (0, row - a) for a, b in lines)]
        columns = [*columns, dice.choice(free)] if free else []
    question = Question(["kings", ",".join(map(str, columns))])
    question.add("--kings", dice.randint(0, size))
    return with_method(dice, counted(dice, question) if dice.chance(0.3) else question)


def puzzle_file(dice: Dice, most: int) -> Question:
    def table(heading: str, keys: dict[str, object]) -> str:
        return "\n".join([heading, *(f"{key} = {json.dumps(keys[key])}" for key in keys), ""])

    def sometimes(probability: float, key: str, value: object) -> dict[str, object]:
        return {key: value} if dice.chance(probability) else {}

    rows, cols = dice.sides(2, most)
    top: dict[str, object] = {"board": f"{rows}x{cols}", "blocking": dice.chance(0.7)}
    top |= sometimes(0.7, "goal", dice.choice(["most", "most", "fewest"]))
    top |= sometimes(0.1, "wrap", dice.choice(["files", "ranks", "both"]))
    top |= sometimes(0.15, "symmetry", dice.symmetry(rows, cols))
    text = table("", top)

    names = ["white", "black"][: dice.randint(1, 2)]
    for name in names:
        army: dict[str, object] = {"name": name, "piece": dice.choice([*PLACED, "stone"])}
        army |= sometimes(0.4, "count", dice.choice([1, 2, "1..3", "..2", "2.."]))
        army |= sometimes(0.2 * (name == "black"), "count", "white")
        army |= sometimes(0.4 * ("goal" in top), "value", dice.choice([0, 2, "1/3", "3/4", -1]))
        army |= sometimes(0.15, dice.choice(["in", "except"]), dice.choice(REGIONS))
        army |= sometimes(0.1, "fixed", dice.cell(rows, cols))
        text += table("[[army]]", army)

    for _ in range(dice.randint(1, 3)):
        one, other = dice.choice(list(permutations([*names, *names, "piece"], 2)))
        rules: list[dict[str, object]] = [
            {"each": one, "attacks": other, "at-most": dice.choice([0, 0, 1])},
            {"each": one, "attacks": dice.choice([other, "empty"]), "exactly": dice.randint(0, 2)},
            {"each": dice.choice([one, "empty", "cell"]), "attacked-by": other, "at-least": 1},
            {"holds": one, "each": dice.choice(["rank", "file", "diagonal"]), "at-most": 1},
            {"holds": one, "exactly": dice.randint(0, 3)},
        ]
        text += table("[[rule]]", dice.choice(rules) | sometimes(0.2, "in", dice.choice(REGIONS)))
    return Question(["solve", "puzzle.toml"], {"puzzle.toml": text})


def puzzle(dice: Dice) -> Question:
    if dice.chance(0.4):
        return counted(dice, puzzle_file(dice, 3))
    return with_method(dice, puzzle_file(dice, 4), sat=0.1)


def small(dice: Dice) -> Question:
    """One of any kind, with few solutions."""
    ponders = queens(dice, 8).add("--ways", dice.choice([0, 0, 1, 4]))
    kinds = [small_path(dice), small_path(dice), placement(dice, 4), puzzle_file(dice, 2), ponders]
    question = kings(dice)
    return dice.choice(kinds + [question] * ("--count" not in question.words))


def listing(dice: Dice) -> Question:
    question = small(dice).add(*["--distinct"] * dice.chance(0.4))
    return question.add("--all") if dice.chance(0.7) else question.add("--limit", 5)


def graph(dice: Dice) -> Question:
    question = on_board(dice, "graph", dice.choice(LEAPERS + DENSE), *dice.sides(1, 9))
    return question.add(*["--open"] * dice.chance(0.3))


def survey(dice: Dice) -> Question:
    rows, cols = dice.sides(1, 10)
    question = Question(["survey", dice.choice(LEAPERS)])
    question.add("--rows", f"{rows}..{rows + 2}", "--cols", f"{cols}..{cols + 3}")
    return question.add(*["--wrap", "files"] * dice.chance(0.15))


def divisible(dice: Dice) -> Question:
    """Work that is likely to come in units, for shards and checkpoints."""
    side = dice.randint(8, 13)
    tours = ["knight 5", "knight 5x6 --closed", "knight 6 --closed", "knight 4x6", "king 4"]
    tours += ["knight 3x10", "wazir 6", "camel 7x8", "queen 3x4", "knight 5 --longest --uncrossed"]
    tours += ["knight 6x7 --closed", "knight 6 --closed --symmetry half-turn", "knight 5 --by-ends"]
    places = [f"queen {side}", f"queen {side - 3} --pieces 4", "queen 7 --dominate"]
    places += [f"queen+knight {side}", "queen 11 --wrap both", f"queen {side} --fixed b1"]
    ponders = [f"--size {side} --spectrum", f"--size {side} --ways {dice.choice([0, 3, 16])}"]
    kinds = [
        counted(dice, Question(["tour", *dice.choice(tours).split()])),
        counted(dice, Question(["place", *dice.choice(places).split()])),
        Question(["ponder", *dice.choice(ponders).split()]),
        tour_count(dice),
        counted(dice, placement(dice, 6)),
        survey(dice),
    ]
    return dice.choices(kinds, [4, 3, 2, 2, 1, 1])[0]


#: How to draw each kind, and its share of a run.
KINDS: dict[str, tuple[Callable[[Dice], Question], int]] = {
    "ponder": (ponder, 2),
    "kings": (kings, 2),
    "spectrum": (spectrum, 1),
    "tour": (tour, 8),
    "longest": (longest, 3),
    "uncrossed": (uncrossed, 2),
    "tour-count": (tour_count, 5),
    "place": (lambda dice: placement(dice, 7), 5),
    "place-count": (lambda dice: counted(dice, placement(dice, 6)), 4),
    "puzzle": (puzzle, 4),
    "listing": (listing, 3),
    "graph": (graph, 1),
    "survey": (survey, 1),
    "export": (small, 2),
    "shards": (divisible, 1),
    "checkpoint": (divisible, 1),
}

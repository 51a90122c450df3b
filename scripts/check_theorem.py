#!/usr/bin/env python3
"""A second checker of boardsat's theorems, which say what rectangles a leaper can tour.

It follows docs/theorem-format.md and uses nothing of boardsat. Usage: check_theorem.py PROOF...
It leaves a single board whose proof has an LRAT step to `boardsat check`.
"""

import json
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise, product
from math import lcm
from typing import Any

import check_counting
from check_counting import NAMES, require, unique

Cell = tuple[int, int]
Move = tuple[Cell, Cell]
Json = dict[str, Any]


def plus(cell: Cell, by: Cell) -> Cell:
    return cell[0] + by[0], cell[1] + by[1]


def ordered(a: Cell, b: Cell) -> Move:
    return min(a, b), max(a, b)


def whole(*numbers: Any) -> None:
    require(all(type(number) is int for number in numbers), "a number is not whole")


class Leaper:
    """The question: the moves, the colours to visit, and whether tours are closed."""

    def __init__(self, question: Json) -> None:
        require(set(question) <= {"piece", "closed", "rows", "squares"}, "an unknown field")
        require(type(question["closed"]) is bool, "closed is not true or false")
        parts = "+".join(NAMES.get(part, part) for part in question["piece"].split("+"))
        steps = [tuple(map(int, part.split(","))) for part in parts.split("+")]
        self.leaps = sorted({(s * p, t * q) for a, b in steps for p, q in ((a, b), (b, a))
                             for s in (1, -1) for t in (1, -1)})  # fmt: skip
        self.reach = self.leaps[-1][0]
        self.closed: bool = question["closed"]
        default = "all" if any(sum(step) % 2 for step in steps) else "dark"
        self.colours = {"dark": [0], "light": [1], "all": [0, 1]}[question.get("squares", default)]

    def cells(self, rows: int, cols: int, corner: Cell = (0, 0)) -> set[Cell]:
        cells = (plus(cell, corner) for cell in product(range(rows), range(cols)))
        return {cell for cell in cells if sum(cell) % 2 in self.colours}

    def is_move(self, a: Cell, b: Cell) -> bool:
        return (b[0] - a[0], b[1] - a[1]) in self.leaps

    def walk(self, walk: Json, closed: bool) -> tuple[list[Cell], list[Move]]:
        row, col = walk["from"]
        whole(row, col)
        cells = [(row, col)]
        for digit in walk["moves"]:
            cells.append(plus(cells[-1], self.leaps[int(digit, 36)]))
        if closed:
            require(
                len(cells) >= 3 and self.is_move(cells[-1], cells[0]), "a circuit is not closed"
            )
        return cells, [ordered(a, b) for a, b in pairwise(cells + cells[:closed])]

    def tour(self, walk: Json, rows: int, cols: int) -> list[Move]:
        cells, moves = self.walk(walk, self.closed)
        require(sorted(cells) == sorted(self.cells(rows, cols)), "the walk is no tour")
        return moves


@dataclass
class Family:
    m: int
    p: int
    n: int
    q: int


def shortfall(leaper: Leaper, of: Family, count: Json, i: int, j: int) -> int:
    def word(side: int, start: int, step: int, copies: int) -> list[int]:
        letters = list(range(side + step))
        return letters[:start] + letters[start : start + step] * copies + letters[start + step :]

    ranks, files = word(of.m, count["middle"][0], of.p, i), word(of.n, count["middle"][1], of.q, j)
    cells = leaper.cells(len(ranks), len(files))
    weight: dict[Cell, int] = {(r, c): count["weights"][ranks[r]][files[c]] for r, c in cells}
    sets = [(each["weight"], {(r, c) for r, c in cells if each["cells"][ranks[r]][files[c]] == "X"})
            for each in count["sets"]]  # fmt: skip
    require(all(w >= 0 and members for w, members in sets), "a set is empty or weighs below 0")
    require(not leaper.closed or all(members != cells for _, members in sets), "a set is all")
    require(leaper.closed or len(cells) != 1, "one cell alone is an open tour")

    least: int = 2 * sum(weight.values()) + 2 * sum(w for w, _ in sets)
    moves = [(u, v) for u in cells for v in (plus(u, by) for by in leaper.leaps) if u < v]
    scores = [weight[u] + weight[v] + sum(w for w, held in sets if (u in held) != (v in held))
              for u, v in moves if v in cells]  # fmt: skip
    if not leaper.closed:
        least += 2 * count["end"]
        scores += [weight[v] + count["end"] + sum(w for w, members in sets if v in members)
                   for v in cells]  # fmt: skip
    return least - sum(score for score in scores if score > 0)


def check_count(leaper: Leaper, of: Family, count: Json) -> None:
    whole(count["end"], *count["middle"], *(w for rank in count["weights"] for w in rank))
    whole(*(each["weight"] for each in count["sets"]))
    require(0 <= count["middle"][0] <= of.m and 0 <= count["middle"][1] <= of.n, "no such middle")
    a, b = (step and -(-leaper.reach // step) for step in (of.p, of.q))
    d = [[shortfall(leaper, of, count, i, j) for j in range(b + 2)] for i in range(a + 2)]
    require(min(map(min, d)) > 0, "the count does not rule out one of the first boards")
    slopes = [rank[b + 1] - rank[b] for rank in d] + [d[a + 1][j] - d[a][j] for j in range(b + 2)]
    require(min(slopes) >= 0 and slopes[a + 1] >= slopes[a], "the count weakens")


def check_join(leaper: Leaper, of: Family, join: Json) -> None:
    def swaps(name: str, kind: str) -> list[list[Cell]]:
        listed = join[name][kind] if name in join else []
        return [[(r, c) for move in swap for r, c in move] for swap in listed]

    def given(*sources: tuple[str, str]) -> list[Move]:
        return [ordered(a, b) for source in sources for a, b, _, _ in swaps(*source)]

    def take(moves: list[Move], tile: list[Move]) -> None:
        require(Counter(moves) <= Counter(tile), "a move is missing, or is taken twice")

    take(given(("right", "first"), ("above", "first")), leaper.tour(join["tour"], of.m, of.n))
    for name, corner, size, shift in [
        ("right", (0, of.n), (of.m, of.q), (0, of.q)),
        ("above", (of.m, 0), (of.p, of.n), (of.p, 0)),
        ("corner", (of.m, of.n), (of.p, of.q), (0, of.q)),
    ]:
        require((name in join) == all(size), f"the block {name} does not suit the steps")
        if name not in join:
            continue
        circuits = [leaper.walk(walk, True) for walk in join[name]["circuits"]]
        covered = sorted(cell for cells, _ in circuits for cell in cells)
        require(covered == sorted(leaper.cells(*size, corner)), "a block is not covered")
        lent = given((name, "next"), *[("corner", "first")] * (name == "above"))
        for kind, by in ("first", (0, 0)), ("next", shift):
            own = [ordered(c, d) for _, _, c, d in swaps(name, kind)]
            take(own + lent, [move for _, moves in circuits for move in moves])
            for (a, b, c, d), (_, moves) in zip(swaps(name, kind), circuits, strict=True):
                require(ordered(c, d) in moves, "a swap is not on its circuit")
                joins = leaper.is_move(a, plus(c, by)) and leaper.is_move(b, plus(d, by))
                require(joins, "a swap is not made of moves")


def parts(cells: set[Cell], moves: list[Move]) -> dict[Cell, Cell]:
    """For each cell, one cell of its part. Moves that leave the cells do not count."""
    links = defaultdict(list)
    for a, b in moves:
        links[a].append(b)
        links[b].append(a)
    part: dict[Cell, Cell] = {}
    for first in cells:
        pending = [first]
        while pending:
            cell = pending.pop()
            if cell in cells and cell not in part:
                part[cell] = first
                pending += links[cell]
    return part


def pairing(cells: set[Cell], moves: list[Move], seam: int) -> set[frozenset[Move]]:
    """The moves across the seam, grouped by the path on the left that they belong to."""
    part = parts({cell for cell in cells if cell[1] < seam}, moves)
    groups = defaultdict(set)
    for a, b in moves:
        if (a in part) != (b in part):
            groups[part[a if a in part else b]].add((plus(a, (0, -seam)), plus(b, (0, -seam))))
    return {frozenset(group) for group in groups.values()}


def check_pump(leaper: Leaper, of: Family, pump: Json) -> None:
    require(of.p == 0 and of.q > 0, "a pump adds files, and no ranks")
    start, first = pump["middle"], leaper.tour(pump["tour"], of.m, of.n)
    whole(start)
    before, after = (pairing(leaper.cells(of.m, of.n), first, at) for at in (start, start + of.q))
    require(before and set().union(*before) == set().union(*after), "the seams differ")
    seen = [after]
    for j in range(1, 121):
        moves = []
        for a, b in first:
            beyond = min(a[1], b[1]) - start
            copies = [0] if beyond < 0 else range(j + 1) if beyond < of.q else [j]
            moves += [(plus(a, (0, k * of.q)), plus(b, (0, k * of.q))) for k in copies]
        cells = leaper.cells(of.m, of.n + j * of.q)
        degrees = Counter(cell for move in moves for cell in move)
        is_tour = set(degrees) == cells and max(degrees.values()) <= 2
        is_tour &= len(set(moves)) == len(moves) == len(cells) - (not leaper.closed)
        require(is_tour and len(set(parts(cells, moves).values())) == 1, f"copy {j} is no tour")
        seen.append(pairing(cells, moves, start + (j + 1) * of.q))
        if seen[-1] in seen[:-1]:
            return
    raise ValueError("no pairing comes back")


def check_case(question: Json, of: Family, by: Json) -> bool | None:
    """Whether the family's boards have a tour, or None if the case does not say."""
    leaper, rule = Leaper(question), by["rule"]
    whole(of.m, of.p, of.n, of.q)
    require(min(of.m, of.n) >= 1 and min(of.p, of.q) >= 0, "no such family")
    if rule == "unknown":
        return None
    require(len(leaper.colours) == 2 or of.p % 2 == of.q % 2 == 0, "a step changes the colours")
    require(rule not in ("tour", "refutation") or of.p == of.q == 0, "the rule is for one board")
    if rule == "tour":
        leaper.tour(by["tour"], of.m, of.n)
    elif rule != "refutation":
        {"count": check_count, "join": check_join, "pump": check_pump}[rule](leaper, of, by)
    elif leaper.cells(of.m, of.n):
        board = {key: value for key, value in question.items() if key != "rows"}
        board |= {"kind": "tour", "board": f"{of.m}x{of.n}"}
        claim = {"kind": "impossible"}
        check_counting.check({"format": 1, "question": board, "claim": claim, "steps": by["steps"]})
    return rule in ("tour", "join", "pump")


def check(proof: Json) -> str:
    """Checks the cases and their coverage, and says how much is settled."""
    require(proof["format"] == 1, "not format 1")
    cases = []
    for number, case in enumerate(proof["cases"], 1):
        sides = (case["family"][axis][key] for axis in ("rows", "cols") for key in ("from", "step"))
        family = Family(*sides)
        try:
            cases.append((family, check_case(proof["theorem"], family, case["by"])))
        except ValueError as error:
            raise ValueError(f"case {number}: {error}") from error

    strip = proof["theorem"].get("rows")
    span = max(strip or 0, *(max(of.m, of.n) for of, _ in cases))
    span += lcm(*(step or 1 for of, _ in cases for step in (of.p, of.q)))
    require(span <= 5000, "the families repeat too late")
    answers: dict[Cell, set[bool | None]] = defaultdict(set)
    for of, answer in cases:
        ranks, files = (range(a, span + 1, b or span + 1) for a, b in ((of.m, of.p), (of.n, of.q)))
        for rows, cols in product(ranks, files):
            answers[min(rows, cols), max(rows, cols)].add(answer)
    is_settled = True
    for rows, cols in product([strip] if strip else range(1, span + 1), range(1, span + 1)):
        said = answers[min(rows, cols), max(rows, cols)]
        require(said and not {True, False} <= said, f"{rows}x{cols} has no answer, or both")
        is_settled &= said != {None}
    return "every board is settled" if is_settled else "some boards are unknown"


if __name__ == "__main__":
    for path in sys.argv[1:] or sys.exit(__doc__):
        try:
            with open(path, encoding="utf-8") as file:
                proof = json.load(file, object_pairs_hook=unique)
            outcome = check(proof)
        except (OSError, ValueError, LookupError, TypeError) as error:
            sys.exit(f"{path}: not accepted: {error}")
        print(f"{path}: {outcome} for {json.dumps(proof['theorem'])}")

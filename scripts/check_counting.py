#!/usr/bin/env python3
"""A second checker of boardsat's counting proofs that a leaper has no tour.

It follows docs/proof-format.md and uses nothing of boardsat. Usage: check_counting.py PROOF...
It leaves riders, symmetry, longest paths, uncrossed paths and LRAT steps to `boardsat check`.
"""

import json
import sys
from collections import Counter
from typing import Any

NAMES = {"king": "0,1+1,1", "knight": "1,2", "wazir": "0,1", "ferz": "1,1", "dabbaba": "0,2",
         "alfil": "2,2", "camel": "1,3", "zebra": "2,3", "giraffe": "1,4", "antelope": "3,4",
         "fiveleaper": "0,5+3,4"}  # fmt: skip
KEYS = {"kind", "piece", "board", "omit", "wrap", "closed", "from", "to", "squares"}

# Coefficients by variable, the lower limit, and the upper limit if there is one.
Row = tuple[dict[int, int], int, int | None]


def require(holds: object, why: str) -> None:
    if not holds:
        raise ValueError(why)


def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    require(len(dict(pairs)) == len(pairs), "a field is given twice")
    return dict(pairs)


def graph(question: dict[str, Any]) -> tuple[int, list[tuple[int, int]], list[int]]:
    """The number of vertices, the edges in the order of their variables, and the named cells."""
    require(question["kind"] == "tour" and set(question) <= KEYS, "not a plain tour question")
    require(type(question["closed"]) is bool, "closed is not true or false")
    require(question.get("wrap", "both") in ("ranks", "files", "both"), "no such wrap")
    parts = "+".join(NAMES.get(part, part) for part in question["piece"].split("+"))
    leaps = [tuple(map(int, part.split(","))) for part in parts.split("+")]
    rows, cols = map(int, question["board"].split("x"))
    ranks, files = (question.get("wrap") in (side, "both") for side in ("ranks", "files"))
    keeps_colour = not any([ranks and rows % 2, files and cols % 2, *(sum(x) % 2 for x in leaps)])
    squares = question.get("squares", "dark" if keeps_colour else "all")
    colours = {"dark": [0], "light": [1], "all": [0, 1]}[squares]
    holes = {tuple(cell) for cell in question.get("omit", [])}
    require(all(0 <= r < rows and 0 <= c < cols for r, c in holes), "a hole is off the board")
    places = [(r, c) for r in range(rows) for c in range(cols) if (r + c) % 2 in colours]
    vertex = {cell: v for v, cell in enumerate(cell for cell in places if cell not in holes)}
    steps = {(s * p, t * q) for a, b in leaps for p, q in ((a, b), (b, a))
             for s in (1, -1) for t in (1, -1)}  # fmt: skip
    pairs = {(u, vertex.get(((r + p) % rows if ranks else r + p,
                             (c + q) % cols if files else c + q), -1))
             for (r, c), u in vertex.items() for p, q in steps}  # fmt: skip
    edges = sorted((u, v) for u, v in pairs if u < v)
    if question["closed"]:
        return len(vertex), edges, []
    require(len(vertex) > 1, "one cell alone is an open tour")
    named = [
        vertex[question[key][0], question[key][1]] for key in ("from", "to") if key in question
    ]
    return len(vertex) + 1, edges + [(u, len(vertex)) for u in range(len(vertex))], named


def check(proof: dict[str, Any]) -> None:
    # A step that is unknown here is refused, whatever the format.
    require(proof["format"] in (1, 2, 3), "an unknown format")
    require(proof["claim"] == {"kind": "impossible"}, "not a refutation")
    size, edges, named = graph(proof["question"])
    rows: list[Row] = [({}, 2, 2) for _ in range(size)]
    for x, (u, v) in enumerate(edges, 1):
        rows[u][0][x] = rows[v][0][x] = 1
    rows += [({edges.index((u, size - 1)) + 1: 1}, 1, 1) for u in named]
    if proof["question"]["closed"] and "from" in proof["question"]:
        rows.append(({}, 0, 0))
    true: set[int] = set()
    cases: list[tuple[int, set[int]]] = []
    for number, step in enumerate(proof["steps"], 1):
        rule, where = step["rule"], f"step {number}"
        total: Counter[int] = Counter()
        lower = 0
        for weight, cited in step.get("weights", []):
            for row in cited:
                require(type(weight) is int and row >= 0, f"{where}: a malformed weight")
                terms, low, high = rows[row]
                require(weight > 0 or high is not None, f"{where}: row {row} has no upper limit")
                lower += weight * (low if weight > 0 else high)
                total.update({x: weight * a for x, a in terms.items()})
        spare = sum(a for x, a in total.items() if x in true or (a > 0 and -x not in true)) - lower
        if rule == "cut":
            inside = set(step["vertices"])
            require(inside and inside < set(range(size)), f"{where}: the set is no cut")
            border = (x for x, (u, v) in enumerate(edges, 1) if (u in inside) != (v in inside))
            rows.append((dict.fromkeys(border, 1), 2, None))
        elif rule == "round":
            d, flipped = step["divisor"], set(step.get("flipped", [])) & set(total)
            require(type(d) is int and d > 0, f"{where}: the divisor is not positive")
            terms = {x: a // d if x in flipped else -(-a // d) for x, a in total.items()}
            lower = -((sum(total[x] for x in flipped) - lower) // d)
            rows.append((terms, lower + sum(terms[x] for x in flipped), None))
        elif rule == "force":
            for literal in step["literals"]:
                loss = total[abs(literal)] * (1 if literal > 0 else -1)
                require(-literal not in true and loss > max(spare, 0), f"{where}: not forced")
                true.add(literal)
        elif rule == "assume":
            require(not {step["literal"], -step["literal"]} & true, f"{where}: already fixed")
            cases.append((step["literal"], set(true)))
            true.add(step["literal"])
        else:
            require(rule == "refute" and spare < 0, f"{where}: not a contradiction by counting")
            if not cases:
                return require(number == len(proof["steps"]), f"{where}: the proof goes on")
            assumed, true = cases.pop()
            true.add(-assumed)
    raise ValueError("the proof stops without a contradiction")


if __name__ == "__main__":
    for path in sys.argv[1:] or sys.exit(__doc__):
        try:
            with open(path, encoding="utf-8") as file:
                proof = json.load(file, object_pairs_hook=unique)
            check(proof)
        except (OSError, ValueError, LookupError, TypeError) as error:
            sys.exit(f"{path}: not accepted: {error}")
        print(f"{path}: there is no tour for {json.dumps(proof['question'])}")

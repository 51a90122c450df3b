"""Puzzles in the language of expressions, beside CP-SAT with the same threads and hints.

Both times are by the program's own clock: ours has the compiling of the file, and CP-SAT's leaves
out the building of the model. A search for a value that neither proves ends when it is reached.
In the geometric mean, a run that meets the limit counts as taking that long.
"""

from __future__ import annotations

import statistics
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import language_peers as peers
from harness import Bench, Result, Timed

COVER = "solve puzzles/officers-cover.toml"
FEWEST = "solve puzzles/officers-fewest.toml"

#: Our arguments and the field of the answer; then the peer, and its arguments after the threads.
Job = tuple[str, str, Callable[..., Timed], tuple[Any, ...]]

JOBS: list[Job] = [
    ("ponder 2003-08", "value", peers.peaceful_army, ()),
    ("ponder 2012-12 --reach 93", "value", peers.smaller_neighbours, (93,)),
    ("ponder 2013-10", "value", peers.diagonal_fractions, ()),
    ("ponder 2020-03", "answer", peers.drawn_game, ()),
    ("ponder 2021-02", "value", peers.fewest_seeds, ()),
    ("ponder 2021-03", "value", peers.mars_rover, ()),
    ("ponder 2024-01 --count", "count", peers.eight_equations, ()),
    ("solve puzzles/no-three-in-line.toml --count", "count", peers.no_three_in_line, ()),
    ("solve puzzles/still-life.toml", "value", peers.still_life, ()),
    ("solve puzzles/queen-colouring.toml", "value", peers.queen_colouring, ()),
    (COVER, "answer", peers.officers, ("cover", False, 0)),
    (f"{COVER} --set opposite=true", "answer", peers.officers, ("cover", True, 0)),
    (f"{FEWEST} --reach 10", "value", peers.officers, ("moves", True, 10)),
    (f"{FEWEST} --set measure=attacked --reach 16", "value", peers.officers, ("cells", True, 16)),
    ("solve puzzles/connected-kings.toml --reach 15", "value", peers.connected_kings, (15,)),
    ("solve puzzles/kings-one-pair.toml --count", "count", peers.kings_one_pair, ()),
]

#: These have no model here.
ALONE = [
    "ponder 2014-12",
    "ponder 2016-05",
    "ponder 2016-05 --set stars=2",
    "ponder 2023-02",
    "ponder 2024-07 --reach 66",
]

#: The same question as expressions and by `place`, with the field to compare.
TWICE = [
    ("solve puzzles/queens.toml --set n=14 --count", "place queen 14 --count", "count"),
    ("solve puzzles/knight-domination.toml --set n=12", "place knight 12 --dominate", "size"),
]


def ours(bench: Bench, arguments: str, field: str) -> Result:
    return bench.in_process(f"{arguments} --timeout {peers.LIMIT}").pick(field)


def beside_cp_sat(bench: Bench, jobs: list[Job]) -> None:
    ratios = []
    for arguments, field, peer, given in jobs:
        own, other = ours(bench, arguments, field), bench.peer(peer, bench.threads, *given)
        bench.compare(f"`{arguments}`", own, "CP-SAT", other)
        ratios.append(other.seconds / own.seconds)
    mean = statistics.geometric_mean(ratios)
    unit = Result(1, 0)
    bench.compare(
        "Geometric mean, in our time", unit, "CP-SAT", replace(unit, seconds=mean), target=1
    )


def run(bench: Bench) -> None:
    beside_cp_sat(bench, JOBS)
    for arguments in ALONE:
        bench.record(f"`{arguments}`", ours(bench, arguments, "answer"), target="20 s")
    for arguments, built_in, field in TWICE:
        own, other = ours(bench, arguments, field), ours(bench, built_in, field)
        bench.compare(f"`{arguments}`", own, f"`{built_in}`", other, target=0.5)

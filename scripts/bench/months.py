"""The months of Ponder This that have named unknowns, beside CP-SAT with the same hints.

They are timed as in the `language` suite.
"""

from __future__ import annotations

import month_peers as peers
from harness import Bench
from language import Job, beside_cp_sat

JOBS: list[Job] = [
    ("ponder 2008-07", "value", peers.containing_pentominoes, ()),
    ("ponder 2016-07", "value", peers.fewest_kinds, ()),
    ("ponder 2018-06", "answer", peers.five_l_or_j, ()),
    ("ponder 2022-09", "value", peers.symmetric_letters, ()),
    ("ponder 2023-04", "answer", peers.bulbs, ()),
    ("ponder 2023-07", "value", peers.sliding_blocks, ()),
    ("ponder 2023-11", "value", peers.slide_to_magic, ()),
    ("ponder 2024-05 --count", "count", peers.dobble, ()),
    ("ponder 2024-10", "value", peers.digit_product, ()),
    ("ponder 2025-02 --set n=4", "value", peers.prime_square, ()),
    ("ponder 2025-06", "answer", peers.frog, ()),
    ("ponder 2026-06", "value", peers.films, ()),
]


def run(bench: Bench) -> None:
    beside_cp_sat(bench, JOBS)

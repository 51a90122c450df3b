"""Finding and checking theorems for every board. No peer states such theorems."""

from __future__ import annotations

import tempfile
from pathlib import Path

from harness import Bench, total

NAMED = ["knight", "camel", "zebra", "giraffe", "antelope"]
LONGER = ["2,5", "1,6", "4,5", "2,7"]


def run(bench: Bench) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for piece in NAMED + (LONGER if bench.full else []):
            proofs = {kind: Path(folder, f"{kind}.json") for kind in ("open", "closed")}
            found = total(
                bench.boardsat(f"theorem {piece} --{kind} --proof {proof}", repeats=1)
                for kind, proof in proofs.items()
            )
            bench.record(f"Theorems for the {piece}, open and closed", found)
            size = sum(proof.stat().st_size for proof in proofs.values()) / 1e6
            checked = total(bench.boardsat(f"check {proof}") for proof in proofs.values())
            bench.record(f"Checking both ({size:.2f} MB)", checked)

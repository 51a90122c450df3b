"""Prints 200 seeded questions as JSON. They come from the generator that compares releases."""

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "scripts"))

from compare.questions import KINDS, Dice, Question

# These three are about files and not about answers.
DECK = [
    kind
    for kind, (_, share) in KINDS.items()
    if kind not in ("export", "shards", "checkpoint")
    for _ in range(share)
]
LARGE_COUNTS = [
    "place rook {0} --count --distinct",
    "place bishop {0} --pieces {0} --count",
    "place king 7x{0} --any --count",
    "tour knight 3x{0}0 --closed --count",
]

questions = [KINDS[DECK[seed % len(DECK)]][0](Dice(seed)) for seed in range(188)]
questions += [Question(each.format(side).split()) for each in LARGE_COUNTS for side in (24, 27, 30)]
print(json.dumps([{"words": each.words, "files": each.files} for each in questions]))

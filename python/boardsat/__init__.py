"""Tours, placements and puzzles of pieces on a board: witnesses, exact counts and proofs.

A function is named as its command, and a keyword as its flag, with `_` for `-`. `from` is `start`,
and `to` is `end`. `Model` states a puzzle in Python itself.

>>> place("queen", 8, pieces=8, count=True).count
92
"""

from ._native import VERSION as __version__
from ._native import Expr
from .answer import Answer
from .errors import Error, InputError, Interrupted, LimitError, RejectedError, RunError
from .model import (
    Model,
    all_different,
    all_of,
    any_of,
    circuit,
    connected,
    element,
    maximum,
    minimum,
    table,
)
from .questions import (
    check,
    decode,
    graph,
    kings,
    merge,
    place,
    ponder,
    sequence,
    solve,
    survey,
    theorem,
    tour,
)

__all__ = [
    "Answer", "Error", "Expr", "InputError", "Interrupted", "LimitError", "Model", "RejectedError",
    "RunError", "__version__", "all_different", "all_of", "any_of", "check", "circuit", "connected",
    "decode", "element", "graph", "kings", "maximum", "merge", "minimum", "place", "ponder",
    "sequence", "solve", "survey", "table", "theorem", "tour",
]  # fmt: skip

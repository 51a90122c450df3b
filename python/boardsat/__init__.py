"""Tours, placements and puzzles of pieces on a board: witnesses, exact counts and proofs.

A function is named as its command, and a keyword as its flag, with `_` for `-`. `from` is `start`,
and `to` is `end`. `Model` states a puzzle in Python itself.

>>> place("queen", 8, pieces=8, count=True).count
92
"""

from ._native import VERSION as __version__
from ._native import Expr
from .answer import Answer
from .arrays import Array, Grid, Pieces
from .board import Board
from .constraints import (
    all_different,
    all_of,
    any_of,
    circuit,
    connected,
    cumulative,
    element,
    inverse,
    maximum,
    minimum,
    no_overlap,
    table,
)
from .errors import Error, InputError, Interrupted, LimitError, RejectedError, RunError
from .model import Model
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
    "Answer", "Array", "Board", "Error", "Expr", "Grid", "InputError", "Interrupted", "LimitError",
    "Model", "Pieces", "RejectedError", "RunError", "__version__", "all_different", "all_of",
    "any_of", "check", "circuit", "connected", "cumulative", "decode", "element", "graph",
    "inverse", "kings", "maximum", "merge", "minimum", "no_overlap", "place", "ponder", "sequence",
    "solve", "survey", "table", "theorem", "tour",
]  # fmt: skip

"""One function for each command. `boardsat COMMAND --help` lists the flags, which are its keywords.

Each gives an `Answer`. With `all=True` or `limit=N` it gives a lazy iterator of them, and with an
export such as `dimacs="-"` it gives text. `where` and `score` take functions of a solution, to
filter or to rank them.
"""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterable, Iterator
from typing import Any

from ._arguments import Arguments, Piece, Shape, cells, plain, word
from ._running import ask
from .answer import Answer, Reply


def _on_board(command: str, piece: Piece | None, board: Shape | None, flags: dict[str, Any]) -> Any:
    arguments = Arguments()
    words = [] if piece is None else [word(piece)]
    words += [] if board is None else [arguments.board(board)]
    return ask(command, words, flags, arguments)


def _on_files(command: str, files: Iterable[Any], flags: dict[str, Any]) -> Any:
    arguments = Arguments()
    return ask(command, [arguments.file(each, "text") for each in files], flags, arguments)


def tour(piece: Piece | None = None, board: Shape | None = None, **flags: Any) -> Reply:
    """Finds, counts or rules out the tours of a piece, or the Hamiltonian paths of a `graph`.

    Keywords include `closed`, `start`, `end`, `omit`, `symmetry`, `longest`, `count` and `all`.
    """
    return _on_board("tour", piece, board, flags)


def place(piece: Piece | None = None, board: Shape | None = None, **flags: Any) -> Reply:
    """Finds, counts or optimises the placements of one kind of piece, on a board or a `graph`.

    Keywords include `pieces`, `dominate`, `fixed`, `attacks_at_most`, `count` and `distinct`.
    """
    return _on_board("place", piece, board, flags)


def graph(piece: Piece | None = None, board: Shape | None = None, **flags: Any) -> Reply:
    """Describes the move graph of a piece: its components, degrees and forced moves."""
    return _on_board("graph", piece, board, flags)


def solve(puzzle: str | os.PathLike[str] | None = None, **flags: Any) -> Reply:
    """Answers a puzzle: the path of its file, its text, or the name of one that is built in.

    `set` gives its parameters and `data` its tables, each as a dictionary by name.
    """
    arguments = Arguments()
    if isinstance(puzzle, str) and "=" in puzzle and not os.path.exists(puzzle):
        puzzle = arguments.write("puzzle", puzzle)
    return ask("solve", [] if puzzle is None else [word(puzzle)], flags, arguments)


def ponder(month: str | None = None, **flags: Any) -> Reply:
    """Solves a month of IBM's Ponder This, such as "2021-03". `list=True` names them.

    With no month it is February 2023, for any `size`, `ways` and `kings`.
    """
    return ask("ponder", [] if month is None else [month], flags, Arguments())


def kings(queens: str | os.PathLike[str] | Iterable[Any], **flags: Any) -> Reply:
    """Counts the `ways` to place kings on the safe squares of queens, given as cells or columns."""
    return ask("kings", [cells(queens)], flags, Arguments())


def theorem(piece: Piece, **flags: Any) -> Reply:
    """Finds and proves which rectangles, of any size, a leaper can tour."""
    return ask("theorem", [word(piece)], flags, Arguments())


def survey(piece: Piece, rows: range | int, cols: range | int, **flags: Any) -> Iterator[Answer]:
    """The closed and then the open tour of each board in the ranges, as they are decided."""
    flags = {"rows": rows, "cols": cols, **flags}
    answers: Iterator[Answer] = ask("survey", [word(piece)], flags, Arguments())
    return answers


def sequence(numbers: range, command: str | Iterable[str], **flags: Any) -> Reply:
    """The `terms` of a command for each n, such as "place queen {n} --pieces {n} --count"."""
    words = shlex.split(command) if isinstance(command, str) else map(word, command)
    return ask("sequence", [word(numbers), *words], flags, Arguments())


def check(claim: Any, **flags: Any) -> Reply:
    """Verifies an answer, the path of a proof, or a tour or a placement as cells or text.

    It gives the checker's report, whose `shown` says what is now known. A false claim raises
    `RejectedError`.
    """
    if not isinstance(claim, Answer | str | os.PathLike):
        claim = plain(claim)
        # A numbered board or a drawing has more than a cell's numbers in a row.
        if isinstance(claim, list) and all(isinstance(x, list) and len(x) == 2 for x in claim):
            claim = cells(claim)
    return _on_files("check", [claim], flags)


def decode(formula: str | os.PathLike[str], output: str | os.PathLike[str], **flags: Any) -> Reply:
    """Reads an outside solver's output on an export. Each is a path or the text itself."""
    return _on_files("decode", [formula, output], flags)


def merge(shards: Iterable[Answer | str | os.PathLike[str]], **flags: Any) -> Reply:
    """Joins the answers of a run's shards."""
    return _on_files("merge", shards, flags)

"""A puzzle stated in Python. The library's builder writes it as a puzzle file."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from . import _native
from ._arguments import Arguments, Shape, board_text, cells, plain
from ._native import Expr
from ._running import ask
from .answer import Answer, Reply
from .arrays import Array, Operand, Operands, flat
from .board import Board
from .errors import InputError


def _array(shape: int | Sequence[int], variable: Callable[[], Expr]) -> Array:
    length, *rest = flat([shape])
    if length < 0:
        raise InputError("an array cannot have a negative length")
    return Array(_array(rest, variable) if rest else variable() for _ in range(length))


class Model:
    """Variables with finite domains, constraints on them, and perhaps a goal.

    >>> model = Model()
    >>> x = model.integer(1, 9)
    >>> model.require(x * x == 49)
    >>> model.solve()[x]
    7
    """

    def __init__(self) -> None:
        self._builder = _native.Builder()

    def integer(self, least: int, most: int) -> Expr:
        """A whole number from `least` to `most`, both included."""
        return self._builder.integer(least, most)

    def one_of(self, values: Iterable[int]) -> Expr:
        """A whole number that is one of the values."""
        return self._builder.one_of(list(values))

    def truth(self) -> Expr:
        """A variable that is true or false, and counts as 1 or 0."""
        return self._builder.truth()

    def integers(self, shape: int | Sequence[int], least: int, most: int) -> Array:
        """An array of whole numbers, of a length or of a shape such as `(9, 9)`."""
        return _array(shape, lambda: self.integer(least, most))

    def truths(self, shape: int | Sequence[int]) -> Array:
        """An array of truths, of a length or of a shape such as `(9, 9)`."""
        return _array(shape, self.truth)

    def board(
        self, shape: Shape, *, omit: Any = None, wrap: str | None = None, blocking: bool = True
    ) -> Board:
        """Gives the model its one board, and with it attacks, symmetries and a picture.

        `omit` has its holes. `wrap` is "files", "ranks" or "both". Without `blocking`, riders
        attack through pieces.
        """
        if isinstance(shape, os.PathLike):
            with open(shape, encoding="utf-8") as drawing:
                shape = drawing.read()
        keys = {"board": board_text(shape), "omit": omit is not None and cells(omit), "wrap": wrap}
        lines = (f"{key} = {json.dumps(text)}" for key, text in keys.items() if text)
        return Board(self._builder, self._builder.board("\n".join(lines), blocking))

    def automaton(
        self,
        items: Iterable[Operand],
        start: int,
        transitions: Iterable[Iterable[int]],
        accepting: Iterable[int],
    ) -> Expr:
        """The truth that a deterministic automaton accepts the items.

        A transition is `(state, value, next state)`. A word that lacks one is not accepted.
        """
        return self._builder.automaton(list(items), start, plain(transitions), list(accepting))

    def require(self, *truths: Operands) -> None:
        """Every solution must make these hold. They may come in lists, arrays or generators."""
        self._builder.require(flat(truths))

    def maximise(self, goal: Operand) -> None:
        """Asks for the greatest value of `goal`, in place of any earlier goal."""
        self._builder.maximise(goal)

    def minimise(self, goal: Operand) -> None:
        """Asks for the least value of `goal`, in place of any earlier goal."""
        self._builder.minimise(goal)

    maximize, minimize = maximise, minimise

    def puzzle(self) -> str:
        """The model as a puzzle file. An error of `solve` gives a line of this text."""
        return self._builder.puzzle()

    def solve(self, **flags: Any) -> Reply:
        """A solution, or the best. It takes the keywords of `boardsat.solve`."""
        # The board's cells and lines are written into the rules already.
        for name in ("board", "omit", "wrap", "graph"):
            if flags.get(name) is not None:
                raise InputError(f"a model takes no `{name}` here: call model.board(...)")
        arguments = Arguments()
        path = arguments.write("model", self.puzzle())
        return ask("solve", [path], flags, arguments, self._builder.id)

    def solutions(self, **flags: Any) -> Iterator[Answer]:
        """Each solution in turn, lazily. With a goal, each of the best."""
        return iter(self.solve(all=flags.get("limit") is None, **flags))

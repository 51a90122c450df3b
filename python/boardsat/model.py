"""A puzzle stated in Python. The library's builder writes it as a puzzle file."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from . import _native
from ._arguments import Arguments, plain
from ._native import Expr
from ._running import ask
from .answer import Answer
from .errors import InputError

Operand: TypeAlias = Expr | int
Operands: TypeAlias = Operand | Iterable["Operands"]


def _flat(items: Iterable[Any]) -> list[Any]:
    flat = []
    for item in items:
        if hasattr(item, "__iter__") and not isinstance(item, str):
            flat += _flat(item)
        else:
            flat.append(item)
    return flat


def _array(shape: int | Sequence[int], variable: Callable[[], Expr]) -> Any:
    length, *rest = _flat([shape])
    return [_array(rest, variable) if rest else variable() for _ in range(length)]


def all_of(*truths: Operands) -> Expr:
    """Every one of the truths holds."""
    return _native.combine("all", _flat(truths))


def any_of(*truths: Operands) -> Expr:
    """At least one of the truths holds."""
    return _native.combine("any", _flat(truths))


def minimum(*items: Operands) -> Expr:
    """The least item."""
    return _native.combine("min", _flat(items))


def maximum(*items: Operands) -> Expr:
    """The greatest item."""
    return _native.combine("max", _flat(items))


def all_different(*items: Operands) -> Expr:
    """No two items are equal."""
    return _native.combine("all_different", _flat(items))


def circuit(successors: Iterable[Operand]) -> Expr:
    """Going from each place `i` to `successors[i]` makes one cycle through all the places."""
    return _native.combine("circuit", list(successors))


def element(items: Iterable[Operand], index: Operand) -> Expr:
    """The item at `index`, from 0. Outside the list it has no value."""
    return _native.element(list(items), index)


def table(items: Iterable[Operand], rows: Iterable[Iterable[int]]) -> Expr:
    """The items, in order, are one of the rows."""
    return _native.table(list(items), plain(rows))


def connected(
    vertices: Mapping[Any, Operand] | Iterable[Operand], edges: Iterable[Sequence[Any]]
) -> Expr:
    """The vertices whose truths hold are joined through each other.

    `vertices` is a list of truths, or a dictionary of them. An edge is `(a, b)`, by places or keys,
    or `(a, b, truth)` if it is there only where the truth holds.
    """
    truths = vertices if isinstance(vertices, Mapping) else dict(enumerate(vertices))
    places = {key: place for place, key in enumerate(truths)}
    try:
        links = [(places[a], places[b], all_of(truth)) for a, b, *truth in edges]
    except KeyError as missing:
        raise InputError(f"an edge ends at {missing}, which is no vertex") from None
    return _native.connected(list(truths.values()), links)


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

    def integers(self, shape: int | Sequence[int], least: int, most: int) -> Any:
        """A list of whole numbers, or nested lists for a shape such as `(9, 9)`."""
        return _array(shape, lambda: self.integer(least, most))

    def truths(self, shape: int | Sequence[int]) -> Any:
        """A list of truths, or nested lists for a shape such as `(9, 9)`."""
        return _array(shape, self.truth)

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
        self._builder.require(_flat(truths))

    def maximise(self, goal: Operand) -> None:
        """Asks for the greatest value of `goal`, in place of any earlier goal."""
        self._builder.maximise(goal)

    def minimise(self, goal: Operand) -> None:
        """Asks for the least value of `goal`, in place of any earlier goal."""
        self._builder.minimise(goal)

    def puzzle(self) -> str:
        """The model as a puzzle file. An error of `solve` gives a line of this text."""
        return self._builder.puzzle()

    def solve(self, **flags: Any) -> Any:
        """A solution, or the best. It takes the keywords of `boardsat.solve`."""
        arguments = Arguments()
        path = arguments.write("model.toml", self.puzzle())
        return ask("solve", [path], flags, arguments, self._builder)

    def solutions(self, **flags: Any) -> Iterator[Answer]:
        """Each solution in turn, lazily. With a goal, each of the best."""
        answers: Iterator[Answer] = self.solve(all=flags.get("limit") is None, **flags)
        return answers

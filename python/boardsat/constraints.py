"""Functions of many expressions. Each constraint is a truth, so it may be negated or implied."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from . import _native
from ._arguments import plain
from ._native import Expr
from .arrays import Grid, Operand, Operands, flat
from .errors import InputError


def all_of(*truths: Operands) -> Expr:
    """Every one of the truths holds."""
    return _native.combine("all", flat(truths))


def any_of(*truths: Operands) -> Expr:
    """At least one of the truths holds."""
    return _native.combine("any", flat(truths))


def minimum(*items: Operands) -> Expr:
    """The least item."""
    return _native.combine("min", flat(items))


def maximum(*items: Operands) -> Expr:
    """The greatest item."""
    return _native.combine("max", flat(items))


def all_different(*items: Operands) -> Expr:
    """No two items are equal."""
    return _native.combine("all_different", flat(items))


def element(items: Iterable[Operand], index: Operand) -> Expr:
    """The item at `index`, from 0. Outside the list it has no value."""
    return _native.element(_listed(items), index)


def table(items: Iterable[Operand], rows: Iterable[Iterable[int]]) -> Expr:
    """The items, in order, are one of the rows."""
    return _native.table(_listed(items), plain(rows))


def inverse(forward: Iterable[Operand], backward: Iterable[Operand]) -> Expr:
    """The lists are permutations of their places, and each undoes the other."""
    return _native.inverse(_listed(forward), _listed(backward))


def circuit(successors: Iterable[Operand] | Iterable[tuple[Any, Any, Operand]]) -> Expr:
    """Going from each place `i` to `successors[i]` makes one cycle through all the places.

    It also takes arcs `(a, b, truth)`. Those that hold make one cycle through all the vertices,
    less each vertex `a` whose arc `(a, a, truth)` holds.
    """
    items = _listed(successors)
    if not any(isinstance(item, Sequence) for item in items):
        return _native.combine("circuit", items)
    places: dict[Any, int] = {}

    def place(vertex: Any) -> int:
        return places.setdefault(vertex, len(places))

    return _native.circuit_of_arcs([(place(a), place(b), truth) for a, b, truth in items])


def connected(
    vertices: Mapping[Any, Operand] | Iterable[Operand], edges: Iterable[Sequence[Any]]
) -> Expr:
    """The vertices whose truths hold are joined through each other.

    `vertices` is a list of truths, a dictionary of them or a grid. An edge is `(a, b)`, by places,
    keys or cells; or `(a, b, truth)` if it is there only where the truth holds.
    """
    truths = dict(vertices.items() if isinstance(vertices, Mapping | Grid) else enumerate(vertices))
    places = {key: place for place, key in enumerate(truths)}
    try:
        links = [(places[a], places[b], all_of(truth)) for a, b, *truth in edges]
    except KeyError as missing:
        raise InputError(f"an edge ends at {missing}, which is no vertex") from None
    return _native.connected(list(truths.values()), links)


def no_overlap(starts: Iterable[Operand], lengths: Iterable[Operand]) -> Expr:
    """Of any two tasks, one ends no later than the other starts."""
    return _native.no_overlap(_tasks(starts, lengths))


def cumulative(
    starts: Iterable[Operand],
    lengths: Iterable[Operand],
    demands: Iterable[Operand],
    capacity: Operand,
) -> Expr:
    """The tasks under way never demand more than `capacity` together, and no demand is negative."""
    return _native.cumulative(_tasks(starts, lengths, demands), capacity)


def _listed(items: Iterable[Any]) -> list[Any]:
    if isinstance(items, Mapping):
        raise InputError("the order matters here, so give a list and not a dictionary")
    return list(items)


def _tasks(*columns: Iterable[Operand]) -> list[tuple[Operand, ...]]:
    lists = [_listed(column) for column in columns]
    if len({len(each) for each in lists}) > 1:
        raise InputError("the lists must have one item for each task")
    return list(zip(*lists, strict=True))

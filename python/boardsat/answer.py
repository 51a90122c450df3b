"""Answers: the program's JSON, read as attributes."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from . import _native
from .arrays import Grid, Pieces, flat
from .errors import InputError


def number(text: str) -> int | Fraction:
    """A whole number or a fraction. `int` alone refuses more than 4300 digits."""
    numerator, *denominator = (int(Decimal(part)) for part in text.split("/"))
    return Fraction(numerator, *denominator) if denominator else numerator


def _cells(cells: Any) -> Any:
    return [tuple(cell) if isinstance(cell, list) else cell for cell in cells]


def _numbers(pairs: dict[str, str]) -> dict[int | Fraction, int | Fraction]:
    return dict(sorted((number(key), number(value)) for key, value in pairs.items()))


_READERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(["count", "distinct", "ways", "value", "value_bound"], number),
    **dict.fromkeys(["cells", "queens", "safe", "kings"], _cells),
    **dict.fromkeys(["spectrum", "terms"], _numbers),
}
# These read as None where an answer lacks them. Any other missing name is taken for a slip.
_OPTIONAL = {
    *_READERS,
    *("vertices", "pieces", "grid", "values", "report", "size", "moves", "bound", "optimal"),
    *("reason", "progress", "recurrence", "error", "forced", "group", "score"),
}
_SUMMARY = ("answer", "count", "distinct", "ways", "size", "value", "score", "optimal", "checked")


class Answer:
    """The fields of the program's JSON, as attributes. `answer` is "yes", "no" or "unknown".

    Counts are `int`, values are `int` or `Fraction`, and cells are `(row, col)` from 0. Printed, it
    is the program's text. In a notebook it draws itself.
    """

    # For type checkers and editors. The values come from the JSON.
    answer: str
    checked: bool
    cells: list[tuple[int, ...]] | Any
    grid: list[list[str]] | Any
    count: int | Any
    distinct: int | Any
    size: int | Any
    value: int | Fraction | Any
    optimal: bool | None
    seconds: float

    def __init__(
        self, text: str, model: int | None = None, nodes: Mapping[str, Any] | None = None
    ) -> None:
        """`text` is one JSON object, as the program prints it.

        `model` is its builder's id, and `nodes` has the caller's own object for each vertex.
        """
        self._text = text
        self._fields: dict[str, Any] = json.loads(text)
        self._model = model
        if nodes and isinstance(self._fields.get("vertices"), list):
            self.vertices = [nodes[str(name)] for name in self._fields["vertices"]]

    @staticmethod
    def _of(fields: dict[str, Any]) -> Answer:
        return Answer(json.dumps(fields))

    def _scored(self, score: Any, is_best: bool) -> Answer:
        """The checker knows nothing of a Python function, so the JSON makes no claim about it."""
        vars(self).update(score=score, optimal=is_best)
        return self

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and name in self._fields:
            value = self._fields[name]
            return _READERS[name](value) if name in _READERS and value is not None else value
        if name in _OPTIONAL:
            return None
        raise AttributeError(f"this answer has no field {name!r}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields]

    def __getitem__(self, asked: Any) -> Any:
        """The value of a model's expression; or of each in nested lists, arrays and dictionaries.

        A grid gives a dictionary by cell, and an army the list of its cells.
        """
        asked = _settled(asked)
        expressions = flat([asked])
        if isinstance(asked, int) or not all(
            isinstance(x, _native.Expr | int) for x in expressions
        ):
            raise TypeError("index an answer by a model's expressions, or read an attribute")
        if self._model is None:
            raise InputError("this answer holds no solution of a model")
        if self.values is None and "cells" not in self._fields:
            raise InputError(f"this answer is {self.answer!r}, and holds no solution")
        return _shaped(asked, iter(self._values(expressions, self._model)))

    def _values(self, expressions: list[Any], model: int) -> list[int]:
        """Variables are looked up, and the library works out the rest."""

        def look_up(expression: _native.Expr | int) -> Any:
            if isinstance(expression, int):
                return expression
            name, index = expression._locate(model) or ("", 0)
            stored = self._fields.get("values", {}).get(name, [])
            return stored[index] if index < len(stored) else None

        found = list(map(look_up, expressions))
        places = [place for place, value in enumerate(found) if value is None]
        rest = [expressions[place] for place in places]
        values = _native.values(rest, self._text, model) if rest else []
        for place, expression, value in zip(places, rest, values, strict=True):
            if value is None:
                raise InputError("this has no value in the solution, or was made after it")
            found[place] = bool(value) if expression.is_truth else value
        return found

    def __iter__(self) -> Iterator[Answer]:
        raise TypeError("this is one answer: ask with all=True or limit=N to go through solutions")

    def __bool__(self) -> bool:
        raise TypeError('an answer may be yes, no or unknown: write answer.answer == "yes"')

    def __eq__(self, other: object) -> bool:
        return self._fields == other._fields if isinstance(other, Answer) else NotImplemented

    def __repr__(self) -> str:
        fields = self._fields | vars(self)
        shown = (f"{name}={fields[name]}" for name in _SUMMARY if name in fields)
        return f"<Answer {' '.join(shown)}>"

    def __str__(self) -> str:
        try:
            text = _native.text(self._text).rstrip("\n")
        except InputError:
            return str(self._fields.get("text") or self._fields.get("shown") or repr(self))
        if "score" in vars(self):
            text += f"\nScore: {self.score}, the best{'' if self.optimal else ' so far'}."
        return text

    def to_dict(self) -> Any:
        """The program's JSON, in a copy of its own."""
        return json.loads(self._text)

    def to_json(self) -> str:
        """The program's JSON, which `check` reads."""
        return self._text

    def svg(self) -> str:
        """The picture of the solution, or of the reason that there is none."""
        return _native.picture(self._text)

    def _repr_svg_(self) -> str | None:
        # A puzzle of unknowns alone has nothing on its board to draw.
        if self.count is not None or (self.values is not None and not self.cells):
            return None
        try:
            return self.svg()
        except InputError:
            return None

    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:
        printer.text(str(self))


def _settled(asked: Any) -> Any:
    """The same with lists for its generators, so that it can be gone through twice."""
    if isinstance(asked, Mapping):
        return {key: _settled(each) for key, each in asked.items()}
    if isinstance(asked, Grid | str | bytes) or not hasattr(asked, "__iter__"):
        return asked
    return [_settled(each) for each in asked]


def _shaped(asked: Any, values: Iterator[int]) -> Any:
    """The values, in the shape of what was asked for."""
    if isinstance(asked, Pieces):
        return [cell for cell, _ in asked.items() if next(values)]
    if isinstance(asked, Mapping | Grid):
        return {key: _shaped(each, values) for key, each in asked.items()}
    if isinstance(asked, _native.Expr | int):
        return next(values)
    return [_shaped(each, values) for each in asked]


#: An `Answer`, unless the keywords ask for an iterator of them, or for text.
Reply: TypeAlias = Answer | Any

"""Answers: the program's JSON, read as attributes."""

from __future__ import annotations

import json
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from . import _native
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
    *("reason", "progress", "recurrence", "error"),
}
_SUMMARY = ("answer", "count", "distinct", "ways", "size", "value", "optimal", "checked")


class Answer:
    """The fields of the program's JSON, as attributes. `answer` is "yes", "no" or "unknown".

    Counts are `int`, values are `int` or `Fraction`, and cells are `(row, col)` from 0. Printed, it
    is the program's text. In a notebook it draws itself.
    """

    def __init__(self, text: str, builder: _native.Builder | None = None) -> None:
        """`text` is one JSON object, as the program prints it."""
        self._text = text
        self._fields: dict[str, Any] = json.loads(text)
        self._builder = builder

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and name in self._fields:
            value = self._fields[name]
            return _READERS[name](value) if name in _READERS and value is not None else value
        if name in _OPTIONAL:
            return None
        raise AttributeError(f"this answer has no field {name!r}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields]

    def __getitem__(self, variables: Any) -> Any:
        """The value of a model's variable, or the values of nested lists of them."""
        if not isinstance(variables, _native.Expr):
            if isinstance(variables, str) or not hasattr(variables, "__iter__"):
                raise TypeError("index an answer by a model's variables, or read an attribute")
            return [self[each] for each in variables]
        place = self._builder.locate(variables) if self._builder else None
        if place is None:
            raise InputError("only a variable of the model that gave this answer has a value in it")
        if self.values is None:
            raise InputError(f"this answer is {self.answer!r}, and holds no solution")
        name, index = place
        if index >= len(self.values.get(name, [])):
            raise InputError("the variable was made after this answer")
        return self.values[name][index]

    def __bool__(self) -> bool:
        raise TypeError('an answer may be yes, no or unknown: write answer.answer == "yes"')

    def __eq__(self, other: object) -> bool:
        return self._fields == other._fields if isinstance(other, Answer) else NotImplemented

    def __reduce__(self) -> tuple[type[Answer], tuple[str]]:
        return Answer, (self._text,)

    def __repr__(self) -> str:
        shown = (f"{name}={self._fields[name]}" for name in _SUMMARY if name in self._fields)
        return f"<Answer {' '.join(shown)}>"

    def __str__(self) -> str:
        try:
            return _native.text(self._text).rstrip("\n")
        except InputError:
            return str(self._fields.get("text") or self._fields.get("shown") or repr(self))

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
        if self.count is not None or self._builder is not None:
            return None
        try:
            return self.svg()
        except InputError:
            return None

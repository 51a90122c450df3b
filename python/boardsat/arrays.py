"""Arrays of expressions. They index and compute as NumPy's do, and need no NumPy."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NoReturn, TypeAlias

from . import _native
from ._native import Expr
from .errors import InputError

Operand: TypeAlias = Expr | int
Operands: TypeAlias = Operand | Iterable["Operands"] | Mapping[Any, "Operands"]


def _is_list(item: Any) -> bool:
    return hasattr(item, "__iter__") and not isinstance(item, str | bytes)


def flat(items: Iterable[Any]) -> list[Any]:
    """The items of nested lists, arrays and generators, and the values of dictionaries."""
    found = []
    for item in items:
        if type(item) is Expr or not _is_list(item):
            found.append(item)
        else:
            found += flat(item.values() if isinstance(item, Mapping) else item)
    return found


def _by_item(operation: Callable[[Any, Any], Any]) -> Callable[[Array, Any], Array]:
    def method(self: Array, other: Any) -> Array:
        others = list(other) if _is_list(other) else [other] * len(self)
        if len(others) != len(self):
            raise InputError(
                f"arrays compute item by item, and these have {len(self)} and {len(others)} items:"
                " to join two, write [*a, *b]"
            )
        return self._like(map(operation, self, others))

    return method


def _swapped(operation: Callable[[Any, Any], Any]) -> Callable[[Array, Any], Array]:
    return _by_item(lambda own, other: operation(other, own))


class Array:
    """Expressions, or arrays of them. Operators work item by item.

    `a[i][j]` is `a[i, j]`, `a[:, j]` is a column, and an index may be an expression.
    """

    # NumPy's arrays and numbers then leave their operators to this class.
    __array_ufunc__ = None

    def __init__(self, items: Iterable[Any]) -> None:
        self._items: list[Any] = [
            Array(item) if _is_list(item) and not isinstance(item, Array) else item
            for item in items
        ]

    def _like(self, items: Iterable[Any]) -> Array:
        return Array(items)

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, tuple):
            first, *rest = index
            if rest and isinstance(first, slice):
                return Array(item[tuple(rest)] for item in self._items[first])
            return self[first][tuple(rest)] if rest else self[first]
        if isinstance(index, Expr):
            if self._items and isinstance(self._items[0], Array):
                return Array(column[index] for column in self.T)
            return _native.element(self._items, index)
        return Array(self._items[index]) if isinstance(index, slice) else self._items[index]

    @property
    def T(self) -> Array:
        """The columns of a table."""
        return Array(zip(*self._items, strict=True))

    @property
    def flat(self) -> Array:
        """All the expressions, row by row."""
        return Array(flat(self._items))

    def sum(self, axis: int | None = None, out: None = None) -> Any:
        """The total of all the expressions; or an array of the totals along an `axis`.

        `out` is there because `numpy.sum` passes it.
        """
        if axis is None:
            return _native.combine("sum", flat(self._items))
        if axis < 0:
            raise InputError("an axis counts from 0")
        return sum(self) if axis == 0 else Array(row.sum(axis - 1) for row in self)

    def __matmul__(self, weights: Iterable[Any]) -> Any:
        if any(map(_is_list, [*self, *(weights := list(weights))])):
            raise InputError("`@` is for two flat arrays: take a table row by row")
        return (self * weights).sum()

    __rmatmul__ = __matmul__

    def __bool__(self) -> NoReturn:
        raise TypeError("an array has no truth value: write boardsat.all_of(a) or any_of(a)")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._items})"

    def __neg__(self) -> Array:
        return self._like(map(operator.neg, self))

    def __abs__(self) -> Array:
        return self._like(map(abs, self))

    def __invert__(self) -> Array:
        return self._like(map(operator.invert, self))

    __add__, __radd__ = _by_item(operator.add), _swapped(operator.add)
    __sub__, __rsub__ = _by_item(operator.sub), _swapped(operator.sub)
    __mul__, __rmul__ = _by_item(operator.mul), _swapped(operator.mul)
    __floordiv__, __rfloordiv__ = _by_item(operator.floordiv), _swapped(operator.floordiv)
    __mod__, __rmod__ = _by_item(operator.mod), _swapped(operator.mod)
    __pow__, __rpow__ = _by_item(operator.pow), _swapped(operator.pow)
    __and__, __rand__ = _by_item(operator.and_), _swapped(operator.and_)
    __or__, __ror__ = _by_item(operator.or_), _swapped(operator.or_)
    __xor__, __rxor__ = _by_item(operator.xor), _swapped(operator.xor)
    __lt__, __le__ = _by_item(operator.lt), _by_item(operator.le)
    __gt__, __ge__ = _by_item(operator.gt), _by_item(operator.ge)
    __eq__, __ne__ = _by_item(operator.eq), _by_item(operator.ne)  # type: ignore[assignment]


Cell: TypeAlias = tuple[int, ...]


class Grid(Array):
    """An expression for each cell of a board, in the order of its `cells`.

    `grid[row, col]` is one of them, and `grid[cells]` is an array of those.
    """

    def __init__(self, cells: Iterable[Cell], items: Iterable[Any]) -> None:
        self._items = list(items)
        self._by_cell = dict(zip(cells, self._items, strict=True))

    def _like(self, items: Iterable[Any]) -> Array:
        return Grid(self._by_cell, items)

    def __getitem__(self, cells: Any) -> Any:
        if not _is_list(cells):
            raise InputError("a grid takes a cell, as in grid[row, col], or a list of cells")
        items = tuple(cells)
        if not items or _is_list(items[0]):
            return Array(self[each] for each in items)
        if items not in self._by_cell:
            raise InputError(f"{items} is not a cell of the board")
        return self._by_cell[items]

    def items(self) -> Iterable[tuple[Cell, Any]]:
        """Each cell with its expression."""
        return self._by_cell.items()


class Pieces(Grid):
    """An army: for each cell, the truth that one of its pieces stands there."""

    def __init__(self, cells: Iterable[Cell], truths: Iterable[Any], army: _native.Pieces) -> None:
        super().__init__(cells, truths)
        self._army = army

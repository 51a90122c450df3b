"""A model's board: what stands on it, what that attacks, and its lines and moves."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from . import _native
from ._arguments import Piece, plain, word
from ._native import Expr
from .arrays import Cell, Grid, Pieces
from .errors import InputError


def _quoted(piece: Piece) -> str:
    return repr(word(piece))


class Board:
    """What `Model.board` gives. A cell is `(row, col)` from 0, and `(0, 0)` is a1, bottom left."""

    #: The cells, rank by rank from a1.
    cells: list[Cell]

    def __init__(self, builder: _native.Builder, cells: list[list[int]]) -> None:
        self._builder = builder
        self.cells = [tuple(cell) for cell in cells]
        self._on_board = set(self.cells)

    def pieces(self, piece: Piece, *, count: int | None = None, name: str | None = None) -> Pieces:
        """Adds an army, of `count` pieces or of any number. No two pieces share a cell.

        Two armies of one piece need a `name` each.
        """
        if count is not None and count < 0:
            raise InputError("`count` cannot be negative")
        army = self._builder.pieces(word(piece), name, count)
        return Pieces(self.cells, (self._builder.holds(army, at) for at in self.cells), army)

    def numbers(self, least: int, most: int) -> Grid:
        """Writes a number in every cell, in place of pieces. The grid and the picture show them."""
        return Grid(self.cells, self._builder.numbers(least, most))

    def integers(self, least: int, most: int) -> Grid:
        """A further whole number for each cell. These turn with the board."""
        return Grid(self.cells, self._builder.cell_variables((least, most)))

    def truths(self) -> Grid:
        """A further truth for each cell. These turn with the board."""
        return Grid(self.cells, self._builder.cell_variables(None))

    def _cell(self, cell: Sequence[int]) -> Cell:
        own = tuple(plain(cell))
        if own not in self._on_board:
            raise InputError(f"{cell!r} is not a cell of the board: write (row, col) from 0")
        return own

    def _about(
        self, ask: Callable[[Cell, Any], Expr], cell: Sequence[int], by: Pieces | None
    ) -> Expr:
        if by is not None and not isinstance(by, Pieces):
            raise InputError("`by` takes what board.pieces(...) gave")
        return ask(self._cell(cell), None if by is None else by._army)

    def occupied(self, cell: Sequence[int]) -> Expr:
        """Any piece stands on the cell."""
        return self._builder.occupied(self._cell(cell))

    def attacks(self, cell: Sequence[int], target: Sequence[int]) -> Expr:
        """A piece stands on `cell`, and attacks `target`."""
        return self._builder.attacks(self._cell(cell), self._cell(target))

    def attacked(self, cell: Sequence[int], by: Pieces | None = None) -> Expr:
        """Some piece attacks the cell; or some piece of the army `by`."""
        return self._about(self._builder.attacked, cell, by)

    def attackers(self, cell: Sequence[int], by: Pieces | None = None) -> Expr:
        """The number of pieces that attack the cell; or of those of the army `by`."""
        return self._about(self._builder.attackers, cell, by)

    def lists(self, expression: str) -> list[list[Cell]]:
        """The lists of cells that the puzzle language calls so, such as "blocks(3)"."""
        return [[tuple(cell) for cell in each] for each in self._builder.cell_lists(expression)]

    @property
    def ranks(self) -> list[list[Cell]]:
        """The rows, from the bottom up."""
        return self.lists("ranks")

    @property
    def files(self) -> list[list[Cell]]:
        """The columns, from the left."""
        return self.lists("files")

    def lines(self, piece: Piece) -> list[list[Cell]]:
        """The lines along a piece's steps. The bishop's are the diagonals."""
        return self.lists(f"lines({_quoted(piece)})")

    def edges(self, piece: Piece = "wazir") -> list[list[Cell]]:
        """Each pair of cells a move apart, once. The wazir's moves join neighbours."""
        return self.lists(f"edges({_quoted(piece)})")

    def moves(self, piece: Piece, cell: Sequence[int]) -> list[Cell]:
        """Where a piece can go from the cell, on the empty board."""
        return self.lists(f"[moves({_quoted(piece)}, cell{self._cell(cell)})]")[0]

    def neighbours(self, cell: Sequence[int]) -> list[Cell]:
        """The cells that share an edge with it."""
        return self.moves("wazir", cell)

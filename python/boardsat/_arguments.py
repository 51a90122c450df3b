"""Python's values as the program's arguments. What it reads from a file goes to a temporary one."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any, TypeAlias

from .answer import Answer
from .errors import InputError

if TYPE_CHECKING:
    from tempfile import TemporaryDirectory

Piece: TypeAlias = str | Sequence[int]
Shape: TypeAlias = int | str | os.PathLike[str] | Iterable[Any]

_FLAGS = {"start": "from", "end": "to"}
_KEYWORDS = {flag: keyword for keyword, flag in _FLAGS.items()}
_CELLS = {"omit", "fixed"}
_MOVES = {"use", "avoid"}


def reworded(message: str) -> str:
    """A message of the program or the library, with each flag written as its keyword."""

    def keyword(found: re.Match[str]) -> str:
        flag = found["flag"] or found["setting"]
        return f"`{_KEYWORDS.get(flag, flag).replace('-', '_')}`" if flag else found[0]

    # A whole command in backquotes stays as it is.
    flag = r"(?P<quote>')?(?<![\w-])--(?P<flag>[a-z][a-z-]*)(?(quote)(?: <[^']*>)?')"
    return re.sub(rf"the setting `(?P<setting>\w+)`|`[^`]*`|{flag}", keyword, message)


def is_given(keywords: Mapping[str, Any], name: str) -> bool:
    return keywords.get(name) is not None and keywords[name] is not False


def plain(value: Any) -> Any:
    """Arrays and other collections as nested lists, and NumPy's numbers as Python's."""
    # A pandas table would give its headings.
    if hasattr(value, "to_numpy"):
        value = value.to_numpy()
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [plain(each) for each in value]
    return value


def word(value: Any) -> str:
    """A number, a name or a path; a range as `first..last`; a list with commas."""
    if isinstance(value, range) and value.step == 1:
        return f"{value.start}..{value.stop - 1}"
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    value = plain(value)
    if isinstance(value, list):
        return ",".join(map(word, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _cell(cell: Any) -> str:
    """A cell by its name, which no reader can take to count from 1."""
    if not isinstance(cell, list):
        return str(cell)
    if len(cell) not in (2, 3) or not all(isinstance(at, int) and at >= 0 for at in cell):
        raise InputError(f"{cell} is no cell: write (row, col) from 0, or a name like 'a1'")
    row, col, *layer = cell
    letters = ""
    while col >= 0:
        letters, col = chr(ord("a") + col % 26) + letters, col // 26 - 1
    return f"{letters}{row + 1}" + "".join(f"L{at + 1}" for at in layer)


def cells(value: Any) -> str:
    """Cells, or the columns of queens, as one argument."""
    if isinstance(value, str | os.PathLike):
        return word(value)
    return " ".join(map(_cell, plain(value)))


def _entry(value: Any) -> Any:
    if isinstance(value, list):
        return [_entry(each) for each in value]
    # NumPy and pandas write a blank as NaN, which alone differs from itself.
    if value is None or value != value:
        return "."
    return int(value) if isinstance(value, bool) else value


def board_text(board: Shape) -> str:
    """A size or a path; or a drawing, which has line breaks."""
    if isinstance(board, str | os.PathLike | Integral):
        return word(board)
    rows = plain(board)
    if not isinstance(rows, list) or not any(isinstance(row, list) for row in rows):
        return word(rows).replace(",", "x")
    if not all(isinstance(row, list) and all(cell in (0, 1) for cell in row) for row in rows):
        raise InputError("a board's table has rows of truths: true for a cell, false for a hole")
    return "".join("".join("#" if cell else "." for cell in row) + "\n" for row in rows)


class Arguments:
    """Writes one command's arguments, and keeps their temporary files until `close`."""

    def __init__(self) -> None:
        self._folder: TemporaryDirectory[str] | None = None
        self._files = 0
        #: The nodes of a NetworkX graph, by the names that the program knows them by.
        self.nodes: dict[str, Any] = {}

    def close(self) -> None:
        if self._folder is not None:
            self._folder.cleanup()

    def reworded(self, message: str) -> str:
        """`reworded`, and without the paths of temporary files, which the caller never saw."""
        if self._folder is not None:
            folder = re.escape(os.path.basename(self._folder.name))
            message = re.sub(rf'"[^"]*{folder}[/\\]+\d+-([^".]*)[^"]*"', r"the \1", message)
        return reworded(message)

    def write(self, name: str, text: str) -> str:
        """The path of a new file that holds the text."""
        if self._folder is None:
            # It is slow to import, and most questions need no file.
            from tempfile import TemporaryDirectory

            self._folder = TemporaryDirectory(prefix="boardsat-")
        self._files += 1
        path = os.path.join(self._folder.name, f"{self._files}-{name}")
        with open(path, "w", encoding="utf-8") as file:
            file.write(text)
        return path

    def file(self, value: Any, name: str) -> str:
        """A path as it is. Text, an answer or a table is written to a file."""
        if isinstance(value, Answer):
            return self.write(name, value.to_json())
        if not isinstance(value, str | os.PathLike):
            table = _entry(plain(value))
            return self.write(name, json.dumps(table, ensure_ascii=False, default=str))
        text = word(value)
        has_ending = re.fullmatch(r"[^=,\n]*\.[a-z][a-z0-9]{1,6}", text)
        is_path = isinstance(value, os.PathLike) or has_ending or os.path.exists(text)
        return text if is_path else self.write(name, text)

    def board(self, board: Shape) -> str:
        text = board_text(board)
        return self.write("board.txt", text) if "\n" in text else text

    def graph(self, graph: Any) -> str:
        if hasattr(graph, "is_directed"):
            if graph.is_directed():
                raise InputError("the graph is directed: give graph.to_undirected()")
            self.nodes = {str(node): node for node in graph.nodes}
            if len(self.nodes) < len(graph.nodes):
                raise InputError("two vertices have the same name as text: rename one")
            edges = [[str(a), str(b)] for a, b in graph.edges()]
            graph = {"nodes": list(self.nodes), "edges": edges}
        return self.file(graph, "graph")

    def flags(self, keywords: Mapping[str, Any]) -> list[str]:
        """`None` and `False` leave a flag out."""
        words = []
        # The graph comes first, since other keywords may name its nodes.
        for keyword, value in sorted(keywords.items(), key=lambda item: item[0] != "graph"):
            flag = "--" + _FLAGS.get(keyword, keyword).replace("_", "-")
            if getattr(value, "shape", None) == ():
                value = value.item()
            if value is True:
                words.append(flag)
            elif value is not None and value is not False:
                words += [f"{flag}={each}" for each in self._values(keyword, value)]
        return words

    def _values(self, keyword: str, value: Any) -> list[str]:
        """One for each time that the flag is to be given."""
        if keyword in ("set", "data"):
            if not isinstance(value, Mapping):
                raise InputError(f"`{keyword}` takes a dictionary by name")
            if keyword == "set":
                return [f"{name}={word(each)}" for name, each in value.items()]
            return [f"{name}={self.file(each, 'table')}" for name, each in value.items()]
        if self.nodes and not isinstance(value, str | os.PathLike):
            if keyword in _MOVES:
                return ["-".join(map(str, move)) for move in value]
            if keyword in _CELLS:
                return [str(node) for node in value]
            if keyword in _FLAGS:
                return [str(value)]
        if keyword in _MOVES and not isinstance(value, str | os.PathLike):
            moves = (move if isinstance(move, list) else [move] for move in plain(value))
            return ["-".join(map(_cell, move)) for move in moves]
        if keyword in _CELLS:
            return [text for text in [cells(value)] if text]
        if keyword in _FLAGS:
            return [_cell(plain(value))]
        if keyword == "board":
            return [self.board(value)]
        if keyword == "graph":
            return [self.graph(value)]
        return [self.file(value, keyword) if keyword == "clues" else word(value)]

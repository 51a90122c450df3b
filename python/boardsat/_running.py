"""Runs a command on its own thread, and turns its events into answers, exceptions and progress.

The calling thread only waits, without the GIL. It wakes often, so that Python can handle Ctrl-C.
"""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Callable, Generator, Mapping
from contextlib import closing, suppress
from typing import Any

from . import _native
from ._arguments import Arguments, is_given, reworded
from ._selection import Solutions, select
from .answer import Answer
from .errors import Error, InputError, Interrupted, LimitError, RejectedError

_WAKE_MILLISECONDS = 50
# The seconds that a search gets to come back with its best, after Ctrl-C.
_GRACE = 0.9
# With any of these, the program prints text and no JSON.
_TEXT_KEYWORDS = {"dimacs", "opb", "wcnf", "lp", "show", "fen"}

Listener = Callable[[dict[str, Any]], object]


class _ProgressLine:
    """Shows the news of a long run on standard error, in one line that it rewrites."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._due = self._started + 0.5
        self._news: dict[str, Any] = {}
        self._width = 0

    def __call__(self, news: dict[str, Any]) -> None:
        self._news = news

    def refresh(self) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + 0.2
        template = "best {best}, bound {bound}" if "best" in self._news else "{label}: {done}"
        template += " of {total}" if self._news.get("total") else ""
        news = template.format_map(self._news) if self._news else "searching"
        self.show(f"{time.monotonic() - self._started:.0f} s: {news}")

    def show(self, line: str) -> None:
        if line or self._width:
            print("\r" + line.ljust(self._width), end="\r", file=sys.stderr, flush=True)
        self._width = len(line)


class Call:
    """One command, with the keywords that are not flags already taken out."""

    def __init__(
        self,
        words: list[str],
        arguments: Arguments,
        progress: Listener | bool | None,
        model: int | None,
    ) -> None:
        self._model = model
        self._arguments = arguments
        shows = "ipykernel" in sys.modules if progress is None else progress is True
        self._line = _ProgressLine()
        self._listener = progress if callable(progress) else self._line if shows else None
        self._words = words
        self.status = ""
        self.note = ""

    def outputs(self) -> Generator[str, None, None]:
        """Each piece of standard output. An `Interrupted` carries the last, as an answer."""
        command = _native.Command(self._words, self._listener is not None)
        try:
            while not self.status:
                kind, text = command.next_event(_WAKE_MILLISECONDS) or ("", "")
                if kind == "output":
                    yield text
                elif kind == "note":
                    self._log(self._arguments.reworded(text))
                elif kind == "progress" and self._listener is not None:
                    self._listener(json.loads(text))
                elif kind == "end":
                    self.status = text
                if self._listener is self._line:
                    self._line.refresh()
        except Error as error:
            raise type(error)(self._arguments.reworded(str(error))) from None
        except KeyboardInterrupt:
            interrupted = Interrupted()
            interrupted.answer = self._last_answer(command)
            raise interrupted from None
        finally:
            # Dropping it stops the search, and a traceback would keep it alive.
            del command
            self._line.show("")
            self._arguments.close()

    def _log(self, note: str) -> None:
        # It is slow to import, and most questions have no note.
        import logging

        self.note = note
        logging.getLogger("boardsat").warning("%s", note)

    def answer(self, line: str) -> Answer:
        return Answer(line, self._model, self._arguments.nodes)

    def _last_answer(self, command: _native.Command) -> Answer | None:
        command.stop()
        deadline, last = time.monotonic() + _GRACE, ""
        with suppress(Error):
            while time.monotonic() < deadline:
                kind, text = command.next_event(_WAKE_MILLISECONDS) or ("", "")
                if kind == "end":
                    break
                last = text if kind == "output" else last
        return self.answer(_lines(last)[-1]) if last.startswith("{") else None


def _lines(text: str) -> list[str]:
    # `splitlines` would also split at marks that JSON leaves as they are.
    return [line for line in text.split("\n") if line]


def _each(call: Call, must_be_whole: bool) -> Solutions:
    with closing(call.outputs()) as outputs:
        for output in outputs:
            for line in _lines(output):
                yield call.answer(line)
    if must_be_whole and call.status != "answered":
        raise LimitError("a limit cut the list short, so there may be more solutions")


def _whole(call: Call) -> Any:
    lines = []
    try:
        for output in call.outputs():
            lines += _lines(output)
    except LimitError:
        # Work that overran its limit was left behind, and an answer was given for it.
        if not lines:
            raise
    if call.status == "rejected":
        reports = [json.loads(line) for line in lines]
        reasons = [each["reason"]["text"] for each in reports if each.get("checked") is False]
        raise RejectedError(reworded("; ".join(reasons)) or call.note)
    found = [call.answer(line) if line[0] == "{" else json.loads(line) for line in lines]
    return found[0] if len(found) == 1 else found


def ask(
    command: str,
    positional: list[str],
    keywords: Mapping[str, Any],
    arguments: Arguments,
    model: int | None = None,
) -> Any:
    """An answer; an iterator, if the keywords ask for a list; or text, if they ask for that."""
    if is_given(keywords, "where") or is_given(keywords, "score"):
        return select(lambda flags: ask(command, positional, flags, arguments, model), keywords)
    flags = dict(keywords)
    progress = flags.pop("progress", None)
    for name in flags.keys() & {"json", "help", "verbose"}:
        raise InputError(f"`{name}` is for the command line alone")
    words = arguments.flags(flags)
    prints_text = any(is_given(flags, name) for name in _TEXT_KEYWORDS) or any(
        word.partition("=")[2] == "-" or word in ("--dot", "--hcp", "--graph6", "--edges")
        for word in words
    )
    words = [command, *words, *([] if prints_text else ["--json"])]
    # The range of a sequence comes before its command.
    first = positional[:1] if command == "sequence" else []
    call = Call([*words, *first, "--", *positional[len(first) :]], arguments, progress, model)

    lists = is_given(flags, "all") or is_given(flags, "limit")
    if prints_text:
        text = "".join(call.outputs())
        if call.status != "answered":
            raise LimitError("a limit was reached, and the text alone would not show that")
        return text
    data = (word.split("=", 2)[2] for word in words if word.startswith("--data="))
    if lists or command == "survey" or any(map(os.path.isdir, data)):
        return _each(call, lists)
    return _whole(call)

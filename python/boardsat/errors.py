"""What a call can raise."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .answer import Answer


class Error(Exception):
    """The base of boardsat's errors."""


class InputError(Error, ValueError):
    """The question, a keyword or a file is malformed, or past a stated limit."""


class RejectedError(Error):
    """The checker refused a claim."""


class LimitError(Error):
    """A limit left no answer to give, or cut a list of solutions short."""


class RunError(Error, RuntimeError):
    """The run broke: a write failed, a solver misbehaved, or boardsat has a defect."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a search. `answer` has the best so far, if the search came back in time."""

    answer: Answer | None = None

"""`where` and `score`: Python functions that filter or rank the solutions that a search lists."""

from __future__ import annotations

import time
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from itertools import islice
from typing import Any, TypeAlias

from ._arguments import is_given
from .answer import Answer
from .errors import InputError, Interrupted, LimitError

Solutions: TypeAlias = Generator[Answer, None, None]

# These are about the question without the function, so they would claim too much.
_REFUSED = (
    *("proof", "lrat", "veripb", "dimacs", "opb", "wcnf", "lp", "svg", "tikz", "fen"),
    *("forced", "shard", "checkpoint", "random"),
)
_METHOD = "a Python function, on each solution in turn"


def _is_optimum(question: Mapping[str, Any]) -> bool:
    has_goal = question.get("goal") or question.get("pieces") in ("most", "fewest")
    has_goal = has_goal or question.get("longest")
    return bool(has_goal) and question.get("reach") is None


def _passing(solutions: Solutions, where: Callable[[Answer], object] | None) -> Solutions:
    with closing(solutions):
        for solution in solutions:
            if _is_optimum(solution.question):
                raise InputError(
                    "this question asks for an optimum, so `where` and `score` would see only the"
                    " best solutions: drop the goal, or give `pieces` or `reach`"
                )
            if where is None or where(solution):
                yield solution


def _first(solutions: Solutions, limit: int) -> Solutions:
    with closing(solutions):
        yield from islice(solutions, limit)


class _Search:
    """One pass over the solutions, which has something to show wherever it is stopped."""

    def __init__(self, score: Callable[[Answer], Any] | None, counts: bool) -> None:
        self._score, self._counts = score, counts
        self._started = time.monotonic()
        self._passed = 0
        self._best: tuple[Answer, Any] | None = None

    def run(self, solutions: Solutions) -> Answer:
        try:
            with closing(solutions):
                for solution in solutions:
                    self._passed += 1
                    if self._score is not None:
                        score = self._score(solution)
                        if self._best is None or score > self._best[1]:
                            self._best = solution, score
                    elif not self._counts:
                        return solution
        except LimitError as limit:
            return self._answer({"kind": "limit", "text": str(limit)})
        except KeyboardInterrupt:
            interrupted = Interrupted()
            interrupted.answer = self._answer({"kind": "interrupted", "text": "it was interrupted"})
            raise interrupted from None
        return self._answer(None)

    def _answer(self, stop: dict[str, str] | None) -> Answer:
        if self._best is not None:
            return self._best[0]._scored(self._best[1], is_best=stop is None)
        fields: dict[str, Any] = {"answer": "unknown" if stop else "yes" if self._passed else "no"}
        if stop:
            fields |= {"reason": stop, "text": f"Unknown: {stop['text']}."}
            fields |= {"progress": {"at_least": str(self._passed)}} if self._counts else {}
        elif self._counts:
            fields |= {"count": str(self._passed), "text": f"Solutions: {self._passed}"}
        else:
            fields["text"] = "No: no solution passes."
        seconds = time.monotonic() - self._started
        return Answer._of({**fields, "checked": False, "method": _METHOD, "seconds": seconds})


def select(list_with: Callable[[dict[str, Any]], Solutions], keywords: Mapping[str, Any]) -> Any:
    """Answers a question that has `where` or `score`. `list_with` asks it with other keywords."""
    flags = dict(keywords)
    where, score = flags.pop("where", None), flags.pop("score", None)
    if not all(each is None or callable(each) for each in (where, score)):
        raise InputError("`where` and `score` each take a function of a solution")
    for name in _REFUSED:
        if is_given(flags, name):
            raise InputError(f"`{name}` would know nothing of `where` or `score`: drop it")
    counts, lists = bool(flags.pop("count", False)), bool(flags.pop("all", False))
    limit = flags.pop("limit", None)
    if counts + lists + (limit is not None) + (score is not None) > 1:
        raise InputError("give only one of `score`, `count`, `all` and `limit`")
    # A count of `distinct` solutions would be taken for that of all.
    if counts and is_given(flags, "distinct"):
        raise InputError("to count classes that pass `where`, give `all` and `distinct`")
    solutions = _passing(list_with({**flags, "all": True, "quiet": True}), where)
    if lists or limit is not None:
        return solutions if lists else _first(solutions, limit)
    return _Search(score, counts).run(solutions)

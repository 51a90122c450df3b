"""Times the installed package beside CP-SAT's Python interface, and prints Markdown tables.

Times are the processor's, as the median of up to five runs. The exit status is 1 if two answers
differ. A loss is only reported.
"""

from __future__ import annotations

import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from models import SIZES
from ortools.sat.python import cp_model
from solvers import by_boardsat, by_cp_sat

import boardsat

LIMIT = 20
CONSTRAINTS = 100_000


def timed(work: Callable[[], object]) -> tuple[float, object]:
    times: list[float] = []
    # A slow run has little noise, and is not worth waiting for again.
    while len(times) < 5 and sum(times) < 2:
        started = time.process_time()
        answer = work()
        times.append(time.process_time() - started)
    return statistics.median(times), answer


def shown(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def row(*fields: object) -> None:
    print("|", " | ".join(map(str, fields)), "|", flush=True)


def ratio(ours: float, theirs: float) -> str:
    return f"{theirs / ours:.2f}" if theirs >= ours else f"**{theirs / ours:.2g}**"


def compare_models() -> bool:
    """Whether all answers agree."""
    row("Model", "Answer", "boardsat", "CP-SAT", "Ratio")
    print("|---|--:|--:|--:|--:|")
    ratios, agree = [], True
    for state, (size, _) in SIZES.items():
        ours, own = timed(partial(by_boardsat, state, size, LIMIT))
        theirs, other = timed(partial(by_cp_sat, state, size, LIMIT))
        answers = {own, other} - {None}
        agree &= len(answers) <= 1
        ratios.append(theirs / ours)
        row(
            f"`{state.__name__}`, {size}",
            " against ".join(map(str, answers)),
            "over " * (own is None) + shown(ours),
            "over " * (other is None) + shown(theirs),
            ratio(ours, theirs),
        )
    row("Geometric mean", "", "", "", ratio(1, statistics.geometric_mean(ratios)))
    return agree


def state_many(integer: Callable[[], Any], require: Callable[[Any], object]) -> None:
    x = [integer() for _ in range(1000)]
    for i in range(CONSTRAINTS):
        require(x[i % 1000] + 2 * x[i * 7 % 997] - x[i * 13 % 991] <= 100 + i % 50)


def build_ours() -> str:
    model = boardsat.Model()
    state_many(lambda: model.integer(0, 99), model.require)
    return model.puzzle()


def build_theirs() -> None:
    model = cp_model.CpModel()
    state_many(lambda: model.new_int_var(0, 99, ""), model.add)


def process_seconds(statement: str) -> float:
    times = []
    for _ in range(5):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, "-I", "-c", statement], check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return statistics.median(times)


def overhead(ask: Callable[[], Any]) -> float:
    """The time on the wall for a whole call, less that by the library's own clock."""
    extra = []
    for _ in range(200):
        started = time.perf_counter()
        seconds = ask().seconds
        extra.append(time.perf_counter() - started - seconds)
    return float(statistics.median(extra))


def compare_interfaces() -> None:
    row("Job", "boardsat", "CP-SAT", "Ratio")
    print("|---|--:|--:|--:|")
    ours, theirs = timed(build_ours)[0], timed(build_theirs)[0]
    row(f"Build {CONSTRAINTS:,} constraints", shown(ours), shown(theirs), ratio(ours, theirs))
    bare = process_seconds("pass")
    ours = process_seconds("import boardsat") - bare
    theirs = process_seconds("import ortools.sat.python.cp_model") - bare
    row("Import", shown(ours), shown(theirs), ratio(ours, theirs))
    model = boardsat.Model()
    model.require(boardsat.all_different(model.integers(3, 1, 3)))
    questions: dict[str, Callable[[], Any]] = {
        '`tour("knight", 5)`': lambda: boardsat.tour("knight", 5),
        "`solve()` of a small model": model.solve,
    }
    for name, ask in questions.items():
        row(f"{name}, beyond the library's own time", shown(overhead(ask)), "", "")


if __name__ == "__main__":
    compare_interfaces()
    print()
    sys.exit(0 if compare_models() else "two answers differ")

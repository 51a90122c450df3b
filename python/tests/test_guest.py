"""The package leaves its process as it found it, and works beside other threads and processes."""

import itertools
import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pytest

import boardsat

QUEENS = [1, 0, 0, 2, 10, 4, 40]


def queens(side: int) -> boardsat.Answer:
    return boardsat.place("queen", side, pieces=side, count=True, threads=1)


def test_threads_keep_their_own_answers() -> None:
    def terms(last: int) -> list[int]:
        found = boardsat.sequence(range(1, last + 1), "place queen {n} --pieces {n} --count")
        return list(found.terms.values())

    with ThreadPoolExecutor(4) as pool:
        sequences, answers = pool.map(terms, [7, 6]), pool.map(queens, range(1, 8))
        assert [each.count for each in answers] == QUEENS
        assert list(sequences) == [QUEENS, QUEENS[:6]]


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_processes(method: str) -> None:
    queens(4)
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert [each.count for each in pool.map(queens, range(1, 8))] == QUEENS


def test_a_list_is_lazy_and_never_quietly_short() -> None:
    model = boardsat.Model()
    bits = model.truths(60)
    model.require(boardsat.any_of(bits))
    assert len({tuple(each[bits]) for each in itertools.islice(model.solutions(), 3)}) == 3
    assert len(list(model.solutions(limit=2))) == 2
    with pytest.raises(boardsat.LimitError):
        list(model.solutions(timeout=0))


def test_ctrl_c_gives_the_best_so_far() -> None:
    def press(news: dict[str, Any]) -> None:
        if "best" in news:
            signal.raise_signal(signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt) as raised:
            boardsat.place("queen", 20, dominate=True, threads=1, progress=press)
    finally:
        signal.signal(signal.SIGINT, before)
    best = raised.value.answer
    assert (best.optimal, best.checked, len(best.cells)) == (False, True, best.size)
    assert queens(5).count == 10


def test_long_work_shows_progress(capsys: pytest.CaptureFixture[str]) -> None:
    boardsat.place("queen", 20, dominate=True, threads=1, timeout=1.5, progress=True)
    assert " s: " in capsys.readouterr().err


def test_a_memory_limit_gives_unknown() -> None:
    answer = boardsat.tour("knight", 8, closed=True, count=True, memory="1M")
    assert (answer.answer, answer.reason["kind"]) == ("unknown", "memory")


def test_memory_is_measured_too() -> None:
    ballast = []

    def grow(_: dict[str, Any]) -> None:
        ballast.extend([] if ballast else [b"x" * (200 << 20)])

    best = boardsat.place("queen", 20, dominate=True, threads=1, memory="100M", progress=grow)
    assert best.reason["kind"] == "memory" and not best.optimal


def test_work_that_never_looks_at_the_clock_is_left_behind(tmp_path: Path) -> None:
    os.mkfifo(tmp_path / "silent.toml")
    with pytest.raises(boardsat.LimitError, match="time"):
        boardsat.solve(tmp_path / "silent.toml", timeout=0.01)
    assert queens(5).count == 10


def test_an_open_list_holds_up_no_other_call() -> None:
    model = boardsat.Model()
    model.require(boardsat.any_of(model.truths(60)))
    endless = model.solutions()
    next(endless)
    # The search above is still alive, and another starts and ends beside it.
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(queens, 6).result().count == 4
    assert next(endless).checked


def test_no_handler_is_set_and_nothing_is_printed() -> None:
    script = """
import boardsat, signal, sys
assert "numpy" not in sys.modules
boardsat.place("queen", 6)
try:
    boardsat.check("a1 b3 c1 a2", piece="knight", board=3, closed=True)
except boardsat.RejectedError:
    signal.raise_signal(signal.SIGTERM)
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (ended.returncode, ended.stdout, ended.stderr) == (-signal.SIGTERM, b"", b"")

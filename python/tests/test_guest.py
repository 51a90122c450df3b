"""The package leaves its process as it found it, and works beside other threads and processes."""

import itertools
import multiprocessing
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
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


def test_a_memory_limit_gives_unknown() -> None:
    answer = boardsat.tour("knight", 8, closed=True, count=True, memory="1M")
    assert (answer.answer, answer.reason["kind"]) == ("unknown", "memory")


def test_no_handler_is_set_and_nothing_is_printed() -> None:
    script = """
import boardsat, signal, sys
assert "numpy" not in sys.modules
boardsat.place("queen", 6)
try:
    boardsat.check("a1 b3 c1 a2", closed=True)
except boardsat.RejectedError:
    signal.raise_signal(signal.SIGTERM)
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (ended.returncode, ended.stdout, ended.stderr) == (-signal.SIGTERM, b"", b"")

"""`where` and `score`, against plain loops."""

import itertools
import pickle

import pytest

import boardsat


@pytest.fixture
def digits():
    model = boardsat.Model()
    x = model.integers(3, 1, 4)
    model.require(boardsat.all_different(x))
    return model, x


def test_where_filters(digits):
    model, x = digits

    def is_even(solution):
        return solution[x[2]] % 2 == 0

    expected = [list(each) for each in itertools.permutations(range(1, 5), 3) if each[2] % 2 == 0]
    assert model.solve(where=is_even)[x] in expected
    assert model.solve(where=is_even, count=True).count == len(expected)
    assert sorted(each[x] for each in model.solutions(where=is_even)) == expected
    assert [is_even(each) for each in model.solutions(where=is_even, limit=7)] == [True] * 7
    none = model.solve(where=lambda _: False)
    assert (none.answer, none.checked, str(none)) == ("no", False, "No: no solution passes.")


def test_score_ranks(digits):
    model, x = digits
    best = model.solve(score=lambda each: each[x], where=lambda each: each[x[0]] < 3)
    best = pickle.loads(pickle.dumps(best))
    assert (best[x], best.score, best.optimal) == ([2, 4, 3], [2, 4, 3], True)
    assert boardsat.check(best).checked


def test_a_limit_is_never_a_no_or_an_optimum():
    model = boardsat.Model()
    bits = model.truths(60)
    model.require(boardsat.any_of(bits))
    assert model.solve(where=lambda _: False, timeout=0.2).answer == "unknown"
    assert model.solve(where=lambda _: True, count=True, timeout=0.2).count is None
    calls = itertools.count()

    def score(_):
        if (call := next(calls)) == 3:
            raise KeyboardInterrupt
        return call

    with pytest.raises(boardsat.Interrupted) as raised:
        model.solve(score=score)
    assert (raised.value.answer.score, raised.value.answer.optimal) == (2, False)


def test_february_2023_as_a_filter():
    def has_one_way(queens):
        return boardsat.kings(queens.cells, kings=4).ways == 1

    counted = boardsat.place("queen", 8, pieces=8, where=has_one_way, count=True).count
    assert counted == boardsat.ponder(size=8, kings=4, spectrum=True).spectrum[1]


def test_what_would_mislead_is_refused(digits):
    model, x = digits
    for keywords in [{"proof": "-"}, {"dimacs": "-"}, {"count": True}, {"where": 3}]:
        with pytest.raises(boardsat.InputError):
            model.solve(score=id, **keywords)
    with pytest.raises(ZeroDivisionError):
        model.solve(where=lambda _: 1 / 0)
    model.maximise(x[0])
    for ask in [model.solve, lambda **keywords: boardsat.place("king", 3, **keywords)]:
        with pytest.raises(boardsat.InputError, match="optimum"):
            ask(where=lambda _: False)

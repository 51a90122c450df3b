"""Models, against plain loops and published counts."""

import itertools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import boardsat


@pytest.mark.parametrize(
    "rule",
    [
        lambda x, y: 2 * x - y * 3 + 1 == 5 - x,
        lambda x, y: (x // y + 7 // y >= x % y) | (7 % y == 1),
        lambda x, y: (abs(-x) ** 2 < 2**y) ^ (x != y),
        lambda x, y: (True & (x <= y)) + (False | (x > 1)) == 1,
        lambda x, y: pow(x, 3, y) == np.int64(1) * x,
    ],
)
def test_operators_mean_what_they_do_in_python(rule: Callable[[Any, Any], Any]) -> None:
    model = boardsat.Model()
    x, y = model.integer(-4, 4), model.one_of([1, 2, 5])
    model.require(rule(x, y))
    expected = [[a, b] for a in range(-4, 5) for b in (1, 2, 5) if rule(a, b)]
    assert sorted(each[x, y] for each in model.solutions()) == expected


def count(model: boardsat.Model) -> int:
    return model.solve(count=True).count


def test_magic_squares_on_a_numpy_array() -> None:
    model = boardsat.Model()
    square = np.array(model.integers((3, 3), 1, 9))
    lines = [*square, *square.T, square.diagonal(), np.fliplr(square).diagonal()]
    model.require(boardsat.all_different(square), (line.sum() == 15 for line in lines))
    assert count(model) == 8
    assert model.solve()[square][1][1] == 5


def test_the_shortest_circuit() -> None:
    cost = np.random.default_rng(1).integers(1, 20, (5, 5))
    model = boardsat.Model()
    after = model.integers(5, 0, 4)
    model.require(boardsat.circuit(after))
    model.minimise(sum(map(boardsat.element, cost, after)))
    orders = itertools.permutations(range(5))
    assert model.solve().value == min(cost[order, np.roll(order, 1)].sum() for order in orders)


def test_connected_sets_of_a_ring() -> None:
    model = boardsat.Model()
    chosen = {name: model.truth() for name in "abcd"}
    model.require(boardsat.connected(chosen, ["ab", "bc", "cd", "da"]))
    assert count(model) == 16 - 2
    # With one edge gone, the ring is a path.
    model.require(boardsat.connected(chosen, ["ab", "bc", "cd", ("d", "a", False)]))
    assert count(model) == 1 + 4 + 3 + 2 + 1


def test_automata_tables_and_conditions() -> None:
    model = boardsat.Model()
    bits = model.truths(6)
    model.require(model.automaton(bits, 0, [(0, 0, 0), (0, 1, 1), (1, 0, 0)], [0, 1]))
    assert count(model) == 21
    model.require(bits[0].implies(boardsat.table(bits[4:], np.array([[0, 1]]))))
    model.require(boardsat.any_of(bits), boardsat.minimum(bits) < boardsat.maximum(bits))
    model.require(bits[0].if_else(2, sum(bits)).is_in({1, 2}), ~boardsat.all_of(bits[1], bits[3]))
    assert count(model) == 3 + 5 + 5


def test_a_no_has_a_proof_and_an_export(tmp_path: Path) -> None:
    model = boardsat.Model()
    pigeons = model.integers(4, 1, 3)
    model.require(boardsat.all_different(pigeons))
    answer = model.solve(proof=tmp_path / "proof.json")
    assert answer.answer == "no" and boardsat.check(tmp_path / "proof.json").checked
    assert "p cnf" in model.solve(dimacs="-")
    with pytest.raises(boardsat.InputError, match="no solution"):
        answer[pigeons]


def test_mistakes_raise_where_they_are_made() -> None:
    model, other = boardsat.Model(), boardsat.Model()
    x, foreign = model.integer(1, 3), other.integer(1, 3)
    for mistake in [lambda: x == 1 or x == 2, lambda: 0 < x < 9, lambda: max(x, 2)]:
        with pytest.raises(TypeError, match=r"\(x == 1\) \| \(x == 2\)"):
            mistake()
    for mistake in [lambda: x == 1.5, lambda: x + 0.5, lambda: x == 2**70]:
        with pytest.raises(TypeError):
            mistake()
    for mistake in [lambda: x & 1, lambda: model.require(x + 1), lambda: model.integer(3, 1)]:
        with pytest.raises(boardsat.InputError):
            mistake()
    # None of those has spoiled the model.
    assert count(model) == 3
    with pytest.raises(boardsat.InputError, match="another model"):
        model.solve()[foreign]
    model.require(x == foreign)
    with pytest.raises(boardsat.InputError, match="another model"):
        model.solve()


def test_arrays_compute_item_by_item() -> None:
    model = boardsat.Model()
    x, i = model.integers((2, 3), 0, 9), model.integer(0, 5)
    model.require(x[0] == np.array([1, 2, 3]), np.array([2, 3, 1]) * x[0] + 1 == x[1, :])
    model.require(x[i, 1] > 2, x[:, 0] != 0, i * 0 <= x.flat, np.int64(1) <= i)
    answer = model.solve()
    assert answer[x.T, i] == [[[1, 3], [2, 7], [3, 4]], 1] and count(model) == 1
    assert answer[{"sum": x.sum(), "row": x[i], "more": x[0, 0] > 1}] == {
        "sum": 20,
        "row": [3, 7, 4],
        "more": False,
    }
    assert answer[np.sum(x), x.sum(0), x.sum(1), np.array([1, 0, 2]) @ x[1]] == [
        20,
        [4, 9, 7],
        [6, 14],
        11,
    ]
    with pytest.raises(boardsat.InputError, match="no value"):
        answer[i // (i - 1)]
    with pytest.raises(boardsat.InputError, match="made after"):
        answer[model.integer(0, 9)]
    with pytest.raises(boardsat.InputError, match="to join"):
        x[0] + [i]
    with pytest.raises(TypeError, match="all_of"):
        bool(x == 1)


def test_a_dictionary_stands_for_its_values() -> None:
    model = boardsat.Model()
    x = {key: model.integer(1, 3) for key in range(3)}
    model.require(boardsat.all_different(x))
    assert count(model) == 6 and sorted(model.solve()[x].values()) == [1, 2, 3]


def test_inverses_and_circuits_that_skip() -> None:
    model = boardsat.Model()
    model.require(boardsat.inverse(model.integers(4, -1, 4), model.integers(4, -1, 4)))
    assert count(model) == 24
    model = boardsat.Model()
    model.require(boardsat.circuit((a, b, model.truth()) for a in "wxyz" for b in "wxyz"))
    assert count(model) == 1 + 6 + 4 * 2 + 6

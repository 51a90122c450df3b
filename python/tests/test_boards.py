"""Models with a board, against published counts and plain loops."""

import itertools
import pickle

import pytest

import boardsat


def peaceful(piece, shape, count, **keywords):
    model = boardsat.Model()
    board = model.board(shape, **keywords)
    army = board.pieces(piece, count=count)
    model.require(army[cell].implies(~board.attacked(cell)) for cell in board.cells)
    return model, board, army


def test_queens_have_counts_symmetries_and_a_picture():
    model, board, queens = peaceful("queen", 8, 8)
    counted = model.solve(count=True, distinct=True)
    assert (counted.count, counted.distinct, counted.group["order"]) == (92, 12, "8")
    assert model.solve(count=True, symmetry="half-turn").count == 4
    answer = pickle.loads(pickle.dumps(model.solve()))
    assert answer[queens] == answer.cells and len(answer.cells) == 8
    assert answer[queens[board.ranks[0]].sum()] == 1 and answer[queens[answer.cells[0]]] is True
    assert boardsat.check(answer).checked and "<svg" in answer._repr_svg_()
    # A rule that a turn does not keep leaves a smaller group.
    model.require(~queens[0, 0])
    counted = model.solve(count=True, distinct=True)
    assert (counted.count, counted.distinct, counted.group["order"]) == (88, 44, "2")


@pytest.mark.parametrize(
    ("piece", "shape", "count", "keywords", "expected"),
    [
        ("queen", 5, 5, {"wrap": "both"}, 10),
        ("rook", (3, 3), 3, {"omit": [(0, 0), (1, 1), (2, 2)]}, 2),
        ("rook", [[1, 1], [0, 1]], 2, {}, 1),
        ("rook", "2x2x2", 4, {}, 2),
        ((1, 2), "###\n#.#\n###", 4, {}, 2),
    ],
)
def test_shapes(piece, shape, count, keywords, expected):
    assert peaceful(piece, shape, count, **keywords)[0].solve(count=True).count == expected


@pytest.mark.parametrize("blocking", [True, False])
def test_attacks_agree_with_a_plain_loop(blocking):
    model = boardsat.Model()
    board = model.board((1, 4), blocking=blocking)
    rooks, kings = board.pieces("rook", name="tower"), board.pieces("king")
    model.require(rooks.sum() == 2, sum(kings) == 1)
    solutions = list(model.solutions())
    assert len(solutions) == 12
    for each in solutions:
        taken = {col for _, col in each.cells}
        assert each[[board.occupied(cell) for cell in board.cells]] == [
            c in taken for c in range(4)
        ]
        for cell in board.cells:
            by_rooks = [
                rook
                for rook in each[rooks]
                if rook != cell
                and not (blocking and taken & {*range(min(rook, cell)[1] + 1, max(rook, cell)[1])})
            ]
            by_king = abs(each[kings][0][1] - cell[1]) == 1
            assert each[board.attackers(cell)] == len(by_rooks) + by_king
            assert each[board.attackers(cell, by=rooks)] == len(by_rooks)
            assert each[board.attacked(cell, by=kings)] is by_king
            assert [at for at in each[rooks] if each[board.attacks(at, cell)]] == by_rooks


def test_numbers_fill_the_grid():
    model = boardsat.Model()
    board = model.board(4)
    digits = board.numbers(1, 4)
    units = board.ranks + board.files + board.lists("blocks(2)")
    model.require(boardsat.all_different(digits[unit]) for unit in units)
    assert model.solve(count=True).count == 288
    model.require(digits[board.ranks[0]] == [4, 3, 2, 1])
    answer = model.solve()
    assert answer.grid[-1] == ["4", "3", "2", "1"] and answer[digits][0, 1] == 3


def test_variables_on_cells_turn_with_the_board():
    model = boardsat.Model()
    board = model.board(3)
    shaded = board.truths()
    model.require(sum(shaded) == 3, boardsat.connected(shaded, board.edges()))
    counted = model.solve(count=True, distinct=True)
    assert (counted.count, counted.distinct) == (22, 5)
    heights = board.integers(0, 2)
    model.require(heights == 2 * shaded, shaded[[(0, 1), (0, 2), (1, 2)]])
    assert [cell for cell, height in model.solve()[heights].items() if height == 2] == [
        (0, 1),
        (0, 2),
        (1, 2),
    ]


def test_lines_and_moves():
    board = boardsat.Model().board((3, 4), omit=[(0, 1)])
    assert board.ranks[0] == [(0, 0), (0, 2), (0, 3)] and len(board.files) == 4
    assert sorted(board.moves("knight", (0, 0))) == [(1, 2), (2, 1)]
    assert board.neighbours((0, 0)) == [(1, 0)]
    assert [(0, 0), (1, 1), (2, 2)] in board.lines("bishop")
    pairs = itertools.combinations(board.cells, 2)
    assert len(board.edges("king")) == sum(
        max(abs(a - c), abs(b - d)) == 1 for (a, b), (c, d) in pairs
    )


def test_counts_and_optima_have_certificates(tmp_path):
    proof = tmp_path / "proof.json"
    model, _, _ = peaceful("queen", 5, 5)
    assert model.solve(count=True, proof=proof).evidence["count"] == "certified"
    assert "10" in boardsat.check(proof).shown
    model, _, kings = peaceful("king", 4, None)
    model.maximise(sum(kings))
    assert model.solve(proof=proof).value == 4 and boardsat.check(proof).checked


def test_mistakes_leave_the_model_whole():
    model, board, queens = peaceful("queen", 4, 4)
    foreign = peaceful("queen", 4, 4)[2]
    mistakes = [
        lambda: model.board(5),
        lambda: model.solve(board=5),
        lambda: board.pieces("queen"),
        lambda: board.pieces("dragon"),
        lambda: board.pieces('rook" }]\nblocking = false #'),
        lambda: board.pieces("rook", count=-1),
        lambda: board.numbers(1, 2),
        lambda: board.integers(2, 1),
        lambda: board.attacked((4, 0)),
        lambda: board.attacked((0, 0), by=foreign),
        lambda: board.lists("1 + 1"),
        lambda: queens[-1, 0],
        lambda: queens[0],
        lambda: model.solve()[foreign],
        lambda: boardsat.Model().board("wide"),
    ]
    for mistake in mistakes:
        with pytest.raises(boardsat.InputError):
            mistake()
    assert model.solve(count=True).count == 2

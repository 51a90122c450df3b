"""Each command as a function, against published values."""

import json
import pickle
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import boardsat


def test_a_tour_is_a_list_of_cells() -> None:
    cells = boardsat.tour((1, 2), (3, 4), start=(0, 0), end="a2").cells
    assert (cells[0], cells[-1], len(set(cells))) == ((0, 0), (1, 0), 12)
    assert boardsat.tour("wazir", (1, 30), start=(0, 29)).cells[0] == (0, 29)
    moves = {"use": [((0, 0), (0, 1))], "avoid": ["b1-b2"]}
    assert boardsat.tour("wazir", (2, 3), closed=True, count=True, **moves).count == 1


def test_no_and_unknown_are_answers_without_a_truth_value() -> None:
    none = boardsat.tour("knight", 4)
    assert (none.answer, none.checked, none.cells) == ("no", True, None)
    assert boardsat.tour("knight", 30, method="sat", timeout=0).answer == "unknown"
    with pytest.raises(TypeError, match='answer == "yes"'):
        bool(none)
    with pytest.raises(AttributeError):
        _ = none.cels


def test_numbers_are_exact() -> None:
    queens = boardsat.place("queen", 8, pieces=np.int64(8), count=np.True_, distinct=True)
    assert (queens.count, queens.distinct) == (92, 12)
    puzzle = "unknowns = 'x in 1..n'\nmaximise = 'x / 3'\n[parameters]\nn = 2"
    assert boardsat.solve(puzzle, set={"n": 7}).value == Fraction(7, 3)
    assert boardsat.Answer(json.dumps({"count": "1" + "0" * 5000})).count == 10**5000


def test_boards_may_be_drawn_or_arrays() -> None:
    ring = np.ones((3, 3), dtype=bool)
    ring[1, 1] = False
    for board, omit in [(ring, None), (ring.tolist(), []), ("###\n#.#\n###", None), (3, [(1, 1)])]:
        assert boardsat.tour("knight", board, omit=omit, closed=True, count=True).count == 1
    # The first row is the top rank.
    assert boardsat.place("king", [[0, 1], [0, 0]]).cells == [(1, 1)]


def test_graphs_may_come_from_networkx() -> None:
    petersen = nx.petersen_graph()
    assert boardsat.tour(graph=petersen, closed=True).answer == "no"
    assert boardsat.place(graph=list(petersen.edges)).size == 4
    assert boardsat.place(graph=nx.to_numpy_array(petersen, dtype=int)).size == 4
    petersen.add_node("alone")
    assert "alone" in boardsat.place(graph=petersen).vertices
    assert boardsat.tour(graph=nx.grid_2d_graph(4, 4), closed=True, count=True).count == 6
    square = {"graph": nx.grid_2d_graph(2, 2)}
    path = boardsat.tour(start=(0, 0), avoid=[((0, 0), (0, 1))], **square)
    assert pickle.loads(pickle.dumps(path)).vertices == [(0, 0), (1, 0), (1, 1), (0, 1)]
    assert sorted(boardsat.place(fixed=[(0, 1), (1, 0)], **square).vertices) == [(0, 1), (1, 0)]
    with pytest.raises(boardsat.InputError, match="directed"):
        boardsat.tour(graph=nx.DiGraph([(0, 1)]))


def test_february_2023_by_the_module_and_by_the_command() -> None:
    found = boardsat.ponder()
    assert (len(found.queens), boardsat.kings(found.queens).ways) == (20, 48)
    assert boardsat.kings(np.array([1, 9, 7, 5, 3, 12, 10, 13, 11, 6, 4, 2, 0, 8])).ways == 41
    command = Path(sys.executable).with_name("boardsat")
    printed = subprocess.run([command, "ponder", "--json"], capture_output=True, check=True)
    assert json.loads(printed.stdout)["queens"] == found.to_dict()["queens"]
    assert subprocess.run([command, "tour", "nothing", "3"], capture_output=True).returncode == 2


def test_the_other_commands() -> None:
    assert "2021-03" in [entry["month"] for entry in boardsat.ponder(list=True)]
    assert sum(boardsat.ponder(size=8, kings=4, spectrum=True).spectrum.values()) == 92
    assert boardsat.graph("knight", 3).graph["isolated"] == [[1, 1]]
    assert "closed" in str(boardsat.theorem("wazir", closed=True, rows=2))
    terms = boardsat.sequence(range(1, 7), "place queen {n} --pieces {n} --count").terms
    assert terms == {1: 1, 2: 0, 3: 0, 4: 2, 5: 10, 6: 4}
    survey = boardsat.survey("knight", 3, range(3, 5), threads=2)
    assert [each.answer for each in survey] == ["no", "no", "no", "yes"]
    shards = [boardsat.ponder(size=8, spectrum=True, shard=f"{i}/2") for i in (1, 2)]
    assert sum(boardsat.merge(shards).spectrum.values()) == 92


def test_checks_accept_and_reject(tmp_path: Path) -> None:
    answer = boardsat.tour("knight", "3x4")
    assert boardsat.check(answer).checked
    assert "3x4" in boardsat.check(answer.cells, piece="knight", board=(3, 4)).shown
    with pytest.raises(boardsat.RejectedError, match="closed"):
        boardsat.check(answer.cells, closed=True)
    # A file that one call has read may be replaced by a later one.
    for side in (3, 4):
        boardsat.tour("knight", side, proof=tmp_path / "proof.json")
        assert f"{side}x{side}" in boardsat.check(tmp_path / "proof.json").shown


def test_exports_are_text_and_decode(tmp_path: Path) -> None:
    formula = boardsat.place("rook", 1, pieces=1, dimacs="-")
    boardsat.place("rook", 1, pieces=1, dimacs=tmp_path / "rook.cnf")
    assert (tmp_path / "rook.cnf").read_text() == formula
    assert boardsat.decode(formula, "s SATISFIABLE\nv 1 0\n").cells == [(0, 0)]


def test_an_answer_is_plain_data_that_shows_itself() -> None:
    answer = boardsat.place("queen", 4)
    copy = pickle.loads(pickle.dumps(answer))
    assert copy == answer and copy.to_dict()["size"] == 4
    assert "Yes: 4 queens" in str(copy)
    assert "<svg" in copy._repr_svg_()
    assert "<svg" in boardsat.tour("knight", 3)._repr_svg_()
    assert boardsat.place("queen", 4, count=True)._repr_svg_() is None
    assert boardsat.check(answer)._repr_svg_() is None


@pytest.mark.parametrize(
    ("keywords", "expected"),
    [
        ({"start": "a1", "end": "a1"}, "`start` and `end`"),
        ({"close": True}, "`close`"),
        ({"start": (0, -1)}, "no cell"),
        ({"timeout": "soon"}, "`timeout`"),
        ({"help": True}, "command line"),
    ],
)
def test_bad_input_is_a_value_error(keywords: dict[str, object], expected: str) -> None:
    with pytest.raises(ValueError, match=expected) as raised:
        boardsat.tour("knight", 5, **keywords)
    assert raised.type is boardsat.InputError


def test_a_built_in_puzzle_takes_rows_an_array_or_text(tmp_path: Path) -> None:
    rows = [[2, None, None], [None, None, None], [None, 1, None]]
    text = "2 . .\n. . .\n. 1 ."
    (tmp_path / "clue.txt").write_text(text)
    expected = boardsat.solve("fillomino", data={"clue": tmp_path / "clue.txt"}, count=True).count
    for clue in [rows, text, np.array(rows), np.array(rows, dtype=float)]:
        assert boardsat.solve("fillomino", data={"clue": clue}, count=True).count == expected > 0
    grid = boardsat.solve("nurikabe", data={"clue": [[2, None, None], [None] * 3]}, all=True)
    assert [["".join(row) for row in each.grid] for each in grid] == [["..X", "XXX"]]
    (answer,) = boardsat.solve("fillomino", data={"clue": tmp_path}, count=True)
    assert answer.count == expected


def test_an_error_names_no_temporary_file() -> None:
    with pytest.raises(boardsat.InputError, match=r"^the puzzle: line 2"):
        boardsat.solve("board = 3\nnumbers = 'many'")

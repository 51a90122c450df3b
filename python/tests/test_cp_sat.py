"""The benchmark's models, at a small size, against CP-SAT."""

import pytest
from models import SIZES
from solvers import by_boardsat, by_cp_sat


@pytest.mark.parametrize("state", SIZES, ids=lambda state: state.__name__)
def test_the_answers_agree(state):
    size = SIZES[state][1]
    expected = by_cp_sat(state, size, 600)
    assert expected is not None and by_boardsat(state, size, 600) == expected

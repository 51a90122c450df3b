"""Months of IBM's Ponder This, each stated with only what the manual's page has.

The expected values are those that IBM published.
"""

from collections import Counter
from fractions import Fraction

import boardsat


def test_august_2008_queens_that_attack_at_most_one_other():
    model = boardsat.Model()
    board = model.board(8)
    queens = board.pieces("queen")
    model.require(queens[cell].implies(board.attackers(cell) <= 1) for cell in board.cells)
    model.maximise(sum(queens))
    best = model.solve()
    assert (best.value, best.optimal) == (10, True)


def test_october_2013_fractions_on_the_diagonals():
    model = boardsat.Model()
    board = model.board(8)
    black = board.truths()
    in_each_row = model.integer(0, 8)
    model.require(sum(black[rank]) == in_each_row for rank in board.ranks)
    model.require(boardsat.all_different(sum(black[file]) for file in board.files))
    shown = {}
    for line in board.lists("diagonals + antidiagonals"):
        for count in range(len(line) + 1):
            shown.setdefault(Fraction(count, len(line)), []).append(sum(black[line]) == count)
    model.maximise(sum(map(boardsat.any_of, shown.values())))
    assert model.solve(reach=19).value == 19


def test_january_2024_eight_equations():
    model = boardsat.Model()
    x = model.integers(16, 1, 16)
    a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p = x  # noqa: E741
    model.require(boardsat.all_different(x))
    model.require(a + b - c - d == 5, e + f + g - h == 10, i - j + k + l == 9, m - n + o - p == 0)
    model.require(a + e + i - m == 17, b + f - j - n == 8, c - g - k + o == 11, d + h + l + p == 48)
    assert model.solve(count=True).count == 84


def test_february_2025_a_magic_square_of_primes():
    primes = [n for n in range(1000, 10000) if all(n % k for k in range(2, 100))]
    rows = [[*map(int, str(prime))] for prime in primes]
    model = boardsat.Model()
    square, total = model.integers((4, 4), 0, 9), model.integer(1, 36)
    diagonals = [[square[i, i] for i in range(4)], [square[i, 3 - i] for i in range(4)]]
    lines = [*square, *square.T, *diagonals]
    model.require(
        boardsat.table([*line, total], [[*row, sum(row)] for row in rows]) for line in lines
    )

    def cost(solution):
        digits = Counter(digit for line in {*map(tuple, solution[lines])} for digit in line)
        return sum(k * (k - 1) // 2 for k in digits.values())

    assert model.solve(score=lambda solution: -cost(solution)).score == -87

"""CP-SAT on the puzzles of the `months` suite, with the sizes and hints that their files have.

Each function takes the threads, and returns what boardsat should say, or None if time ran out.
"""

from __future__ import annotations

import tomllib
from collections import defaultdict
from itertools import combinations, pairwise, product
from math import prod
from typing import Any

from grid_peers import cells_of, equal_neighbours, lines_of, trees
from harness import ROOT, Timed
from language_peers import WAZIR, both, near, solve, table
from puzzles import KING, Cell, layer, new_model

Tile = frozenset[Cell]


def copies(steps: list[Cell], rows: int, cols: int) -> list[Tile]:
    """In reading order. The steps may start anywhere."""
    top, left = min(r for r, _ in steps), min(c for _, c in steps)
    moved = (
        frozenset((y + r - top, x + c - left) for r, c in steps) for y, x in cells_of(rows, cols)
    )
    return [tile for tile in moved if all(r < rows and c < cols for r, c in tile)]


def placements(drawing: str, rows: int, cols: int, *, flips: bool) -> list[Tile]:
    steps = [(r, c) for r, row in enumerate(drawing.split()) for c, x in enumerate(row) if x == "X"]
    found = []
    for turn in range(8 if flips else 4):
        steps = [(c, r if turn == 4 else -r) for r, c in steps]
        found += copies(steps, rows, cols)
    return list(dict.fromkeys(found))


def pentominoes(rows: int, cols: int) -> list[list[Tile]]:
    drawings = tomllib.loads((ROOT / "puzzles/pentominoes.toml").read_text())["data"]["drawings"]
    return [placements(drawing, rows, cols, flips=True) for drawing in drawings]


def flags(model: Any, keys: Any) -> dict[Any, Any]:
    return {key: model.new_bool_var("") for key in keys}


def one_of(model: Any, keys: Any) -> dict[Any, Any]:
    chosen = flags(model, keys)
    model.add_exactly_one(chosen.values())
    return chosen


def covering(tiles: dict[Tile, Any], cell: Cell) -> list[Any]:
    return [used for tile, used in tiles.items() if cell in tile]


def either(model: Any, literals: list[Any]) -> Any:
    return ~both(model, [~literal for literal in literals])


def magic_lines(side: int) -> list[list[Cell]]:
    long = [[(k, k) for k in range(side)], [(k, side - 1 - k) for k in range(side)]]
    return lines_of(side, side) + long


def connect(model: Any, board: dict[Cell, Any], *, others_too: bool) -> None:
    same = equal_neighbours(model, board)
    spanned = trees(model, list(board), lambda a, b: same[a, b], len(board))
    model.add_at_most_one(both(model, [spanned[c][0], board[c]]) for c in board)
    if others_too:
        model.add_at_most_one(both(model, [spanned[c][0], ~board[c]]) for c in board)


def containing_pentominoes(threads: int) -> Timed:
    model, rows, cols = new_model(), 6, 12
    board = flags(model, cells_of(rows, cols))
    for kind in pentominoes(rows, cols):
        model.add_bool_or([both(model, [board[cell] for cell in tile]) for tile in kind])
    connect(model, board, others_too=False)
    used = [either(model, [board[cell] for cell in line]) for line in lines_of(rows, cols)]
    model.add_bool_and(used[0], used[cols])
    for k in range(rows):
        model.add_implication(used[cols + k], used[k])
    model.add(sum(board.values()) <= cols)
    model.minimize(sum(board.values()))
    return solve(model, threads)


def fewest_kinds(threads: int) -> Timed:
    model, kinds = new_model(), pentominoes(4, 4)
    used = flags(model, range(len(kinds)))
    for hole in [(0, 0), (0, 1), (1, 1)]:
        tiles = flags(model, [tile for kind in kinds for tile in kind if hole not in tile])
        for k, kind in enumerate(kinds):
            model.add_bool_and(~tiles[t] for t in kind if t in tiles).only_enforce_if(~used[k])
        for cell in cells_of(4, 4):
            model.add(sum(covering(tiles, cell)) == int(cell != hole))
    model.minimize(sum(used.values()))
    return solve(model, threads)


def five_l_or_j(threads: int) -> Timed:
    model, side = new_model(), 8
    board = flags(model, product(range(-1, side + 1), repeat=2))
    for drawing in ("X. X. XX", ".X .X XX"):
        tiles = flags(model, placements(drawing, side, side, flips=False))
        model.add(sum(tiles.values()) == 5)
        for cell in board:
            model.add(sum(covering(tiles, cell)) == board[cell])
    connect(model, board, others_too=True)
    used = [either(model, [board[cell] for cell in line]) for line in lines_of(side, side)]
    model.add_bool_and(used[0], used[side])
    cells = cells_of(side, side)
    mirrors = [[(c, r) for r, c in cells]]
    for k in range(side):
        mirrors += [[(k - r, c) for r, c in cells], [(r, k - c) for r, c in cells]]
        mirrors.append([(k - c, k - r) for r, c in cells])
    for images in mirrors:
        pairs = zip(cells, images, strict=True)
        model.add_bool_or(
            [both(model, [board[a], ~board[b]]) if b in board else board[a] for a, b in pairs]
        )
    return solve(model, threads, "yes")


def symmetric_letters(threads: int) -> Timed:
    model, side = new_model(), 10
    tiles: dict[Any, Any] = {}
    for drawing in ("X.X XXX X.X", "XX. XX. X.X", "X.. X.. XXX"):
        tiles |= one_of(model, placements(drawing, side, side, flips=False))
    board, heights = layer(model, side), one_of(model, range(1, side + 1))
    height, width, area = (model.new_int_var(1, top, "") for top in (side, side, side * side))
    model.add(height == sum(k * chosen for k, chosen in heights.items()))
    model.add_multiplication_equality(area, [height, width])
    for (row, col), covered in board.items():
        model.add(sum(covering(tiles, (row, col))) == covered)
        model.add(width > col).only_enforce_if(covered)
        for k, chosen in heights.items():
            model.add(covered == board.get((k - 1 - row, col), 0)).only_enforce_if(chosen)
    model.minimize(area)
    return solve(model, threads)


def bulbs(threads: int) -> Timed:
    model, rows = new_model(), [row.split() for row in table("2023-04", "bulbs")]
    side = len(rows)
    lit, lines = {(r, c): rows[r][c] == "1" for r, c in cells_of(side, side)}, lines_of(side, side)
    pressed = [(r, c) for r, c in lit if sum(not lit[x] for x in {*lines[c], *lines[side + r]}) % 2]
    parts = [[cell for cell in line if cell in pressed] for line in lines]
    rounds = range(max(map(len, parts)) + 8)
    when = {cell: one_of(model, rounds) for cell in pressed}
    flipped = flags(model, product(range(2 * side), range(len(rounds) + 1)))
    for i, part in enumerate(parts):
        model.add(flipped[i, 0] == 0)
        for t in rounds:
            rests = model.new_bool_var("")
            model.add_exactly_one([rests, *(when[cell][t] for cell in part)])
            model.add_bool_xor(flipped[i, t], flipped[i, t + 1], rests)
    for (row, col), t in product(pressed, rounds):
        a, b = flipped[col, t], flipped[side + row, t]
        model.add(a != b if lit[row, col] else a == b).only_enforce_if(when[row, col][t])
    return solve(model, threads, "yes")


def blocks_of(name: str) -> list[Tile]:
    rows, parts = table("2023-07", name), defaultdict(set)
    for row, col in cells_of(5, 5):
        parts[rows[row][col]].add((row, col))
    return [frozenset(part) for mark, part in parts.items() if mark != "."]


def sliding_blocks(threads: int) -> Timed:
    model, moves, parts, wanted = new_model(), 20, blocks_of("start"), blocks_of("small")
    at = [[one_of(model, copies(list(part), 5, 5)) for part in parts] for _ in range(moves + 1)]
    moved = [one_of(model, range(-1, len(parts))) for _ in range(moves)]
    for b, part in enumerate(parts):
        model.add_bool_or([at[0][b][part]])
        model.add_bool_or(there for spot, there in at[-1][b].items() if spot in wanted)
    for (before, after), mover in zip(pairwise(at), moved, strict=True):
        for cell in cells_of(5, 5):
            model.add_at_most_one(there for spots in after for there in covering(spots, cell))
        for b, spots in enumerate(before):
            for spot, there in spots.items():
                slid = [frozenset((r + y, c + x) for r, c in spot) for y, x in WAZIR]
                model.add_bool_or(~there, mover[b], after[b][spot])
                model.add_bool_or([~there, ~mover[b], *(after[b][s] for s in slid if s in spots)])
    for one, following in pairwise(moved):
        model.add_implication(one[-1], following[-1])
    model.minimize(
        sum((5 - len(part)) * mover[b] for mover in moved for b, part in enumerate(parts))
    )
    return solve(model, threads)


def slide_to_magic(threads: int) -> Timed:
    model, moves, cells = new_model(), 25, cells_of(3, 3)
    tiles = [{cell: one_of(model, range(9)) for cell in cells} for _ in range(moves + 1)]
    gaps = [{cell: state[cell][0] for cell in cells} for state in tiles]
    moving = flags(model, range(1, moves + 1))
    model.add_bool_and(tiles[0][cell][(k + 1) % 9] for k, cell in enumerate(cells))
    for t, moves_now in moving.items():
        model.add(moving.get(t + 1, 0) <= moves_now)
        for number in range(9):
            model.add_exactly_one(tiles[t][cell][number] for cell in cells)
        for cell in cells:
            model.add_bool_or([~moves_now, ~gaps[t - 1][cell], *near(gaps[t], cell, WAZIR)])
            model.add_bool_or(moves_now, ~gaps[t - 1][cell], gaps[t][cell])
            if t > 1:
                model.add_bool_or(~moves_now, ~gaps[t - 2][cell], ~gaps[t][cell])
            for number in range(1, 9):
                model.add_bool_or(
                    ~tiles[t - 1][cell][number], gaps[t][cell], tiles[t][cell][number]
                )
    for line in magic_lines(3):
        model.add(sum(k * there for cell in line for k, there in tiles[-1][cell].items()) == 12)
    model.minimize(sum(moving.values()))
    return solve(model, threads)


def dobble(threads: int) -> Timed:
    model, side, cells = new_model(), 4, cells_of(4, 4)
    squares = [{cell: one_of(model, range(side)) for cell in cells} for _ in range(side - 1)]
    for square, k in product(squares, range(side)):
        model.add_bool_or([square[0, k][k]])
        for line in lines_of(side, side):
            model.add_exactly_one(square[cell][k] for cell in line)
    for (one, other), (i, j) in product(combinations(squares, 2), cells):
        model.add_exactly_one([both(model, [one[cell][i], other[cell][j]]) for cell in cells])
    return solve(model, threads, count=True)


def digit_product(threads: int) -> Timed:
    model, allowed, primes = new_model(), [1, 2, 3, 4, 6, 7, 8, 9], (2, 3, 7)
    digits = [one_of(model, [0, *allowed[: 3 if i == 18 else 8]]) for i in range(19)]
    values = [sum(x * there for x, there in digit.items()) for digit in digits]
    squares = {}
    for powers in product(range(0, 60, 2), range(0, 38, 2), range(0, 22, 2)):
        square = prod(p**k for p, k in zip(primes, powers, strict=True))
        own = [int(x) for x in reversed(str(square))]
        if 1 < square < 10**18 and set(own) <= set(allowed) and square % prod(own) == 0:
            squares[powers] = own
    for lower, higher in pairwise(digits):
        model.add_implication(lower[0], higher[0])
    for x in allowed:
        model.add_bool_or(digit[x] for digit in digits if x in digit)
    for powers, chosen in one_of(model, squares).items():
        own = squares[powers]
        ending = [digits[i][x] for i, x in enumerate(own)]
        model.add_bool_and([*ending, ~digits[len(own)][0]]).only_enforce_if(chosen)
        for p, k in zip(primes, powers, strict=True):
            exponent = sum(
                there
                for digit in digits
                for x, there in digit.items()
                for j in (1, 2, 3)
                if x and x % p**j == 0
            )
            residue = sum(10**i % p**k * value for i, value in enumerate(values))
            model.add(exponent == k).only_enforce_if(chosen)
            model.add(residue == p**k * model.new_int_var(0, 9 * 19, "")).only_enforce_if(chosen)
    # CP-SAT refuses so large a goal, so the upper digits are minimised first.
    number, seconds = 0, 0.0
    for half in (values[9:], values[:9]):
        goal = sum(10**i * value for i, value in enumerate(half))
        model.minimize(goal)
        least = solve(model, threads)
        seconds += least.seconds
        if least.answer is None:
            return Timed(None, seconds)
        model.add(goal == least.answer)
        number = number * 10**9 + least.answer
    return Timed(number, seconds)


def prime_square(threads: int) -> Timed:
    model, side = new_model(), 4
    primes = [p for p in range(1000, 10000) if all(p % k for k in range(2, 100))]
    spelt = [[int(x) for x in str(p)] for p in primes]
    rows = [[p, sum(s), *s, *map(s.count, range(10))] for p, s in zip(primes, spelt, strict=True)]
    board = {cell: model.new_int_var(0, 9, "") for cell in cells_of(side, side)}
    total = model.new_int_var(1, 9 * side, "")
    words: list[Any] = []
    uses = defaultdict(list)
    for line in magic_lines(side):
        word, counts = (
            model.new_int_var(1000, 9999, ""),
            [model.new_int_var(0, side, "") for _ in range(10)],
        )
        model.add_allowed_assignments([word, total, *(board[cell] for cell in line), *counts], rows)
        differs = flags(model, range(len(words)))
        for k, flag in differs.items():
            model.add(word != words[k]).only_enforce_if(flag)
            model.add(word == words[k]).only_enforce_if(~flag)
        is_new = both(model, list(differs.values()))
        words.append(word)
        for digit, count in enumerate(counts):
            uses[digit].append(used := model.new_int_var(0, side, ""))
            model.add_multiplication_equality(used, [count, is_new])
    costs = [k * (k - 1) // 2 for k in range(side * len(words) + 1)]
    paid = [model.new_int_var(0, costs[-1], "") for _ in uses]
    for cost, terms in zip(paid, uses.values(), strict=True):
        model.add_element(sum_of := model.new_int_var(0, len(costs) - 1, ""), costs, cost)
        model.add(sum_of == sum(terms))
    model.minimize(sum(paid))
    return solve(model, threads)


def frog(threads: int) -> Timed:
    """The walk is a circuit that returns to the start for free."""
    model, start = new_model(), (4, 4)
    red, index = layer(model, 10), {cell: k for k, cell in enumerate(cells_of(10, 10))}
    arcs, painters = [], defaultdict(list)
    for (row, col), k in index.items():
        if (row, col) != start:
            arcs += [(k, k, red[row, col]), (k, index[start], model.new_bool_var(""))]
        for down, right in KING:
            if (to := (row + down, col + right)) in index and to != start:
                arcs.append((k, index[to], hop := model.new_bool_var("")))
                painters[to[0] + down, to[1] + right].append(hop)
    model.add_circuit(arcs)
    model.add(red[start] == 0)
    for cell in index:
        model.add_max_equality(red[cell], painters[cell])
    return solve(model, threads, "yes")


def films(threads: int) -> Timed:
    model, sets = new_model(), range(1, 2**6)
    links = flags(model, [(s, t) for s, t in combinations(sets, 2) if s & t == s])
    lasts = flags(model, sets)
    for s in sets:
        model.add_exactly_one([lasts[s], *(links[s, t] for t in sets if (s, t) in links)])
        model.add_at_most_one(links[r, s] for r in sets if (r, s) in links)
    model.minimize(sum(s.bit_count() * lasts[s] for s in sets))
    return solve(model, threads)

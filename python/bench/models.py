"""Ten models, written for CP-SAT's Python interface with no thought of boardsat.

Each fills in a model for a size `n`. Those in `COUNTED` are asked for their count.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import combinations, pairwise, permutations, product
from random import Random
from typing import Any


def queens(model: Any, n: int) -> None:
    column = [model.new_int_var(0, n - 1, "") for _ in range(n)]
    model.add_all_different(column)
    model.add_all_different(column[row] + row for row in range(n))
    model.add_all_different(column[row] - row for row in range(n))


def magic_square(model: Any, n: int) -> None:
    rows = [[model.new_int_var(1, n * n, "") for _ in range(n)] for _ in range(n)]
    model.add_all_different(cell for row in rows for cell in row)
    diagonals = [[rows[i][i] for i in range(n)], [rows[i][-1 - i] for i in range(n)]]
    for line in [*rows, *zip(*rows, strict=True), *diagonals]:
        model.add(sum(line) == n * (n * n + 1) // 2)


def golomb_ruler(model: Any, n: int) -> None:
    marks = [model.new_int_var(0, n * n, "") for _ in range(n)]
    model.add(marks[0] == 0)
    for a, b in pairwise(marks):
        model.add(a < b)
    gaps = []
    for a, b in combinations(marks, 2):
        gaps.append(model.new_int_var(1, n * n, ""))
        model.add(gaps[-1] == b - a)
    model.add_all_different(gaps)
    model.minimize(marks[-1])


def knapsack(model: Any, n: int) -> None:
    random, taken = Random(1), [model.new_bool_var("") for _ in range(n)]
    for _ in range(3):
        model.add(sum(random.randint(10, 99) * item for item in taken) <= 25 * n)
    model.maximize(sum(random.randint(10, 99) * item for item in taken))


def job_shop(model: Any, n: int) -> None:
    random, horizon = Random(1), 20 * n * n
    makespan = model.new_int_var(0, horizon, "")
    machines: list[list[Any]] = [[] for _ in range(n)]
    for _ in range(n):
        end = 0
        for machine in random.sample(machines, n):
            start, length = model.new_int_var(0, horizon, ""), random.randint(1, 20)
            machine.append(model.new_fixed_size_interval_var(start, length, ""))
            model.add(start >= end)
            end = start + length
        model.add(makespan >= end)
    for machine in machines:
        model.add_no_overlap(machine)
    model.minimize(makespan)


def project(model: Any, n: int) -> None:
    random, horizon = Random(1), 9 * n
    lengths = [random.randint(1, 9) for _ in range(n)]
    starts = [model.new_int_var(0, horizon, "") for _ in range(n)]
    for a, b in combinations(range(n), 2):
        if random.random() < 0.2:
            model.add(starts[a] + lengths[a] <= starts[b])
    tasks = [model.new_fixed_size_interval_var(starts[i], lengths[i], "") for i in range(n)]
    for _ in range(2):
        model.add_cumulative(tasks, [random.randint(0, 6) for _ in range(n)], 10)
    makespan = model.new_int_var(0, horizon, "")
    model.add_max_equality(makespan, [starts[i] + lengths[i] for i in range(n)])
    model.minimize(makespan)


def salesman(model: Any, n: int) -> None:
    random = Random(1)
    towns = [(random.randrange(100), random.randrange(100)) for _ in range(n)]
    arcs = [(a, b, model.new_bool_var("")) for a, b in permutations(range(n), 2)]
    model.add_circuit(arcs)
    model.minimize(sum(round(math.dist(towns[a], towns[b])) * used for a, b, used in arcs))


def roster(model: Any, n: int) -> None:
    random, nurses, days, shifts = Random(1), range(n), range(2 * n), range(3)
    works = {key: model.new_bool_var("") for key in product(nurses, days, shifts)}
    for day, shift in product(days, shifts):
        model.add_exactly_one(works[nurse, day, shift] for nurse in nurses)
    for nurse in nurses:
        for day in days:
            model.add_at_most_one(works[nurse, day, shift] for shift in shifts)
        for day, after in pairwise(days):
            model.add_implication(works[nurse, day, 2], ~works[nurse, after, 0])
        model.add(sum(works[nurse, day, shift] for day in days for shift in shifts) == 6)
    model.maximize(sum(shift for shift in works.values() if random.random() < 0.2))


def colouring(model: Any, n: int) -> None:
    random, colours = Random(1), [model.new_int_var(1, n, "") for _ in range(n)]
    for a, b in combinations(colours, 2):
        if random.random() < 0.3:
            model.add(a != b)
    used = model.new_int_var(1, n, "")
    model.add_max_equality(used, colours)
    model.minimize(used)


def warehouses(model: Any, n: int) -> None:
    random, sites = Random(1), range(n // 3)
    is_open = [model.new_bool_var("") for _ in sites]
    costs = [random.randint(30, 60) * site for site in is_open]
    for _ in range(n):
        supplier, cost = model.new_int_var(0, sites[-1], ""), model.new_int_var(1, 50, "")
        model.add_element(supplier, [random.randint(1, 50) for _ in sites], cost)
        for site in sites:
            model.add(supplier != site).only_enforce_if(~is_open[site])
        costs.append(cost)
    model.minimize(sum(costs))


COUNTED = {queens}

#: The size for the benchmark, and a smaller one for the tests.
SIZES: dict[Callable[[Any, int], None], tuple[int, int]] = {
    queens: (10, 6),
    magic_square: (6, 3),
    golomb_ruler: (8, 5),
    knapsack: (40, 12),
    job_shop: (7, 3),
    project: (20, 6),
    salesman: (15, 6),
    roster: (7, 4),
    colouring: (40, 10),
    warehouses: (24, 6),
}

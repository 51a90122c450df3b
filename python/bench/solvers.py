"""Puts a model of `models.py` to CP-SAT or to boardsat, on one thread.

Each gives the count, the optimum or "yes"; or None if the time ran out.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from models import COUNTED
from ortools.sat.python import cp_model

import boardsat
from boardsat import Expr


@dataclass
class Constraint:
    truth: Expr

    def only_enforce_if(self, condition: Expr) -> None:
        self.truth = condition.implies(self.truth)


class Translation:
    """CP-SAT's methods, each as the one line that a user would write for it."""

    def __init__(self) -> None:
        self.model = boardsat.Model()
        self.constraints: list[Constraint] = []
        self.minimize, self.maximize = self.model.minimise, self.model.maximise

    def new_int_var(self, least: int, most: int, _name: str) -> Expr:
        return self.model.integer(least, most)

    def new_bool_var(self, _name: str) -> Expr:
        return self.model.truth()

    def new_fixed_size_interval_var(self, start: Expr, length: int, _name: str) -> tuple[Expr, int]:
        return start, length

    def add(self, truth: Expr) -> Constraint:
        self.constraints.append(Constraint(truth))
        return self.constraints[-1]

    def add_all_different(self, items: Iterable[Expr]) -> None:
        self.add(boardsat.all_different(items))

    def add_exactly_one(self, truths: Iterable[Expr]) -> None:
        self.add(boardsat.Array(truths).sum() == 1)

    def add_at_most_one(self, truths: Iterable[Expr]) -> None:
        self.add(boardsat.Array(truths).sum() <= 1)

    def add_implication(self, condition: Expr, truth: Expr) -> None:
        self.add(condition.implies(truth))

    def add_max_equality(self, target: Expr, items: list[Expr]) -> None:
        self.add(target == boardsat.maximum(items))

    def add_element(self, index: Expr, items: list[int], target: Expr) -> None:
        self.add(target == boardsat.element(items, index))

    def add_circuit(self, arcs: list[tuple[int, int, Expr]]) -> None:
        self.add(boardsat.circuit(arcs))

    def add_no_overlap(self, tasks: list[tuple[Expr, int]]) -> None:
        self.add(boardsat.no_overlap(*zip(*tasks, strict=True)))

    def add_cumulative(self, tasks: list[tuple[Expr, int]], demands: list[int], most: int) -> None:
        starts, lengths = zip(*tasks, strict=True)
        self.add(boardsat.cumulative(starts, lengths, demands, most))


def translated(state: Callable[[Any, int], None], size: int) -> boardsat.Model:
    translation = Translation()
    state(translation, size)
    translation.model.require(each.truth for each in translation.constraints)
    return translation.model


def by_boardsat(state: Callable[[Any, int], None], size: int, limit: float) -> object:
    answer = translated(state, size).solve(count=state in COUNTED, threads=1, timeout=limit)
    if answer.answer == "unknown" or answer.optimal is False:
        return None
    return next(each for each in (answer.count, answer.value, answer.answer) if each is not None)


class Counter(cp_model.CpSolverSolutionCallback):
    found = 0

    def on_solution_callback(self) -> None:
        self.found += 1


def by_cp_sat(state: Callable[[Any, int], None], size: int, limit: float) -> object:
    model, solver, counter = cp_model.CpModel(), cp_model.CpSolver(), Counter()
    state(model, size)
    solver.parameters.num_workers = 1
    solver.parameters.max_time_in_seconds = limit
    solver.parameters.enumerate_all_solutions = state in COUNTED
    status = solver.solve(model, counter)
    if status != cp_model.OPTIMAL:
        return "no" if status == cp_model.INFEASIBLE else None
    if state in COUNTED:
        return counter.found
    return round(solver.objective_value) if model.has_objective() else "yes"

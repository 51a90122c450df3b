"""Tours by CP-SAT and by PySAT, each in its best known setting.

Their times leave out Python's start-up and the building of the model.
"""

from __future__ import annotations

import itertools
import time

from harness import Timed

# A leaper's two lengths, the ranks and files, "all", "dark" or "light", and whether it is closed.
Tour = tuple[int, int, int, int, str, bool]

# A vertex with more edges gets a counter, since its triples would be too many.
MOST_WITHOUT_COUNTER = 16


def neighbours(tour: Tour) -> list[list[int]]:
    a, b, rows, cols, squares, _ = tour
    colours = {"dark": [0], "light": [1], "all": [0, 1]}[squares]
    cells = [(r, c) for r in range(rows) for c in range(cols) if (r + c) % 2 in colours]
    vertex = {cell: number for number, cell in enumerate(cells)}
    steps = {(s * p, t * q) for p, q in ((a, b), (b, a)) for s in (1, -1) for t in (1, -1)}
    reached = ([(r + p, c + q) for p, q in sorted(steps)] for r, c in cells)
    return [[vertex[cell] for cell in targets if cell in vertex] for targets in reached]


def circuit(tour: Tour, longest: bool, linearization: int, threads: int, limit: float) -> Timed:
    """The verdict by AddCircuit; or, if `longest`, the most cells."""
    return circuit_in(neighbours(tour), tour[5], longest, linearization, threads, limit)


def circuit_in(
    graph: list[list[int]],
    closed: bool,
    longest: bool,
    linearization: int,
    threads: int,
    limit: float,
) -> Timed:
    from ortools.sat.python import cp_model

    # AddCircuit would pass over a cell that has no arcs.
    if not longest and not all(graph):
        return Timed("no", 0.0)
    model = cp_model.CpModel()
    pairs = [(u, v) for u, targets in enumerate(graph) for v in targets]
    if not closed:
        pairs += [pair for u in range(len(graph)) for pair in ((u, len(graph)), (len(graph), u))]
    arcs = [(u, v, model.new_bool_var("")) for u, v in pairs]
    skips = [(u, u, model.new_bool_var("")) for u in range(len(graph)) if longest]
    model.add_circuit(arcs + skips)
    if longest:
        model.minimize(sum(skip for _, _, skip in skips))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = threads
    solver.parameters.linearization_level = linearization
    solver.parameters.max_time_in_seconds = limit
    status = solver.solve(model)
    found = len(graph) - round(solver.objective_value) if longest else "yes"
    answers = {cp_model.OPTIMAL: found, cp_model.INFEASIBLE: "no"}
    return Timed(answers.get(status), solver.wall_time)


def circuit_table(tours: list[Tour], answers: list[str], threads: int) -> Timed:
    """Many small boards in one process, each with the setting that suits its known answer."""
    levels = [1 if answer == "yes" else 2 for answer in answers]
    runs = [circuit(t, False, level, threads, 60) for t, level in zip(tours, levels, strict=True)]
    return Timed([run.answer for run in runs], sum(run.seconds for run in runs))


def cycles_of(links: list[list[int]]) -> list[list[int]]:
    seen, cycles = [False] * len(links), []
    for start in range(len(links)):
        cycle, previous, vertex = [], links[start][1], start
        while not seen[vertex]:
            seen[vertex] = True
            cycle.append(vertex)
            previous, vertex = vertex, sum(links[vertex]) - previous
        if cycle:
            cycles.append(cycle)
    return cycles


def join_cycles(graph: list[list[int]], links: list[list[int]]) -> None:
    """Joins cycles across quadrilaterals, until none is left."""
    joined = True
    while joined:
        joined, members = False, dict(enumerate(cycles_of(links)))
        cycle_of = {vertex: number for number, cycle in members.items() for vertex in cycle}
        for a, c in ((u, v) for u, targets in enumerate(graph) for v in targets):
            for b, d in itertools.product(links[a], links[c]):
                if cycle_of[a] != cycle_of[c] and d in graph[b]:
                    for vertex, old, new in ((a, b, c), (b, a, d), (c, d, a), (d, c, b)):
                        links[vertex][links[vertex].index(old)] = new
                    small, large = sorted((cycle_of[a], cycle_of[c]), key=lambda n: len(members[n]))
                    cycle_of.update(dict.fromkeys(members[small], large))
                    members[large] += members.pop(small)
                    joined = True


def cuts_and_joining(tour: Tour) -> Timed:
    """A closed tour by CaDiCaL with undirected cuts. Only the solver is timed: joining is free."""
    return cuts_and_joining_in(neighbours(tour))


def cuts_and_joining_in(graph: list[list[int]]) -> Timed:
    from pysat.card import CardEnc
    from pysat.solvers import Cadical195

    moves = [(u, v) for u, targets in enumerate(graph) for v in targets if u < v]
    variable = {pair: x for x, (u, v) in enumerate(moves, 1) for pair in ((u, v), (v, u))}
    solver, seconds = Cadical195(), 0.0
    for u, targets in enumerate(graph):
        literals = [variable[u, v] for v in targets]
        if len(literals) > MOST_WITHOUT_COUNTER:
            counter = CardEnc.equals(literals, 2, top_id=max(len(moves), solver.nof_vars()))
            solver.append_formula(counter.clauses)
            continue
        solver.append_formula(itertools.combinations(literals, len(literals) - 1))
        solver.append_formula(itertools.combinations([-x for x in literals], 3))
    while True:
        started = time.perf_counter()
        is_satisfiable = solver.solve()
        seconds += time.perf_counter() - started
        if not is_satisfiable:
            return Timed("no", seconds)
        model = solver.get_model()
        links = [[v for v in row if model[variable[u, v] - 1] > 0] for u, row in enumerate(graph)]
        join_cycles(graph, links)
        cycles = cycles_of(links)
        if len(cycles) == 1:
            return Timed("yes", seconds)
        for inside in map(set, cycles):
            solver.add_clause([variable[u, v] for u in inside for v in graph[u] if v not in inside])

"""Tours with clues beside CP-SAT; and what used moves, sequences and draws cost."""

from __future__ import annotations

import json
import random
import tempfile
from dataclasses import replace
from pathlib import Path

from harness import Bench, Timed, total

LEAPS = {"king": [(0, 1), (1, 1)], "knight": [(1, 2)]}
PEER_LIMIT = 60

# Pairs of a vertex and its number, from 1.
Clues = list[tuple[int, int]]


def move_graph(piece: str, side: int) -> list[list[int]]:
    leaps = LEAPS[piece] + [(b, a) for a, b in LEAPS[piece]]
    steps = sorted({(s * a, t * b) for a, b in leaps for s in (1, -1) for t in (1, -1)})
    return [
        [(r + a) * side + c + b for a, b in steps if 0 <= r + a < side and 0 <= c + b < side]
        for r in range(side)
        for c in range(side)
    ]


def random_clues(piece: str, side: int, how_many: int, seed: int) -> Clues:
    """Some numbers of a random tour, made by turning round the end of a path many times."""
    graph, chance = move_graph(piece, side), random.Random(seed)
    path, turns = [0], 0
    while len(path) < len(graph) or turns < 100 * len(graph):
        turns += 1
        if chance.random() < 0.5:
            path.reverse()
        step = chance.choice(graph[path[-1]])
        if step in path:
            place = path.index(step) + 1
            path[place:] = reversed(path[place:])
        else:
            path.append(step)
    return chance.sample([(vertex, number) for number, vertex in enumerate(path, 1)], how_many)


def cp_sat(piece: str, side: int, clues: Clues, by_circuit: bool, threads: int) -> Timed:
    """By a circuit with a number for each cell, or by a Boolean for each cell and number."""
    from ortools.sat.python import cp_model

    graph, model = move_graph(piece, side), cp_model.CpModel()
    cells = range(len(graph))
    if by_circuit:
        numbers = [model.new_int_var(1, len(graph), "") for _ in cells]
        arcs = [(u, v, model.new_bool_var("")) for u in cells for v in graph[u]]
        for u, v, used in arcs:
            model.add(numbers[v] == numbers[u] + 1).only_enforce_if(used)
        ends = [pair for u in cells for pair in ((u, len(graph)), (len(graph), u))]
        model.add_circuit(arcs + [(u, v, model.new_bool_var("")) for u, v in ends])
        model.add_all_different(numbers)
        for vertex, number in clues:
            model.add(numbers[vertex] == number)
    else:
        has = [[model.new_bool_var("") for _ in cells] for _ in cells]
        for u in cells:
            model.add_exactly_one(has[u])
            model.add_exactly_one(has[v][u] for v in cells)
            for k, other in ((k, k + way) for k in cells for way in (1, -1) if k + way in cells):
                model.add_bool_or([~has[u][k], *(has[v][other] for v in graph[u])])
        model.add_bool_and(has[vertex][number - 1] for vertex, number in clues)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = threads
    solver.parameters.linearization_level = 0
    solver.parameters.max_time_in_seconds = PEER_LIMIT
    is_solved = solver.solve(model) == cp_model.OPTIMAL
    return Timed("yes" if is_solved else None, solver.wall_time)


def against_cp_sat(bench: Bench, job: str, piece: str, side: int, how_many: int) -> None:
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(10 if bench.full else 3):
            clues, file = random_clues(piece, side, how_many, seed), Path(folder) / f"{seed}.txt"
            file.write_text(" ".join(f"({v // side},{v % side})={number}" for v, number in clues))
            ours.append(bench.boardsat(f"tour {piece} {side} --clues {file}").pick("answer"))
            models = [
                bench.peer(cp_sat, piece, side, clues, by_circuit, bench.threads, limit=600)
                for by_circuit in (False, True)
            ]
            theirs.append(min(models, key=lambda result: result.seconds))
    job = f"{job} ({len(ours)} random sets of clues)"
    bench.compare(job, total(ours), "CP-SAT, the faster of two models", total(theirs), target=1)


def run(bench: Bench) -> None:
    against_cp_sat(bench, "Hidato, 9x9 with 25 clues", "king", 9, 25)
    against_cp_sat(bench, "Knight's tour of 8x8 with ten clues", "knight", 8, 10)

    plain = "tour knight 100 --closed"
    used = bench.boardsat(f"{plain} --use j10-k12,t50-v51,ax50-ay52,cc80-ce81").pick("answer")
    without = bench.boardsat(plain).pick("answer")
    bench.compare("Closed tour of 100x100, using four moves", used, "without", without, target=0.5)

    strip = "tour knight 5x{n} --closed --count"
    command = [str(bench.binary), "sequence", "1..200", "--json", "--", *strip.split()]
    every = bench.process([*command, "--threads", str(bench.threads)])
    every = replace(every, answer=json.loads(every.answer)["terms"]["200"])
    last = bench.boardsat(strip.format(n=200)).pick("count")
    bench.compare("Closed tours of 5x1 to 5x200", every, "5x200 alone", last, target=0.5)

    draws = bench.boardsat("tour knight 6x8 --closed --random --limit 1000")
    bench.record("1,000 uniform closed tours of 6x8", replace(draws, answer=None))

"""Finding and refuting tours, and longest paths, beside CP-SAT and PySAT."""

from __future__ import annotations

from harness import ROOT, Bench, total
from tour_peers import Tour, circuit, circuit_table, cuts_and_joining

KNIGHT, ZEBRA, GIRAFFE, ANTELOPE = (1, 2), (2, 3), (1, 4), (3, 4)
PEER_LIMIT = 30

# The open tours that flow alone cannot refute, and the closed ones that defeat plain SAT.
HARD: list[Tour] = [
    *((*leaper, rows, cols, "all", False) for leaper, rows, cols in [
        (GIRAFFE, 8, 8), (GIRAFFE, 11, 11), (ZEBRA, 5, 12), (ZEBRA, 12, 12), (ANTELOPE, 24, 24),
        ((2, 5), 16, 16), ((2, 5), 10, 28), ((1, 6), 15, 18), ((2, 7), 14, 23), ((2, 7), 24, 24),
    ]),
    (*KNIGHT, 7, 7, "all", True), (*ZEBRA, 12, 16, "all", True), (*GIRAFFE, 8, 16, "all", True),
    (*GIRAFFE, 5, 16, "all", True), (1, 3, 4, 16, "dark", True),
]  # fmt: skip


def arguments(tour: Tour) -> str:
    a, b, rows, cols, squares, closed = tour
    return f"tour {a},{b} {rows}x{cols} --squares {squares} {'--closed' if closed else '--open'}"


def squares(leapers: list[tuple[int, int]], sides: list[int], closed: bool = True) -> list[Tour]:
    return [(a, b, side, side, "all", closed) for a, b in leapers for side in sides]


def against_cp_sat(bench: Bench, job: str, tours: list[Tour], aim: str, target: float) -> None:
    flag, field = (" --longest", "size") if aim == "longest" else ("", "answer")
    ours = total(bench.boardsat(arguments(tour) + flag).pick(field) for tour in tours)
    settings = (aim == "longest", 1 if aim == "find" else 2, bench.threads, PEER_LIMIT)
    theirs = total(bench.peer(circuit, tour, *settings, limit=600) for tour in tours)
    bench.compare(f"{job} ({len(tours)} questions)", ours, "CP-SAT", theirs, target=target)


def known_table(bench: Bench) -> None:
    lines = (ROOT / "tests/data/tour-existence.tsv").read_text().splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")][1:]
    tours: list[Tour] = []
    for piece, board, colour, kind, _ in rows:
        a, b, ranks, files = map(int, [*piece.split(","), *board.split("x")])
        tours.append((a, b, ranks, files, colour, kind == "closed"))

    ours = total(bench.in_process(arguments(tour), repeats=1).pick("answer") for tour in tours)
    theirs = bench.peer(circuit_table, tours, [row[4] for row in rows], bench.threads, limit=900)
    job = f"The {len(tours)} known boards, without start-up"
    bench.compare(job, ours, "CP-SAT", theirs, target=20)


def run(bench: Bench) -> None:
    found = squares([KNIGHT, ZEBRA], [20, 30, 40, 50] if bench.full else [20, 30])
    against_cp_sat(
        bench, f"Closed tours, 20x20 to {found[-1][2]}x{found[-1][3]}", found, "find", 100
    )
    large = squares([KNIGHT, ZEBRA], [100, 200] if bench.full else [100])
    ours = total(bench.boardsat(arguments(tour)).pick("answer") for tour in large)
    theirs = total(bench.peer(cuts_and_joining, tour, limit=600) for tour in large)
    job = f"Closed tours, 100x100{' and 200x200' if bench.full else ''} ({len(large)} questions)"
    bench.compare(job, ours, "PySAT", theirs, target=10)
    against_cp_sat(bench, "Hard refutations, our proof checked", HARD, "refute", 10)
    leapers, sides = [ZEBRA, GIRAFFE, ANTELOPE], [8, 9, 10, 11]
    paths = squares(leapers, sides) + squares(leapers, sides, closed=False)
    against_cp_sat(bench, "Longest paths, 8x8 to 11x11", paths, "longest", 1)
    known_table(bench)
    for piece in ("knight", "zebra"):
        result = bench.boardsat(f"tour {piece} 1000 --closed").pick("answer")
        bench.record(f"Closed {piece} tour of 1000x1000", result, target="2 s, 400 MB")
    for question in [
        "knight 1000 --closed --symmetry half-turn",
        "2,7 25x30",
        "knight 6 --longest --uncrossed",
        "knight 7 --longest --uncrossed",
    ]:
        bench.record(f"`tour {question}`", bench.boardsat(f"tour {question}"))

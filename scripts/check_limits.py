#!/usr/bin/env python3
"""Ask large questions of every kind under limits, and list those that pass one. Linux only.

Each question runs under `ulimit -v` of 1 GB, and must end with an answer, "unknown" or a refusal.
It must hold at most 1.25 times --memory plus 20 MB, and end within a second of --timeout or Ctrl-C.
With --no-clock nothing is timed, and a small --memory ends each question soon.
"""

import argparse
import json
import os
import random
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

MEGABYTE = 1 << 20
CAP = 1_000_000 * 1024
PUZZLES = Path(__file__).resolve().parent.parent / "puzzles"
LEAPERS = ["knight", "zebra", "camel", "king", "giraffe", "fiveleaper"]
RIDERS = ["queen", "bishop", "rook", "nightrider", "empress"]
# A run that nothing has ended by then is killed, and reported.
PATIENCE = 20.0


def size(rng: random.Random, least: int, most: int) -> int:
    """Evenly spread over the orders of magnitude."""
    return round(least * float((most / least) ** rng.random()))


def tour(rng: random.Random) -> str:
    flags = ["", "--closed", "--longest", "--count", "--closed --count", "--method sat", "--all",
             "--symmetry half-turn", "--longest --proof proof.json", "--length 30 --count",
             "--closed --use a1-b3", "--closed --random"]  # fmt: skip
    flag = rng.choice(flags)
    piece = "knight" if "--use" in flag else rng.choice(LEAPERS)
    return f"tour {piece} {size(rng, 30, 5000)}x{size(rng, 30, 5000)} {flag}"


def uncrossed(rng: random.Random) -> str:
    piece, most = rng.choice([("queen", 24), ("empress", 24), ("knight", 600)])
    return f"tour {piece} {size(rng, 12, most)} --uncrossed {rng.choice(['', '--longest'])}"


def place(rng: random.Random) -> str:
    flags = ["", "--dominate", "--count", "--count --distinct", "--attacks-at-most 1", "--all",
             "--any --count", "--method sat", "--dominate --proof proof.json"]  # fmt: skip
    return f"place {rng.choice(LEAPERS + RIDERS)} {size(rng, 40, 3000)} {rng.choice(flags)}"


def export(rng: random.Random) -> str:
    side = size(rng, 40, 2000)
    question = rng.choice([f"tour knight {side}", f"place queen {side} --pieces {side}"])
    return f"{question} {rng.choice(['--dimacs', '--opb', '--lp'])} export"


def ponder(rng: random.Random) -> str:
    return rng.choice(
        [f"ponder --size {size(rng, 30, 1000)}", f"ponder --size {size(rng, 17, 32)} --spectrum"]
    )


def layers(rng: random.Random) -> str:
    side = size(rng, 10, 250)
    return f"{rng.choice(['tour knight', 'place queen', 'place knight'])} {side}x{side}x{side}"


def puzzle(rng: random.Random) -> str:
    name = rng.choice(["peaceable-queens.toml", "ponder-2008-08.toml", "ponder-2012-12.toml"])
    return f"solve {PUZZLES / name} --board {size(rng, 30, 1500)} {rng.choice(['', '--count'])}"


def graph(rng: random.Random) -> str:
    return f"graph {rng.choice(LEAPERS + RIDERS)} {size(rng, 100, 5000)}"


def theorem(rng: random.Random) -> str:
    return f"theorem {rng.choice(['4,9', '7,12', '10,21'])} {rng.choice(['', '--closed'])}"


def sequence(rng: random.Random) -> str:
    first = size(rng, 12, 500)
    inner = rng.choice(["tour knight {n} --count", "place queen {n} --dominate"])
    return f"sequence {first}..{first} -- {inner}"


KINDS: list[Callable[[random.Random], str]] = [
    tour, place, uncrossed, export, ponder, layers, puzzle, tour, place, graph, theorem, sequence,
]  # fmt: skip


@dataclass
class Trial:
    question: str
    megabytes: int | None = None
    timeout: float | None = None
    interrupt: float | None = None

    def arguments(self) -> list[str]:
        words = self.question.split()
        if words[0] == "graph":
            return [*words, "--json"]
        words += ["--memory", f"{self.megabytes}M"] if self.megabytes else []
        words += ["--timeout", str(self.timeout)] if self.timeout else []
        prints_json = "export" not in words and words[0] != "sequence"
        return [*words, "--threads", "2", *(["--json"] if prints_json else [])]


def draw(rng: random.Random, number: int, has_clock: bool) -> Trial:
    question = KINDS[number % len(KINDS)](rng)
    if question.startswith("graph"):
        return Trial(question, interrupt=1 if has_clock else None)
    if not has_clock:
        # The time limit only spares the machine a question that fits and is hard.
        return Trial(question, megabytes=rng.choice([16, 40]), timeout=0.3)
    megabytes = rng.choice([None, 50, 200])
    if rng.random() < 0.25:
        return Trial(question, megabytes, interrupt=1)
    return Trial(question, megabytes, timeout=rng.choice([0.5, 1.5]))


def faults(binary: str, trial: Trial, has_clock: bool) -> list[str]:
    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with (folder / "out").open("wb") as out, (folder / "err").open("wb") as err:
            command = [binary, "-q", *trial.arguments()]
            child = subprocess.Popen(command, cwd=folder, stdout=out, stderr=err, preexec_fn=cap)
        started, is_signalled = time.monotonic(), False
        while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
            seconds = time.monotonic() - started
            if seconds > PATIENCE:
                os.kill(child.pid, signal.SIGKILL)
            elif trial.interrupt and seconds > trial.interrupt and not is_signalled:
                os.kill(child.pid, signal.SIGINT)
                is_signalled = True
            time.sleep(0.005)
        seconds, peak = time.monotonic() - started, ended[2].ru_maxrss * 1024
        status = child.returncode = os.waitstatus_to_exitcode(ended[1])
        complaint = (folder / "err").read_text()[:200].strip()
        with (folder / "out").open() as printed:
            start = printed.read(1 << 16)
        has_draft = any(folder.glob(".boardsat-*"))

    found = []
    if status not in (0, 2, 3, *((130, -signal.SIGINT) if is_signalled else ())):
        found.append(f"status {status}: {complaint}")
    if "Usage:" in complaint or "cannot read" in complaint:
        found.append(f"the question is malformed: {complaint}")
    if "allocation" in complaint or "bad_alloc" in complaint:
        found.append(f"an allocation failed: {complaint}")
    if status == 3 and start.endswith("}\n") and start.count("\n") == 1:
        found += ["a limit read as no"] * (json.loads(start).get("answer") == "no")
    if has_draft:
        found.append("a draft was left behind")
    if trial.megabytes and peak > (1.25 * trial.megabytes + 20) * MEGABYTE:
        found.append(f"{peak // MEGABYTE} MB")
    limit = trial.timeout or trial.interrupt
    if has_clock and limit and seconds > limit + 1:
        found.append(f"{seconds - limit:.1f} s late")
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--questions", type=int, default=120)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-clock", action="store_true")
    args = parser.parse_args()
    binary, rng, failed = os.path.abspath(args.binary), random.Random(args.seed), 0
    for number in range(args.questions):
        trial = draw(rng, number, not args.no_clock)
        if found := faults(binary, trial, not args.no_clock):
            failed += 1
            signalled = " (interrupted)" if trial.interrupt else ""
            print(f"{' '.join(trial.arguments())}{signalled}: {'; '.join(found)}", flush=True)
    print(f"{args.questions - failed} of {args.questions} questions kept their limits.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())

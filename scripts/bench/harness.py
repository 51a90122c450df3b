"""What every benchmark suite shares: timing a process, comparing answers, and the table.

A suite is a file in this folder with a function `run(bench: Bench) -> None`. Each measurement is
a process of its own, so one cannot warm another's caches or inflate its memory.
"""

from __future__ import annotations

import importlib
import inspect
import json
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

FOLDER = Path(__file__).resolve().parent
ROOT = FOLDER.parents[1]

Command = tuple[str, ...]

# A child's peak memory starts at its parent's, so a bare interpreter starts it, not the suite.
# That leaves a floor of about 8 MB under every figure.
LAUNCHER = """
import os, signal, sys, time
report, limit, *command = sys.argv[1:]
started = time.perf_counter()
child = os.posix_spawnp(command[0], command, os.environ)
signal.signal(signal.SIGALRM, lambda *_: os.kill(child, signal.SIGKILL))
signal.setitimer(signal.ITIMER_REAL, float(limit))
_, status, usage = os.wait4(child, 0)
seconds = time.perf_counter() - started
signal.setitimer(signal.ITIMER_REAL, 0)
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
busy = usage.ru_utime + usage.ru_stime
with open(report, "w") as file:
    print(os.waitstatus_to_exitcode(status), seconds, peak, busy, file=file)
"""


class BenchError(Exception):
    """A program failed, or two answers differ."""


class Timed(NamedTuple):
    """What a peer returns to leave its start-up and model building out of its time."""

    answer: Any
    seconds: float


@dataclass(frozen=True)
class Result:
    """One measurement, or several taken together."""

    seconds: float
    peak_bytes: int
    answer: Any = None
    #: False if a time limit ended it. Then `seconds` is a lower bound.
    finished: bool = True
    #: The command lines that were timed, and the processor time of a single run.
    commands: tuple[Command, ...] = ()
    processor_seconds: float = 0

    def pick(self, *names: str) -> Result:
        """The same, with the answer cut down to one JSON field, or to a list of several."""
        if not self.finished:
            return replace(self, answer=None)
        values = [self.answer[name] for name in names]
        return replace(self, answer=values[0] if len(values) == 1 else values)


def _combine(results: Iterable[Result], seconds: Callable[[list[float]], float]) -> Result:
    parts = list(results)
    return Result(
        seconds([part.seconds for part in parts]),
        max(part.peak_bytes for part in parts),
        [part.answer if part.finished else None for part in parts],
        all(part.finished for part in parts),
        tuple(dict.fromkeys(command for part in parts for command in part.commands)),
    )


def median(results: Iterable[Result]) -> Result:
    """The median time of different runs, such as one for each seed, and all their answers."""
    return _combine(results, statistics.median)


def total(results: Iterable[Result]) -> Result:
    """The summed time of different jobs, and all their answers."""
    return _combine(results, sum)


def agree(ours: Any, theirs: Any) -> bool:
    """Whether two answers are equal as text. `None`, from an unfinished run, agrees with all."""
    if isinstance(ours, list) and isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(agree, ours, theirs))
    return ours is None or theirs is None or str(ours) == str(theirs)


def _time(result: Result) -> str:
    seconds = result.seconds
    text = f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"
    return text if result.finished else f"over {text}"


def _memory(result: Result) -> str:
    return f"{result.peak_bytes / 1e6:.0f} MB"


@dataclass
class Bench:
    """Runs the programs, and collects the rows of the table."""

    binary: Path
    #: The threads that every program gets, unless a job says otherwise.
    threads: int
    #: Whether to add the jobs that take minutes.
    full: bool = False
    rows: list[list[str]] = field(default_factory=list)
    #: The folder of .hcp files for the suite `graphs`, which the project does not hold.
    graphs: Path | None = None
    #: The same for the suite `blocked_queens`.
    blocked_queens: Path | None = None
    #: The same for the suite `grids`.
    grids: Path | None = None

    def process(self, command: Sequence[str], *, limit: float = 600, repeats: int = 1) -> Result:
        """Times a whole process. The answer is its standard output; status 3 is unfinished."""
        runs = [self._launch(command, limit)]
        # A slow run has little noise, and is not worth waiting for again.
        while len(runs) < repeats and sum(run.seconds for run in runs) < 3:
            runs.append(self._launch(command, limit))
        return replace(median(runs), answer=runs[0].answer)

    def boardsat(
        self, arguments: str, *, threads: int | None = None, limit: float = 600, repeats: int = 5
    ) -> Result:
        """Times `boardsat ARGUMENTS --json` as a whole process, as the median of a few runs.

        The answer is its JSON: a list of objects if it prints more or fewer lines than one.
        """
        command = [str(self.binary), *shlex.split(arguments), "--json", "-q"]
        if command[1] not in ("check", "decode", "merge", "graph"):
            command += ["--threads", str(threads or self.threads)]
        result = self.process(command, limit=limit, repeats=repeats)
        lines = result.answer.splitlines(keepends=True)
        objects = [json.loads(line) for line in lines if line.endswith("\n")]
        return replace(result, answer=objects[0] if len(objects) == 1 else objects)

    def in_process(self, arguments: str, *, repeats: int = 5) -> Result:
        """As `boardsat`, by the program's own clock, for a peer whose start-up is left out too.

        That leaves out loading the program and printing, but not building the model or checking.
        """
        runs = [self.boardsat(arguments, repeats=1)]
        while len(runs) < repeats and sum(run.seconds for run in runs) < 3:
            runs.append(self.boardsat(arguments, repeats=1))
        return replace(runs[0], seconds=statistics.median(run.answer["seconds"] for run in runs))

    def on_one_and_two_threads(self, arguments: str, name: str) -> tuple[Result, Result]:
        """Medians of five runs each, taken in turns so that a slow spell falls on both."""
        runs = [self.boardsat(arguments, threads=n, repeats=1).pick(name) for n in (1, 2) * 5]
        return median(runs[::2]), median(runs[1::2])

    def peer(
        self, function: Callable[..., Any], *arguments: Any, limit: float = 60, repeats: int = 1
    ) -> Result:
        """Calls a top-level function of a suite in a new process, with JSON arguments and answer.

        The whole process is timed, unless the function returns `Timed`. The limit is on the whole
        process, so a peer with a long set-up should keep its own, and then return `Timed(None, t)`.
        """
        module = Path(inspect.getfile(function)).stem
        runs: list[Result] = []
        while not runs or (len(runs) < repeats and runs[0].finished):
            with tempfile.NamedTemporaryFile("w+") as channel:
                json.dump(arguments, channel)
                channel.flush()
                call = [sys.executable, __file__, module, function.__name__, channel.name]
                result = replace(self._launch(call, limit), answer=None)
                if result.finished:
                    answer, seconds = json.loads(Path(channel.name).read_text())
                    seconds = result.seconds if seconds is None else seconds
                    result = Result(seconds, result.peak_bytes, answer, answer is not None)
            runs.append(result)
        return replace(median(runs), answer=runs[0].answer)

    def compare(
        self, job: str, ours: Result, peer: str, theirs: Result, *, target: float | None = None
    ) -> None:
        """Adds a row, once the answers agree. `target` is the ratio that the job aims at."""
        if not agree(ours.answer, theirs.answer):
            raise BenchError(
                f"{job}: we say {ours.answer!s:.300}, and {peer} says {theirs.answer!s:.300}"
            )
        ratio = theirs.seconds / ours.seconds
        bound = {(True, True): "", (True, False): "over ", (False, True): "under "}.get(
            (ours.finished, theirs.finished)
        )
        shown = "" if bound is None else f"{bound}{ratio:,.{0 if ratio >= 20 else 2}f}"
        is_met = target is not None and ours.finished and ratio >= target
        goal = "" if target is None else f"{target:g}, {'met' if is_met else 'missed'}"
        self._add(job, ours, [peer, _time(theirs), _memory(theirs), shown, goal])

    def record(self, job: str, ours: Result, *, target: str = "") -> None:
        """Adds a row for a job that has no peer."""
        self._add(job, ours, ["", "", "", "", target])

    def table(self) -> str:
        """The rows as Markdown. A ratio is the peer's time over ours."""
        head = ["Job", "boardsat", "Memory", "Peer", "Time", "Memory", "Ratio", "Target"]
        rule = ["---", "--:", "--:", "---", "--:", "--:", "--:", "---"]
        return "\n".join(f"| {' | '.join(row)} |" for row in [head, rule, *self.rows])

    def _add(self, job: str, ours: Result, rest: list[str]) -> None:
        self.rows.append([job, _time(ours), _memory(ours), *rest])
        print(" | ".join(self.rows[-1]), file=sys.stderr, flush=True)

    def _launch(self, command: Sequence[str], limit: float) -> Result:
        # Output goes to a file, so that a slow reader is no part of the time.
        with tempfile.NamedTemporaryFile("r") as report, tempfile.TemporaryFile("w+") as output:
            launcher = [sys.executable, "-S", "-c", LAUNCHER, report.name, str(limit), *command]
            ended = subprocess.run(
                launcher, cwd=ROOT, stdout=output, stderr=subprocess.PIPE, text=True, check=False
            )
            status, seconds, peak, busy = report.read().split() or ["1", "0", "0", "0"]
            timed_out = int(status) < 0 and float(seconds) >= limit
            if status not in ("0", "3", "10", "20") and not timed_out:
                raise BenchError(f"{shlex.join(command)} ended with {status}:\n{ended.stderr}")
            output.seek(0)
            finished = not timed_out and status != "3"
            return Result(
                float(seconds), int(peak), output.read(), finished, (tuple(command),), float(busy)
            )


def _serve(module: str, function: str, channel: Path) -> None:
    """The far side of `Bench.peer`."""
    returned = getattr(importlib.import_module(module), function)(*json.loads(channel.read_text()))
    # The suite imports this file again under its own name, so its `Timed` is another class.
    is_timed = type(returned).__name__ == Timed.__name__
    channel.write_text(json.dumps(returned if is_timed else (returned, None)))


if __name__ == "__main__":
    _serve(sys.argv[1], sys.argv[2], Path(sys.argv[3]))

"""Times the suites' rows beside another build of boardsat, in place of the peers.

The two builds run each command one after the other, and change places from pass to pass, so that a
slow spell of the machine falls on both. Answers are left to scripts/compare_release.py.
"""

from __future__ import annotations

import json
import math
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from harness import Bench, Command, Result

#: A row gets more passes, up to the most, while one more fits in its seconds.
MOST_PASSES = 15
SECONDS = 3
#: The same for a row that looks slower, so that one bad run does not condemn it.
MOST_SUSPECT_PASSES = 25
SUSPECT_SECONDS = 10
SUSPECT_RATIO = 1.05
#: The noise is never taken for less than this.
LEAST_NOISE = 0.05
#: Fewer passes cannot measure the noise. It is then taken for what one run shows on a busy machine.
LEAST_PASSES = 3
ASSUMED_NOISE = 0.2


@dataclass(frozen=True)
class Ratio:
    """The seconds of a row in each pass, by this build and by the other."""

    ours: list[float]
    theirs: list[float]

    def value(self) -> float:
        return statistics.median(self._each())

    def noise(self) -> float:
        """About half the width of a 95% confidence interval for the ratio."""
        each = self._each()
        if len(each) < LEAST_PASSES:
            return ASSUMED_NOISE
        students_t = 2 + 4.6 / (len(each) - 1)
        return max(LEAST_NOISE, students_t * statistics.stdev(each) / math.sqrt(len(each)))

    def verdict(self) -> str:
        if abs(self.value() - 1) <= self.noise():
            return "level"
        return "SLOWER" if self.value() > 1 else "faster"

    def _each(self) -> list[float]:
        return [ours / theirs for ours, theirs in zip(self.ours, self.theirs, strict=True)]


@dataclass
class Beside(Bench):
    """The suite's own call of a command is its first pass. The row's turn brings the others."""

    other: Path = field(kw_only=True)
    passes: dict[Command, list[tuple[Result, Result]]] = field(default_factory=dict)
    limits: dict[Command, float] = field(default_factory=dict)
    without_start_up: set[Command] = field(default_factory=set)
    shown: set[tuple[Command, ...]] = field(default_factory=set)

    def __post_init__(self) -> None:
        # How a file came into the page cache changes its start-up time, so both run from copies.
        self._folder = tempfile.TemporaryDirectory()
        self._programs = [
            shutil.copy(program, Path(self._folder.name) / str(number))
            for number, program in enumerate([self.binary, self.other])
        ]

    def process(self, command: Sequence[str], *, limit: float = 600, repeats: int = 1) -> Result:
        if command[0] != str(self.binary):
            return Result(0, 0, "", finished=False)
        key = tuple(command)
        if key not in self.passes:
            self.passes[key], self.limits[key] = [], limit
            self._run_both(key)
        return replace(self.passes[key][0][0], commands=(key,))

    def in_process(self, arguments: str, *, repeats: int = 5) -> Result:
        result = self.boardsat(arguments)
        self.without_start_up.update(result.commands)
        return result

    def peer(
        self, function: Callable[..., Any], *arguments: Any, limit: float = 60, repeats: int = 1
    ) -> Result:
        # Suites take ratios and means of the peers' times, so this is not 0.
        return Result(1, 0, finished=False)

    def compare(
        self, job: str, ours: Result, peer: str, theirs: Result, *, target: float | None = None
    ) -> None:
        self.record(job, ours)
        if theirs.commands:
            self.record(f"{job}: {peer}", theirs)

    def record(self, job: str, ours: Result, *, target: str = "") -> None:
        commands = ours.commands
        if not commands or commands in self.shown:
            return
        self.shown.add(commands)
        while self._wants_another_pass(commands):
            count = len(self._ratio(commands).ours)
            for command in commands:
                if len(self.passes[command]) == count:
                    self._run_both(command)

        ratio = self._ratio(commands)
        pairs = [pair for command in commands for pair in self.passes[command]]
        sides = list(zip(*pairs, strict=True))
        times = [f"{statistics.median(side) * 1000:,.1f} ms" for side in (ratio.ours, ratio.theirs)]
        peaks = [f"{max(run.peak_bytes for run in side) / 1e6:.0f} MB" for side in sides]
        is_whole = all(run.finished for side in sides for run in side)
        verdict = ratio.verdict() + ("" if is_whole else ", at a time limit")
        figures = [f"{ratio.value():.2f}", f"{ratio.noise():.2f}", str(len(ratio.ours))]
        self.rows.append([job, times[0], peaks[0], times[1], peaks[1], *figures, verdict])
        print(" | ".join(self.rows[-1]), file=sys.stderr, flush=True)

    def table(self) -> str:
        """The rows as Markdown. A ratio is this build's time over the other's."""
        head = [
            "Job",
            "This build",
            "Memory",
            "The other",
            "Memory",
            "Ratio",
            "Noise",
            "Passes",
            "",
        ]
        rule = ["---", *["--:"] * 7, "---"]
        table = "\n".join(f"| {' | '.join(row)} |" for row in [head, rule, *self.rows])
        slower = sum(row[-1].startswith("SLOWER") for row in self.rows)
        mean = statistics.geometric_mean([float(row[5]) or 0.005 for row in self.rows] or [1])
        return (
            f"{table}\n\n{slower} of {len(self.rows)} rows are slower by more than their noise. "
            f"The geometric mean of the ratios is {mean:.2f}."
        )

    def _run_both(self, command: Command) -> None:
        passes = self.passes[command]
        order = -1 if len(passes) % 2 else 1
        programs = self._programs[::order]
        runs = [self._launch([str(each), *command[1:]], self.limits[command]) for each in programs]
        ours, theirs = runs[::order]
        passes.append((ours, theirs))

    def _wants_another_pass(self, commands: Sequence[Command]) -> bool:
        ratio = self._ratio(commands)
        count = len(ratio.ours)
        each = sum(run.seconds for command in commands for run in self.passes[command][0])
        if ratio.value() > SUSPECT_RATIO:
            has_time = count < MOST_SUSPECT_PASSES and (count + 1) * each < SUSPECT_SECONDS
            return count < LEAST_PASSES or has_time
        return count < MOST_PASSES and (count + 1) * each < SECONDS

    def _ratio(self, commands: Sequence[Command]) -> Ratio:
        count = min(len(self.passes[command]) for command in commands)

        def totals(side: int) -> list[float]:
            return [
                sum(self._seconds(command, self.passes[command][at][side]) for command in commands)
                for at in range(count)
            ]

        return Ratio(totals(0), totals(1))

    def _seconds(self, command: Command, run: Result) -> float:
        """Processor time where that will do, since other work on the machine disturbs it least."""
        if command in self.without_start_up:
            return float(json.loads(run.answer)["seconds"])
        is_parallel = "--threads" in command and command[command.index("--threads") + 1] != "1"
        return run.seconds if is_parallel else run.processor_seconds

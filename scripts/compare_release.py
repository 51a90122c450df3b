#!/usr/bin/env python3
"""Compares the working tree with a release, on seeded questions of every kind.

Results and exit statuses must agree, each build must accept the other's witnesses, and the new
build must read the old one's proofs, exports, shards and checkpoints. The exit status is 1 if
anything differs. A question that reaches the time limit is reported, and is no difference.
"""

from __future__ import annotations

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from compare.builds import ROOT, Json, ask, build, programs_still_work, source_of
from compare.questions import KINDS, Dice
from compare.trial import Difference, Trial, Unsettled

COMPARISONS = {
    "listing": Trial.listing,
    "export": Trial.export,
    "shards": Trial.shards,
    "checkpoint": Trial.checkpoint,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("kind", nargs="*", help=f"any of {', '.join(KINDS)} (default: all)")
    add("--release", default="c1d302e", metavar="COMMIT", help="default: %(default)s")
    add("--old", type=Path, metavar="BINARY", help="default: build the release")
    add("--new", type=Path, metavar="BINARY", help="default: build the working tree")
    add("--questions", type=int, default=3000, help="in all (default: %(default)s)")
    add("--seed", type=int, default=0, help="default: %(default)s")
    add("--timeout", type=float, default=2, help="seconds for each run (default: %(default)s)")
    add("--jobs", type=int, default=os.cpu_count(), help="questions at once (default: the cores)")
    add("--library", action="store_true", help="also build the release's examples and doc tests")
    arguments = parser.parse_args()
    for name in set(arguments.kind) - set(KINDS):
        parser.error(f"there is no kind {name!r}: choose from {', '.join(KINDS)}")
    if min(arguments.questions, arguments.jobs, arguments.timeout) <= 0:
        parser.error("--questions, --jobs and --timeout must be positive")
    for program in filter(None, [arguments.old, arguments.new]):
        if not shutil.which(program.absolute()):
            parser.error(f"{program} is not a program")
    arguments.kind = arguments.kind or list(KINDS)
    if "export" in arguments.kind and not shutil.which("cadical"):
        parser.error("the kind `export` needs the program cadical: install it, or name other kinds")
    return arguments


def report(word: str, trial: Trial, what: str) -> None:
    files = "".join(f"\n{name}:\n{text}" for name, text in trial.question.files.items())
    command = shlex.join(trial.question.words)
    print(f"{word} {trial.folder.name}: {command}: {what}{files * word.isupper()}", flush=True)


def compare(kind: str, trial: Trial) -> None:
    trial.folder.mkdir()
    for name, text in trial.question.files.items():
        (trial.folder / name).write_text(text)
    try:
        COMPARISONS.get(kind, Trial.answers)(trial)
    except Unsettled as stopped:
        trial.events[f"unknown in {stopped}"] += 1
        report("unknown", trial, f"in {stopped}")
    except (Difference, subprocess.TimeoutExpired, json.JSONDecodeError) as difference:
        trial.events["differences"] += 1
        report("DIFFERENT", trial, str(difference))
    shutil.rmtree(trial.folder)


def cross_check(name: str, program: Path, claims: list[tuple[Trial, Json]], folder: Path) -> None:
    """Has a build check all of the other's witnesses and proofs in one call."""
    if not claims:
        return
    (folder / "claims.jsonl").write_text("".join(json.dumps(claim) + "\n" for _, claim in claims))
    reply = ask(program, folder, "check", "claims.jsonl")
    if len(reply.answers) != len(claims):
        sys.exit(f"the {name} build checked {len(reply.answers)} of {len(claims)}: {reply.errors}")
    for (trial, _), verdict in zip(claims, reply.answers, strict=True):
        if verdict["checked"]:
            trial.events[f"accepted by the {name} checker"] += 1
        else:
            trial.events["differences"] += 1
            report("REJECTED", trial, f"the {name} checker says {verdict.get('reason')}")


def main() -> int:
    arguments = parse_arguments()
    old = (arguments.old or build(source_of(arguments.release))).absolute()
    new = (arguments.new or build(ROOT)).absolute()
    deck = [kind for kind in arguments.kind for _ in range(KINDS[kind][1])]
    kinds = [deck[index % len(deck)] for index in range(arguments.questions)]

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(arguments.jobs) as pool:
        folder = Path(scratch)
        trials = []
        drawn: Counter[str] = Counter()
        for kind in kinds:
            # A question depends on the seed, its kind and its number, not on the other kinds.
            drawn[kind] += 1
            name = f"{kind}-{drawn[kind]}"
            dice = Dice(f"{arguments.seed} {name}")
            question = KINDS[kind][0](dice)
            trials.append(Trial(old, new, question, folder / name, dice, arguments.timeout))
        list(pool.map(compare, kinds, trials))

        # The old checker refuses the fields that were added since.
        known = {key for trial in trials for key in trial.old_fields}
        from_new = [
            (trial, {key: value for key, value in claim.items() if key in known})
            for trial in trials
            for claim in trial.from_new
        ]
        cross_check("old", old, from_new, folder)
        from_old = [(trial, claim) for trial in trials for claim in trial.from_old]
        cross_check("new", new, from_old, folder)

    events = sum((trial.events for trial in trials), Counter[str]())
    differences = events.pop("differences", 0)
    if arguments.library:
        works = programs_still_work(arguments.release)
        print(f"The release's examples and doc tests {'still work' if works else 'FAIL'}.")
        differences += not works
    print(f"{len(trials)} questions: {', '.join(f'{n} {kind}' for kind, n in drawn.items())}.")
    for event, number in [*sorted(events.items()), ("differences", differences)]:
        print(f"{number:7} {event}")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())

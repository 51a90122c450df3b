"""One question put to both builds, and what must agree."""

from __future__ import annotations

import json
import subprocess
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from .builds import Json, Reply, ask
from .questions import Dice, Question

ANSWERED, REFUSED, UNKNOWN = 0, 2, 3
#: These tell how an answer was found, or which solution it shows. Every other field must be equal.
INCIDENTAL = {"method", "seconds", "reason", "checked", "bound_certified", "evidence"}
WITNESS = {"cells", "queens", "safe", "kings", "pieces", "grid"}
SHARDS = 3


class Difference(Exception):
    """The new build does not do what the old one did."""


class Unsettled(Exception):
    """A limit stopped one build, so there is nothing more to compare."""


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise Difference(complaint)


def includes(new: object, old: object) -> bool:
    """Equality, except that objects may have gained fields. Keys that are numbers are data."""
    if isinstance(old, dict) and isinstance(new, dict) and not any(map(str.isdigit, [*old, *new])):
        return all(key in new and includes(new[key], old[key]) for key in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(includes, new, old))
    return new == old


def same_answer(old: Json, new: Json) -> None:
    free = INCIDENTAL | WITNESS
    if "value" in old or "optimal" not in old:
        # Unless the number of pieces is the objective, solutions may differ in it.
        free |= {"size"}
    for key, value in old.items():
        require(key in new, f"`{key}` is gone")
        is_same = key in free or includes(new[key], value)
        require(is_same, f"`{key}` was {value!s:.200}, and is {new[key]!s:.200}")
    for key in old.get("reason", {}).keys() & {"kind", "text"}:
        require(key in new["reason"], f"`reason.{key}` is gone")


def solution(answer: Json) -> str:
    """A listed solution, whichever end or piece it is written from."""
    cells = [tuple(cell) for cell in answer.get("cells", [])]
    if answer["question"]["kind"] == "tour":
        ahead = cells[1:] + cells[:1] * answer["question"]["closed"]
        return str(sorted(map(sorted, zip(cells, ahead, strict=False))) or cells)
    pieces = sorted(json.dumps(piece, sort_keys=True) for piece in answer.get("pieces", []))
    kings = answer.get("kings", []) if answer["question"]["kind"] == "kings" else []
    return str((sorted(cells), pieces, sorted(answer.get("queens", [])), sorted(kings)))


@dataclass
class Trial:
    """Each comparison raises `Difference` or `Unsettled`, or returns if the builds agree."""

    old: Path
    new: Path
    question: Question
    folder: Path
    dice: Dice
    timeout: float
    #: What happened, for the summary.
    events: Counter[str] = field(default_factory=Counter)
    #: Witnesses and proofs, by the build that wrote them, for the other to check in one batch.
    from_old: list[Json] = field(default_factory=list)
    from_new: list[Json] = field(default_factory=list)
    old_fields: set[str] = field(default_factory=set)

    def answers(self) -> None:
        words = set(self.question.words)
        has_proof = not words & {"graph", "survey", "--count", "--spectrum"}
        if not (has_proof and self.dice.chance(0.5)):
            self.agree(self.run(self.old), self.run(self.new))
            return
        old = self.run(self.old, "--proof", "old.proof")
        self.agree(old, self.run(self.new, "--proof", "new.proof"))
        if (self.folder / "old.proof").exists():
            require((self.folder / "new.proof").exists(), "no proof is written any more")
            self.from_old.append(json.loads((self.folder / "old.proof").read_text()))
            self.events["old proofs checked"] += 1

    def listing(self) -> None:
        old, new = self.run(self.old), self.run(self.new)
        self.same_status(old, new)
        sizes = len(old.answers), len(new.answers)
        require(sizes[0] == sizes[1], f"{sizes[0]} solutions were listed, and now {sizes[1]}")
        was, now = ({solution(answer) for answer in reply.answers} for reply in (old, new))
        require(len(now) == sizes[1], "a solution is listed twice")
        # A build may choose which solutions come first, and which one stands for a class.
        is_whole = not {"--limit", "--distinct"} & set(self.question.words)
        require(was == now or not is_whole, "the lists hold different solutions")
        samples = self.dice.sample(list(zip(old.answers, new.answers, strict=True)), min(5, *sizes))
        for one, other in samples:
            self.pair(one, other)

    def export(self) -> None:
        """Each build's export goes to CaDiCaL, and the new build decodes both."""
        old = self.export_by(self.old, "old.cnf")
        self.same_status(old, self.export_by(self.new, "new.cnf"))
        if old.status != ANSWERED:
            return
        for name in ("old", "new"):
            solver = ["cadical", "-q", "-t", str(int(self.timeout) + 1), f"{name}.cnf"]
            with (self.folder / f"{name}.model").open("w") as model:
                subprocess.run(solver, cwd=self.folder, stdout=model)
        expected = ask(self.old, self.folder, "decode", "old.cnf", "old.model")
        self.agree(expected, ask(self.new, self.folder, "decode", "old.cnf", "old.model"))
        # The export of `ponder` holds the queens alone, so its answer depends on the model.
        if self.question.words[0] != "ponder":
            self.agree(expected, ask(self.new, self.folder, "decode", "new.cnf", "new.model"))
        self.events["old exports decoded"] += 1

    def shards(self) -> None:
        for index in range(1, SHARDS + 1):
            flags = "--shard", f"{index}/{SHARDS}"
            old, new = self.run(self.old, *flags), self.run(self.new, *flags)
            if self.is_indivisible(old):
                return
            self.same_status(old, new)
            (self.folder / f"old{index}").write_text(old.text())
            (self.folder / f"new{index}").write_text(new.text())

        def merge(*sides: str) -> Reply:
            names = (f"{side}{index}" for index, side in enumerate(sides, 1))
            return ask(self.new, self.folder, "merge", *names)

        expected = ask(self.old, self.folder, "merge", *(f"old{i + 1}" for i in range(SHARDS)))
        self.agree(expected, merge("old", "old", "old"), "merging old shards")
        self.agree(expected, merge("new", "new", "new"), "merging new shards")
        for sides in [("old", "new", "old"), ("new", "old", "new")]:
            mixed = merge(*sides)
            if mixed.status == REFUSED:
                self.events["mixed shards refused"] += 1
            else:
                self.agree(expected, mixed, f"merging the shards {', '.join(sides)}")
                self.events["mixed shards summed rightly"] += 1

    def checkpoint(self) -> None:
        whole = self.run(self.old, "--checkpoint", "finished")
        if self.is_indivisible(whole):
            return
        self.agree(whole, self.run(self.new, "--checkpoint", "finished"), "a finished checkpoint")
        self.events["finished checkpoints resumed"] += 1

        seconds = max(answer["seconds"] for answer in whole.answers)
        for attempt, share in enumerate([0.5, 0.25, 0.75]):
            file = self.folder / f"stopped{attempt}"
            self.run(self.old, "--checkpoint", file.name, timeout=seconds * share)
            if not file.exists():
                continue
            jobs = json.loads(file.read_text().splitlines()[1])["jobs"].values()
            resumed = self.run(self.new, "--checkpoint", file.name)
            self.agree(whole, resumed, "an interrupted checkpoint")
            if any(0 < job["done"] < job["units"] for job in jobs):
                self.events["checkpoints resumed in mid-job"] += 1
                return

    def run(self, program: Path, *flags: str, timeout: float | None = None) -> Reply:
        words = [*self.question.words, *flags]
        if words[0] != "graph":
            words += ["--threads", "1", "--timeout", f"{timeout or self.timeout:.6f}"]
        return ask(program, self.folder, *words)

    def export_by(self, program: Path, name: str) -> Reply:
        # An export takes none of the flags of a search, which come last in a question.
        words = self.question.words
        search = [words.index(flag) for flag in ("--method", "--solver", "--seed") if flag in words]
        command = [str(program), *words[: min(search, default=None)], "--dimacs", name]
        ended = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        return Reply(ended.returncode, [], ended.stderr)

    def is_indivisible(self, old: Reply) -> bool:
        if old.status == REFUSED:
            self.events["not divisible in the old build"] += 1
        return old.status == REFUSED

    def same_status(self, old: Reply, new: Reply) -> None:
        statuses = {old.status, new.status}
        if UNKNOWN in statuses and statuses <= {ANSWERED, UNKNOWN}:
            stopped = "the old build" if old.status == UNKNOWN else "the new build"
            raise Unsettled("both builds" if old.status == new.status else stopped)
        errors = f"{old.errors} {new.errors}".strip()
        require(len(statuses) == 1, f"the status was {old.status}, and is {new.status}: {errors}")
        require(statuses <= {ANSWERED, REFUSED}, f"both fail with status {old.status}: {errors}")
        if old.status == REFUSED:
            self.events["refused by both"] += 1

    def agree(self, old: Reply, new: Reply, doing: str = "") -> None:
        try:
            self.same_status(old, new)
            require(len(old.answers) == len(new.answers), "the number of answers has changed")
            for one, other in zip(old.answers, new.answers, strict=True):
                self.pair(one, other)
        except Difference as difference:
            raise Difference(f"{doing}: {difference}" if doing else str(difference)) from None

    def pair(self, old: Json, new: Json) -> None:
        same_answer(old, new)
        # A merged "no" has no proof with it. The first release called it checked all the same.
        is_hearsay = new.get("evidence", {}).get("none") == "external"
        is_checked = new["checked"] or is_hearsay or not old["checked"]
        require(is_checked, "the answer is no longer `checked`")
        self.events[f"answers of {old['answer']}"] += 1
        self.old_fields |= old.keys()
        if old["answer"] == "yes" and old.keys() & WITNESS:
            self.from_old.append(old)
            self.from_new.append(new)

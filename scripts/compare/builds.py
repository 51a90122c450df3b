"""Making the two programs, and running them."""

from __future__ import annotations

import json
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
WORKSHOP = ROOT / "target" / "compare"
#: A run is given up as hung after this long, whatever its own limit.
PATIENCE = 300

Json = dict[str, Any]


@dataclass(frozen=True)
class Reply:
    """What a run printed with `--json`."""

    status: int
    answers: list[Json]
    errors: str

    def text(self) -> str:
        return "".join(json.dumps(answer) + "\n" for answer in self.answers)


def ask(program: Path, folder: Path, *words: str) -> Reply:
    command = [str(program), *words, "--json", "-q"]
    ended = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=PATIENCE)
    printed = [json.loads(line) for line in ended.stdout.splitlines()]
    # Only later builds print their errors as JSON too.
    answers = [line for line in printed if set(line) != {"error"}]
    return Reply(ended.returncode, answers, ended.stderr.strip())


def source_of(commit: str) -> Path:
    """The files of a commit, unpacked once."""
    resolve = ["git", "rev-parse", "--verify", f"{commit}^{{commit}}"]
    name = subprocess.check_output(resolve, cwd=ROOT, text=True).strip()
    folder = WORKSHOP / name
    if not folder.exists():
        WORKSHOP.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=WORKSHOP))
        archive = subprocess.check_output(["git", "archive", name], cwd=ROOT)
        subprocess.run(["tar", "x"], cwd=draft, input=archive, check=True)
        draft.rename(folder)
    return folder


def build(source: Path) -> Path:
    command = ["cargo", "build", "--release", "--locked", "--target-dir", str(source / "target")]
    subprocess.run(command, cwd=source, check=True)
    return source / "target" / "release" / "boardsat"


def programs_still_work(commit: str) -> bool:
    """Whether the commit's examples compile, and its doc tests pass, against the working tree."""
    source, user = source_of(commit), WORKSHOP / "user"
    shutil.rmtree(user, ignore_errors=True)
    shutil.copytree(source / "examples", user / "examples")

    # Each page, and each file's doc comments, becomes the documentation of an empty module.
    pages = [(source / "docs" / "library.md").read_text()]
    for file in sorted((source / "src").rglob("*.rs")):
        lines = (line.strip() for line in file.read_text().splitlines())
        pages.append("\n".join(line[4:] for line in lines if line.startswith(("///", "//!"))))
    library = ""
    for number, page in enumerate(page for page in pages if "```" in page):
        (user / f"{number}.md").write_text(page)
        library += f'#[doc = include_str!("{number}.md")]\npub mod page_{number} {{}}\n'
    (user / "lib.rs").write_text(library)

    # The commit's own manifest gives the examples the crates and the profiles that they had.
    dependency = f"boardsat = {{ path = {json.dumps(str(ROOT))} }}"
    manifest = (source / "Cargo.toml").read_text()
    manifest = manifest.replace('name = "boardsat"', 'name = "user"', 1)
    manifest = manifest.replace("[dependencies]", f"[dependencies]\n{dependency}", 1)
    manifest = manifest.replace('missing_docs = "warn"', "")
    (user / "Cargo.toml").write_text(manifest + '\n[lib]\npath = "lib.rs"\n\n[workspace]\n')
    shutil.copy(ROOT / "Cargo.lock", user)
    shutil.copytree(source / "puzzles", user / "puzzles")

    target = ["--target-dir", str(ROOT / "target")]
    steps = [["cargo", "build", "--examples", *target], ["cargo", "test", "--doc", *target]]
    return all(subprocess.run(step, cwd=user).returncode == 0 for step in steps)

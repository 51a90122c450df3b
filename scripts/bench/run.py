#!/usr/bin/env python3
"""Runs boardsat beside its peers, with equal threads, and prints a Markdown table.

The peers are installed into a virtual environment on the first run. The exit status is 1 if a
program fails or two answers differ; a missed target or a slower row is only reported.
"""

from __future__ import annotations

import argparse
import importlib
import importlib.metadata
import json
import os
import platform
import shutil
import subprocess
import sys
import venv
from pathlib import Path

from beside import Beside
from harness import FOLDER, ROOT, Bench, BenchError

REQUIREMENTS = FOLDER.parent / "requirements.txt"
PEERS = ("ortools", "python-sat", "graphillion", "pyganak")


def suites() -> list[str]:
    """The files of this folder that define a suite."""
    files = sorted(FOLDER.glob("*.py"))
    return [file.stem for file in files if "\ndef run(bench" in file.read_text()]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", nargs="*", help=f"any of {', '.join(suites())} (default: all)")
    parser.add_argument("--threads", type=int, default=1, help="for each program (default: 1)")
    parser.add_argument("--full", action="store_true", help="add the jobs that take minutes")
    parser.add_argument("--binary", type=Path, help="the program (default: build it, optimised)")
    parser.add_argument("--graphs", type=Path, metavar="FOLDER", help=".hcp files, for `graphs`")
    parser.add_argument("--blocked-queens", type=Path, metavar="FOLDER", help="for that suite")
    parser.add_argument("--grids", type=Path, metavar="FOLDER", help="for that suite")
    parser.add_argument(
        "--beside",
        type=Path,
        metavar="BINARY",
        help="time every row beside this other build of boardsat, and not beside the peers",
    )
    parser.add_argument(
        "--venv",
        type=Path,
        default=ROOT / "target" / "peers",
        help="the environment of the peers; those it lacks are installed (default: target/peers)",
    )
    arguments = parser.parse_args()
    for name in set(arguments.suite) - set(suites()):
        parser.error(f"there is no suite {name!r}: choose from {', '.join(suites())}")
    if arguments.threads < 1:
        parser.error("--threads must be at least 1")
    if arguments.beside and not shutil.which(arguments.beside.absolute()):
        parser.error(f"{arguments.beside} is not a program")
    return arguments


def enter(environment: Path) -> None:
    """Starts this script again in the environment, unless it is there, and installs the peers."""
    python = environment / "bin" / "python"
    if Path(sys.prefix).resolve() != environment.resolve():
        if not python.exists():
            venv.create(environment, with_pip=True)
        os.execv(python, [str(python), *sys.argv])
    try:
        peer_versions()
    except importlib.metadata.PackageNotFoundError:
        install = [str(python), "-m", "pip", "install", "--quiet", "-r", str(REQUIREMENTS)]
        subprocess.run(install, stdout=sys.stderr, check=True)
        importlib.invalidate_caches()


def peer_versions() -> str:
    return ", ".join(f"{name} {importlib.metadata.version(name)}" for name in PEERS)


def build() -> Path:
    command = ["cargo", "build", "--release", "--message-format=json-render-diagnostics"]
    built = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True)
    programs = [json.loads(line).get("executable") for line in built.stdout.splitlines()]
    return Path(next(program for program in programs if program))


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())


def main() -> int:
    arguments = parse_arguments()
    if not arguments.beside:
        enter(arguments.venv.absolute())
    binary = (arguments.binary or build()).resolve()
    # Graphillion takes its threads from here.
    os.environ["OMP_NUM_THREADS"] = str(arguments.threads)
    bench = Bench(binary, arguments.threads, arguments.full)
    if arguments.beside:
        bench = Beside(binary, arguments.threads, arguments.full, other=arguments.beside.resolve())
    bench.graphs, bench.blocked_queens = arguments.graphs, arguments.blocked_queens
    bench.grids = arguments.grids
    failures = []
    for name in arguments.suite or suites():
        try:
            importlib.import_module(name).run(bench)
        except BenchError as error:
            failures.append(f"{name}: {error}")
    version = subprocess.check_output([binary, "--version"], text=True).strip()
    print(f"{version}; {f'beside {arguments.beside}' if arguments.beside else peer_versions()}.")
    print(f"{processor()}, {os.cpu_count()} cores; threads for each program: {bench.threads}.\n")
    print(bench.table())
    for failure in failures:
        print(f"FAILED {failure}", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

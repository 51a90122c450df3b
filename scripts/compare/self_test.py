#!/usr/bin/env python3
"""Shows that compare_release.py passes a build against itself, and catches each lie of a wrapper.

Usage: self_test.py BINARY
"""

from __future__ import annotations

import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

COMPARE = Path(__file__).resolve().parents[1] / "compare_release.py"

# The kind of question, the shell code that stands in for the program, and what must be reported.
LIES = [
    ("tour", """real "$@" | sed 's/"answer":"no"/"answer":"yes"/'""", "`answer` was no"),
    ("tour", 'real "$@"; exit 1', "the status was 0, and is 1"),
    ("tour-count", """real "$@" | sed 's/"count":"/&1/'""", "`count` was"),
    ("spectrum", """real "$@" | sed 's/"spectrum":{/&"999":"1",/'""", "`spectrum` was"),
    ("place", """real "$@" | sed 's/"bound":/&1/'""", "`bound` was"),
    ("place", """real "$@" | sed 's/"method":/"way":/'""", "`method` is gone"),
    ("longest", r"""real "$@" | sed -E 's/"cells":\[(\[[^]]*\]),\[[^]]*\]/"cells":[\1,\1/'""",
     "the old checker says"),
    ("longest", """real "$@" | sed '/"shown"/s/"checked":true/"checked":false/'""",
     "the new checker says"),
    ("listing", 'real "$@" | sed 1d', "solutions were listed"),
    ("export", '[ "$1" != decode ] || exit 2; real "$@"', "the status was 0, and is 2"),
    ("shards", r"""real "$@" | sed -E '/"shard"/s/("(tours|count|0)":")/\11/g'""", "merging"),
    ("checkpoint", '[[ "$*" != *finished* ]] || exit 2; real "$@"', "a finished checkpoint"),
]  # fmt: skip


def compare(old: Path, new: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, str(COMPARE), "--old", str(old), "--new", str(new), *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True)


def main() -> int:
    program = Path(sys.argv[1]).resolve()
    honest = compare(program, program, "--questions", "90")
    failures = [f"a build differs from itself:\n{honest.stdout}"] if honest.returncode else []
    with tempfile.TemporaryDirectory() as folder:
        liar = Path(folder) / "liar"
        real = f'real() {{ {shlex.quote(str(program))} "$@"; }}'
        for kind, lie, complaint in LIES:
            liar.write_text(f"#!/usr/bin/env bash\nset -o pipefail\n{real}\n{lie}\n")
            liar.chmod(0o755)
            caught = compare(program, liar, kind, "--questions", "6")
            if caught.returncode != 1 or complaint not in caught.stdout:
                failures.append(f"not caught: {lie}\n{caught.stdout}")
    print("\n".join(failures) or f"All {len(LIES)} lies were caught.")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

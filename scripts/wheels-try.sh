#!/usr/bin/env bash
# Installs the Python package as a user would, each time in a fresh environment outside the
# checkout, and solves February 2023 by the module and by the command.
#
# Usage: scripts/wheels-try.sh [wheel] [sdist] [git]
# The first two take what scripts/wheels.sh built, and the third what is committed. The builds
# share one target folder; set CARGO_TARGET_DIR to keep it between runs.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$scratch/target} PIP_DISABLE_PIP_VERSION_CHECK=1
cd "$scratch"

[ $# -gt 0 ] || set -- wheel sdist git
for way in "$@"; do
    bin=$scratch/$way/bin
    "${PYTHON:-python3}" -m venv "$scratch/$way"
    case $way in
    # With only the environment on the path, there is no compiler.
    wheel)
        PATH=$bin pip install --quiet --no-index --only-binary :all: \
            --find-links "$checkout/target/wheels" boardsat
        ;;
    sdist) "$bin/pip" install --quiet --no-cache-dir "$checkout"/target/wheels/boardsat-*.tar.gz ;;
    git)
        commit=$(git -C "$checkout" rev-parse HEAD)
        "$bin/pip" install --quiet --no-cache-dir "git+file://$checkout@$commit#subdirectory=python"
        ;;
    *) echo "unknown way '$way': choose wheel, sdist or git" >&2; exit 2 ;;
    esac
    PATH=$bin python -c 'import boardsat; assert boardsat.kings(boardsat.ponder().queens).ways == 48'
    PATH=$bin boardsat ponder --json >answer.json
    grep -q '"ways":"48"' answer.json
    PATH=$bin boardsat check answer.json >/dev/null
    echo "ok: $way"
done

#!/bin/sh
# Checks the slow terms of tests/data/tour-sequences.tsv in both orientations, and many more random
# questions against brute force than the tests do. The 8x8 knight needs about 4 GB of memory.
#
# Usage: scripts/slow_counts.sh [SOURCE]     for example A175881, to check that row alone
set -eu
cd "$(dirname "$0")/.."
SLOW_TERMS="${1:-all}" cargo test --release --test all count::sequences::published -- --nocapture
[ $# -gt 0 ] || BOARDSAT_CASES=5000 cargo test --release --test all count::properties::

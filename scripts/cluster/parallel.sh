#!/usr/bin/env bash
# Runs a question as N shards under GNU parallel, and merges them. Run it again to resume.
#
#   scripts/cluster/parallel.sh 64 runs/17 ponder --size 17 --spectrum --threads 1
#
# GNU parallel takes its own options from $PARALLEL, such as PARALLEL='--jobs 4'.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
source "$here/arguments.bash"

# Whole command lines, quoted for bash, so that parallel substitutes nothing in the arguments.
for ((index = 1; index <= shards; index++)); do
    printf '%q ' "$here/shard.sh" "$index" "$shards" "$folder" "$@"
    echo
done | PARALLEL_SHELL=bash parallel --joblog "$folder/jobs.log" ||
    echo "Some shards failed: see $folder/jobs.log." >&2
exec "$here/merge.sh" "$folder"

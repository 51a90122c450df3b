#!/usr/bin/env bash
# Runs one shard, resuming from its checkpoint, and tries again if it fails.
# Its output appears as FOLDER/shard-I.json only once it is whole.
set -euo pipefail
if (($# < 4)); then
    echo "usage: $0 I N FOLDER ARGUMENTS..." >&2
    exit 2
fi
index=$1 shards=$2 name=$3/shard-$1
shift 3

for ((try = 1; try <= ${TRIES:-3}; try++)); do
    status=0
    "${BOARDSAT:-boardsat}" "$@" --shard "$index/$shards" --checkpoint "$name.checkpoint" --json \
        >"$name.partial" || status=$?
    ((status != 0)) || exec mv -- "$name.partial" "$name.json"
    echo "shard $index/$shards ended with status $status on try $try" >&2
    # Bad usage does not mend itself, and an interrupt is meant.
    ((status != 2 && status != 130)) || break
done
# A shard that stopped at its limit is kept too: `merge` knows whether another's answer is enough.
((${status:-2} != 3)) || [[ ! -s $name.partial ]] || mv -- "$name.partial" "$name.json"
exit "${status:-2}"

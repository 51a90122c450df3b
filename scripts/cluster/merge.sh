#!/usr/bin/env bash
# Joins the shards in a folder: writes FOLDER/merged.json, and prints the answer.
set -euo pipefail
if (($# != 1)); then
    echo "usage: $0 FOLDER" >&2
    exit 2
fi
if ! compgen -G "$(printf '%q' "$1")/shard-*.json" >/dev/null; then
    echo "No shard in $1 has finished, so there is nothing to merge." >&2
    exit 2
fi
status=0
"${BOARDSAT:-boardsat}" merge --json -- "$1"/shard-*.json >"$1/merged.partial" || status=$?
# Status 3 is a survey with some unknown boards, which is still worth keeping.
((status == 0 || status == 3)) || exit "$status"
mv -- "$1/merged.partial" "$1/merged.json"
exec "${BOARDSAT:-boardsat}" merge -- "$1"/shard-*.json

#!/usr/bin/env bash
# Submits a question to Slurm as an array of N shards, and a job that merges them into
# FOLDER/merged.json. Submit it again to resume. All nodes must see the folder and these scripts.
#
#   scripts/cluster/slurm.sh 64 runs/19 ponder --size 19 --spectrum
#
# N must be below the cluster's MaxArraySize, so it is at most 1000 by default.
# sbatch takes its own options from the environment, such as SBATCH_PARTITION and SBATCH_TIMELIMIT.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
source "$here/arguments.bash"

# A job whose node fails is requeued, and goes on from its checkpoint.
array=$(
    sbatch --parsable --job-name=boardsat --array="1-$shards" --requeue --open-mode=append \
        --cpus-per-task="${CPUS:-1}" --output="$folder/shard-%a.log" <<SCRIPT
#!/usr/bin/env bash
exec $(printf '%q' "$here/shard.sh") "\$SLURM_ARRAY_TASK_ID" $(printf '%q ' "$shards" "$folder" "$@")
SCRIPT
)
# It runs however the shards end, so that its log names any that is missing.
sbatch --job-name=boardsat-merge --dependency="afterany:${array%%;*}" --output="$folder/merge.log" <<SCRIPT
#!/usr/bin/env bash
exec $(printf '%q ' "$here/merge.sh" "$folder")
SCRIPT

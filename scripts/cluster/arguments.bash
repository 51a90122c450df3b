# Sourced by the runners: takes `shards` and `folder` off the arguments, leaving the question.
if (($# < 3)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 N FOLDER ARGUMENTS..." >&2
    exit 2
fi
shards=$1 folder=$2
shift 2
mkdir -p -- "$folder"

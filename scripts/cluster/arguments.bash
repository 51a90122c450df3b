# Sourced by the runners: takes `shards` and `folder` off the arguments, leaving the question, and
# readies the folder for it.
if (($# < 3)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 N FOLDER ARGUMENTS..." >&2
    exit 2
fi
shards=$1 folder=$2
shift 2
mkdir -p -- "$folder"

# The arguments, without those that may change when a run is resumed.
lasting_arguments() {
    while (($#)); do
        case $1 in
        --threads | --timeout | --memory) (($# < 2)) || shift ;;
        --threads=* | --timeout=* | --memory=* | -q | --quiet | -v | -vv | -vvv | --verbose) ;;
        *) printf ' %q' "$1" ;;
        esac
        shift
    done
}

question="$shards shards of$(lasting_arguments "$@")"
if [[ -f $folder/question.txt && $(<"$folder/question.txt") != "$question" ]]; then
    echo "$folder holds another run, $(<"$folder/question.txt"). It is left as it is: name another folder." >&2
    exit 2
fi
printf '%s\n' "$question" >"$folder/question.txt"

# Only what this run writes is merged. The checkpoints hold the work, and refuse a question that has
# changed in some other way, as when its puzzle file was edited.
rm -f -- "$folder"/shard-*.json
[[ ! -f $folder/merged.json ]] || mv -- "$folder/merged.json" "$folder/merged.previous"

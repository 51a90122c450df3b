#!/usr/bin/env bash
# Installs boardsat as a user would, outside the checkout, and runs it from another folder: from a
# git URL and from the packaged crate, each with and without the default features.
#
# Both ways take what is committed. The builds share one target folder; set CARGO_TARGET_DIR to
# keep it between runs. Usage: scripts/try-install.sh [git] [crate]
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$scratch/target}
git clone --quiet "$checkout" "$scratch/clone"
cd "$scratch"

expect() {
    local wanted=$1 output
    shift
    output=$("$@")
    grep -q -- "$wanted" <<<"$output" || { echo "FAILED: $* did not print $wanted" >&2; exit 1; }
}

# Installs with these arguments and tries the program. $1 is its default solver.
install_and_try() {
    local solver=$1 root
    shift
    root=$(mktemp -d "$scratch/root.XXXXXX")
    cargo install --quiet --root "$root" "$@"
    local boardsat=$root/bin/boardsat
    (
        cd "$root"
        expect "($solver" "$boardsat" --version
        expect '"ways":"48"' "$boardsat" ponder --json
        expect '"ways":"41"' "$boardsat" ponder --size 14 --ways 41 --method sat --json
        expect '"answer":"no"' "$boardsat" tour giraffe 11 --json --proof proof.json
        expect Accepted "$boardsat" check proof.json
        expect '</svg>' "$boardsat" tour zebra 5x16 --svg -
        expect boardsat "$boardsat" completions bash
        expect '.TH boardsat' "$boardsat" man
    )
    echo "ok: cargo install $*"
}

try_both_builds() {
    install_and_try CaDiCaL "$@"
    # The pure-Rust build must not need a C++ compiler.
    CXX=/nonexistent install_and_try varisat "$@" --no-default-features
}

[ $# -gt 0 ] || set -- git crate
for way in "$@"; do
    case $way in
    git) try_both_builds --git "file://$scratch/clone" boardsat --locked ;;
    crate)
        cargo package --quiet --locked --no-verify --manifest-path clone/Cargo.toml --target-dir packaged
        mkdir unpacked
        tar -xzf packaged/package/boardsat-*.crate -C unpacked --strip-components 1
        try_both_builds --path unpacked --locked
        ;;
    *) echo "unknown way '$way': choose git or crate" >&2; exit 2 ;;
    esac
done

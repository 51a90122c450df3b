#!/usr/bin/env bash
# Builds the Python source package and the Linux wheels, into target/wheels. zig compiles CaDiCaL
# and links, so a wheel needs no more than glibc 2.17, whatever machine built it.
#
# Usage: scripts/wheels.sh [sdist] [x86_64] [aarch64]
# Another processor needs its Rust target: rustup target add aarch64-unknown-linux-gnu
set -euo pipefail
cd "$(dirname "$0")/.."

tools=${CARGO_TARGET_DIR:-$PWD/target}/wheel-tools
python3 -m venv "$tools"
export PATH="$tools/bin:$PATH"
pip install --quiet --disable-pip-version-check -r python/requirements-build.txt

# CaDiCaL records the date of its build, which zig would refuse.
export CCC_OVERRIDE_OPTIONS="# +-Wno-date-time"

[ $# -gt 0 ] || set -- sdist x86_64 aarch64
for what in "$@"; do
    case $what in
    sdist) maturin sdist --manifest-path python/Cargo.toml --out target/wheels ;;
    x86_64 | aarch64)
        maturin build --manifest-path python/Cargo.toml --out target/wheels --release --locked --strip \
            --zig --compatibility manylinux2014 --target "$what-unknown-linux-gnu"
        ;;
    *) echo "unknown package '$what': choose sdist, x86_64 or aarch64" >&2; exit 2 ;;
    esac
done

#!/usr/bin/env bash
# Builds the boardsat program for WebAssembly, as web/engine/boardsat.wasm, and fetches what that needs:
# Zig from PyPI to compile CaDiCaL, and Rust's wasm32-wasip1 target. Arguments go to `cargo build`.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
cd "$here/../.."
mkdir -p "${CARGO_TARGET_DIR:=target}"
tools=$(cd "$CARGO_TARGET_DIR" && pwd)/web-tools

zig_version=0.17.1
export ZIG=$tools/zig-$zig_version/ziglang/zig ZIG_GLOBAL_CACHE_DIR=$tools/zig-cache ZIG_LOCAL_CACHE_DIR=$tools/zig-cache
[ -x "$ZIG" ] || python3 -m pip install --quiet --disable-pip-version-check --target "$tools/zig-$zig_version" "ziglang==$zig_version"

flags=(--locked --bin boardsat --target wasm32-wasip1 --profile web --config "$here/profile.toml")
if [ -d "$tools/rust" ] || ! { [ -d "$(rustc --print target-libdir --target wasm32-wasip1)" ] || rustup target add wasm32-wasip1; }; then
    echo "rustup has no wasm32-wasip1 target here, so its standard library is built from conda-forge's Rust." >&2
    [ -d "$tools/rust" ] || micromamba create --quiet --yes --prefix "$tools/rust" --channel conda-forge rust=1.96 rust-src=1.96
    export PATH=$tools/rust/bin:$PATH RUSTC_BOOTSTRAP=1
    flags+=("-Zbuild-std=std,panic_abort")
fi

emulated="-D_WASI_EMULATED_SIGNAL -D_WASI_EMULATED_PROCESS_CLOCKS -D_WASI_EMULATED_GETPID"
export CARGO_TARGET_WASM32_WASIP1_LINKER=$here/zig-c++
export CC_wasm32_wasip1=$here/zig-cc CXX_wasm32_wasip1=$here/zig-c++ AR_wasm32_wasip1=$here/zig-ar
export CFLAGS_wasm32_wasip1="$emulated -g0 -w" CXXSTDLIB_wasm32_wasip1=c++ CC_SHELL_ESCAPED_FLAGS=1
export CXXFLAGS_wasm32_wasip1="$emulated -g0 -w -Wno-date-time -fno-exceptions -DRUST_CXX_NO_EXCEPTIONS -I'$here/stubs' -include '$here/stubs/processes.h'"

cargo build "${flags[@]}" "$@"

# Binaryen's quick passes merge equal functions, and drop the padding that the linker leaves in numbers.
"$here/../node_modules/.bin/wasm-opt" "$CARGO_TARGET_DIR/wasm32-wasip1/web/boardsat.wasm" -o "$here/boardsat.wasm" \
    --enable-{simd,bulk-memory,bulk-memory-opt,sign-ext,nontrapping-float-to-int,multivalue,reference-types,mutable-globals,extended-const} \
    --duplicate-function-elimination --remove-unused-module-elements --reorder-locals

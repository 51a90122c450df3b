# Builds and tries the Python packages for a tag, and attaches them to a draft release.
#
# This workflow has NEVER BEEN RUN. By platform:
#   Linux x86-64     Its scripts were run on a developer's machine.
#   Linux aarch64    Cross-built unoptimised and tried under emulation; never run on the processor.
#   macOS            Never built or run, on either processor.
#   Windows          Never built or run. MSVC cannot compile CaDiCaL, so this wheel has varisat.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, build: sdist x86_64, try: wheel sdist }
          - { runner: ubuntu-24.04-arm, build: aarch64, try: wheel }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95.0
      - run: scripts/wheels.sh ${{ matrix.build }}
      - run: scripts/wheels-try.sh ${{ matrix.try }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/wheels/*

  untried:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: macos-15, flags: "" }
          - { runner: macos-15-intel, flags: "" }
          - { runner: windows-2025, flags: --no-default-features }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup default 1.95.0
      - run: pip install --constraint python/requirements-build.txt maturin
      - run: >
          maturin build --manifest-path python/Cargo.toml --out target/wheels --release --locked
          --strip ${{ matrix.flags }}
      - run: pip install --no-index --find-links target/wheels boardsat
      - run: python -c 'import boardsat; assert boardsat.kings(boardsat.ponder().queens).ways == 48'
      - run: boardsat ponder
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/wheels/*

  draft:
    if: github.ref_type == 'tag'
    needs: [linux, untried]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
          path: wheels
      - run: gh release create "$GITHUB_REF_NAME" wheels/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}

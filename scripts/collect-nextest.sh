#!/usr/bin/env bash
# Runs a Rust project's tests with cargo-nextest. Leaves an lcov file for each test, and their
# times in costs.csv. It needs cargo-nextest 0.9.116 or later, and
# `rustup component add llvm-tools` or else LLVM_COV and LLVM_PROFDATA
# set to those of rustc's own LLVM version.
set -euo pipefail
export LC_NUMERIC=C TIMEFORMAT=%3R

# nextest starts each test through this script, with its name in the environment.
if [[ ${1-} == --run-test ]]; then
    shift
    [[ " $* " != *" --list "* ]] || exec "$@"
    : "${NEXTEST_TEST_NAME:?is not set: upgrade cargo-nextest to 0.9.116 or later}"
    name="$NEXTEST_BINARY_ID $NEXTEST_TEST_NAME"
    stem=$(echo "$name" | tr -c 'A-Za-z0-9_\n' - | cut -c 1-150)-$(echo "$name" | cksum | cut -d ' ' -f 1)
    counts=$(mktemp -d "$COLLECT_SCRATCH/test.XXXXXX")
    status=0
    { time LLVM_PROFILE_FILE=$counts/%p-%m.profraw "$@" 2>&3; } 3>&2 2>"$counts/time" || status=$?
    seconds=$(tail -n 1 "$counts/time")
    echo "\"${name//\"/\"\"}\",${seconds/#0.000/0.0005}" >"$COLLECT_SCRATCH/$stem.cost"

    objects=(-object "$1")
    for program in "${!NEXTEST_BIN_EXE_@}"; do
        objects+=(-object "${!program}")
    done
    echo "TN:$name" >"$COLLECT_OUT/$stem.info"
    if [[ -n $(find "$counts" -name '*.profraw' -size +0) ]]; then
        "$LLVM_PROFDATA" merge --sparse --failure-mode=all "$counts"/*.profraw -o "$counts/merged"
        "$LLVM_COV" export --format=lcov --instr-profile "$counts/merged" "${objects[@]}" \
            --ignore-filename-regex '/\.cargo/(registry|git)/|/rustc/|/rustlib/' >>"$COLLECT_OUT/$stem.info"
    fi
    rm -rf "$counts"
    exit "$status"
fi

fail() {
    echo "$1" >&2
    exit 2
}

[[ $# -ge 1 ]] || fail "usage: $0 OUT [arguments for cargo nextest run]"
[[ ! -e $1 ]] || fail "$1 exists, and old coverage must not mix with new: remove it, or choose another folder"
tools=$(rustc --print target-libdir)/../bin
export LLVM_COV=${LLVM_COV:-$tools/llvm-cov} LLVM_PROFDATA=${LLVM_PROFDATA:-$tools/llvm-profdata}
command -v "$LLVM_COV" >/dev/null || fail "there is no $LLVM_COV: run rustup component add llvm-tools"
mkdir -p -- "$1"
COLLECT_OUT=$(cd -- "$1" && pwd) COLLECT_SCRATCH=$(mktemp -d)
export COLLECT_OUT COLLECT_SCRATCH
trap 'rm -rf "$COLLECT_SCRATCH"' EXIT
shift

# Cargo splits a runner at its spaces, and this script's own path may have some.
cp -- "$0" "$COLLECT_SCRATCH/runner"
# Setting RUSTFLAGS would discard the project's own flags, so a wrapper adds this one. Cargo builds
# again when a wrapper's path changes.
target=${CARGO_TARGET_DIR:-target}/coverage
mkdir -p -- "$target"
wrapper=$(cd -- "$target" && pwd)/instrument
printf '#!/bin/sh\nexec "$@" -C instrument-coverage\n' >"$wrapper"
chmod +x "$wrapper"
host=$(rustc --print host-tuple | tr 'a-z.-' 'A-Z__')
status=0
env "CARGO_TARGET_${host}_RUNNER=bash $COLLECT_SCRATCH/runner --run-test" \
    RUSTC_WORKSPACE_WRAPPER="$wrapper" LLVM_PROFILE_FILE="$COLLECT_SCRATCH/unused/%m.profraw" \
    cargo nextest run --no-fail-fast --target-dir "$target" "$@" || status=$?
{
    echo 'test,cost'
    find "$COLLECT_SCRATCH" -name '*.cost' -exec cat {} +
} >"$COLLECT_OUT/costs.csv"
exit "$status"

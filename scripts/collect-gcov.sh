#!/usr/bin/env bash
# Runs test commands against a build made with --coverage. Leaves a folder of gcov JSON for each
# test, and their times in costs.csv. Set GCOV to use another gcov, such as gcov-13.
set -euo pipefail
export LC_NUMERIC=C TIMEFORMAT=%3R

fail() {
    echo "$1" >&2
    exit 2
}

[[ $# == 2 ]] || fail "usage: $0 TESTS OUT    (each line of TESTS is a name, then a shell command)"
tests=$1 out=$2
[[ -r $tests ]] || fail "$tests cannot be read"
[[ ! -e $out ]] || fail "$out exists, and old coverage must not mix with new: remove it, or choose another folder"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p -- "$out"
echo 'test,cost' >"$out/costs.csv"

while read -r name command; do
    [[ -n $name && $name != \#* ]] || continue
    [[ $name != [.=+@-]* && $name != *[/,\"]* ]] || fail "$tests: $name cannot name a folder and a row: rename the test"
    [[ -n $command ]] || fail "$tests: $name has no command: write a name, then a shell command"
    [[ ! -e $out/$name ]] || fail "$tests: the name $name is taken"
    mkdir -- "$out/$name" "$scratch/counts"

    # The prefix sends this test's counts to the scratch folder, so the build is never touched.
    { time GCOV_PREFIX=$scratch/counts GCOV_PREFIX_STRIP=0 sh -c "$command" </dev/null >/dev/null 2>&1; } \
        2>"$scratch/time" || echo "$name failed, and is kept" >&2
    seconds=$(tail -n 1 "$scratch/time")
    echo "$name,${seconds/#0.000/0.0005}" >>"$out/costs.csv"

    find "$scratch/counts" -name '*.gcda' -print0 | while IFS= read -r -d '' counts; do
        notes=${counts%.gcda}.gcno
        ln -s "${notes#"$scratch/counts"}" "$notes"
        "${GCOV:-gcov}" --branch-probabilities --json-format --stdout "$counts"
    done | gzip >"$out/$name/coverage.gcov.json.gz"
    rm -rf "$scratch/counts"
done < <(tr -d '\r' <"$tests" && echo)

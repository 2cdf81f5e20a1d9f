#!/usr/bin/env bash
# Makes the readers' fixtures again, with the real tools, from the sample programs.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_python
need gcc gcc libc6-dev
need lcov lcov
fixtures=$checkout/crates/formats/tests/fixtures
rm -rf "$fixtures"/{gcov,lcov}
mkdir -p "$fixtures"
cp -R "$checkout/scripts/samples/." "$scratch"

cd "$scratch/python"
# measure NAME SETTING [arguments for pytest]
measure() {
    printf '[run]\nrelative_files = true\n%s\n' "$2" >.coveragerc
    COVERAGE_CORE=ctrace python -m pytest -q --cov=cart "${@:3}" >/dev/null
    python -c 'import sqlite3; sqlite3.connect(".coverage").executescript("PRAGMA page_size = 512; VACUUM")'
    mv .coverage "$fixtures/$1.coverage"
}
measure lines '' --cov-context=test --junitxml junit.xml
measure branches 'context = linux' --cov-context=test --cov-branch
measure totals ''
sed -E 's/ hostname="[^"]*"//; s|'"$PWD"'/||g' junit.xml >"$fixtures/junit.xml"

cd "$scratch/c"
gcc --coverage -O0 sign.c -o sign
"$checkout/scripts/collect-gcov.sh" tests.txt gcov
mkdir "$fixtures/lcov"
grep -v '^#' tests.txt | while read -r name command; do
    mkdir -p "$fixtures/gcov/$name"
    gzip -dc "gcov/$name/coverage.gcov.json.gz" | sed -E "s|\"data_file\": ?\"[^\"]*\"|\"data_file\": \"sign.gcda\"|; s|$PWD|/sign|g" |
        gzip --no-name >"$fixtures/gcov/$name/sign.gcov.json.gz"
    rm -f ./*.gcda "$name.info"
    sh -c "$command" >/dev/null 2>&1
    touch "$name.info"
    lcov --quiet --capture --directory . --rc lcov_branch_coverage=1 --checksum --test-name "$name" --output-file "$name.info" || true
    sed "s|$PWD|/sign|" "$name.info" >"$fixtures/lcov/$name.info"
done

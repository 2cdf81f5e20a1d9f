#!/usr/bin/env bash
# Installs the real test runners and LaTeX, and runs the tests that need them. Then it collects
# coverage from pytest, gcc and nextest, orders it, adds one test and removes another, and checks
# the order in which the tests then run.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_python
need_forerun
need gcc gcc libc6-dev
need cmake cmake
need make make
need npm npm
need pdflatex texlive-latex-base
# acmart's own fonts come only in a package of 500 MB. Without them it takes Computer Modern, which is wider.
for file in acmart.cls totpages.sty ptmr7t.tfm; do
    kpsewhich "$file" >/dev/null || need "$file" texlive-publishers texlive-latex-extra texlive-fonts-recommended
done
export NODE_PACKAGES=$CARGO_TARGET_DIR/node
npm install --silent --no-audit --prefix "$NODE_PACKAGES/latest" \
    jest@30.5.2 jest-junit@17.0.0 vitest@4.1.12 @vitest/coverage-v8@4.1.12
npm install --silent --no-audit --prefix "$NODE_PACKAGES/older" \
    jest@29.7.0 vitest@3.2.7 @vitest/coverage-v8@3.2.7 vite@6.4.6 pnpm@9.15.9 yarn@1.22.22
cargo nextest --version >/dev/null || cargo install --locked cargo-nextest
if ! rustup component add llvm-tools 2>/dev/null; then
    llvm=$(rustc -vV | sed -n 's/^LLVM version: \([0-9]*\).*/\1/p')
    need "llvm-cov-$llvm" "llvm-$llvm"
    export LLVM_COV=llvm-cov-$llvm LLVM_PROFDATA=llvm-profdata-$llvm
fi
cargo test --quiet --locked --manifest-path "$checkout/Cargo.toml" --test cli -- --ignored
cp -R "$checkout/scripts/samples" "$scratch/with space"

ran_by_pytest() {
    python -m pytest -p forerun_order -W error -v | sed -En 's/^(tests.*) (PASSED|SKIPPED).*/\1/p'
}

cd "$scratch/with space/python"
COVERAGE_CORE=ctrace python -m pytest -q --cov=cart --cov-branch --cov-context=test --junitxml=junit.xml >/dev/null
all=$(python -m pytest -q --collect-only | grep ::)
forerun order .coverage --costs junit.xml >order.txt
same "pytest: every test is in the order once" "$(sort <<<"$all")" "$(sort order.txt)"
forerun order .coverage --costs junit.xml --emit pytest >forerun_order.py
sed -i 's/def test_free/def test_new/' tests/test_checkout.py
# The tests that share a module's fixture stay together, where the first of them is.
sharing='test_(shipping|discount)'
expected=$(echo tests/test_checkout.py::test_new && grep -v test_free order.txt |
    awk -v sharing="$sharing" -v group="$(grep -E "$sharing" <<<"$all")" '$0 !~ sharing; $0 ~ sharing && !seen++ { print group }')
same "pytest: the new test runs first, and the others in order" "$expected" "$(ran_by_pytest)"
same "pytest-xdist: a worker follows the order" "$expected" \
    "$(python -m pytest -p forerun_order -v -n 1 --maxschedchunk=1 | sed -En 's/^\[gw0\].*\] (PASSED|SKIPPED) (.*[^ ]) *$/\2/p')"
forerun order .coverage --keep-files --emit pytest >forerun_order.py
same "pytest: files stay together" "$(python -m pytest -q --collect-only tests/test_checkout.py tests/test_cart.py | grep ::)" \
    "$(ran_by_pytest)"

cd "$scratch/with space/c"
gcc --coverage -O0 sign.c -o sign
"$checkout/scripts/collect-gcov.sh" tests.txt coverage
same "gcov: costs name every test" 5 "$(forerun order coverage --costs coverage/costs.csv | wc -l)"
forerun order coverage >order.txt
same "gcov: the order" "$(printf '%s\n' both zero negative none aborts)" "$(cat order.txt)"
sed -i 's/^negative/new/' tests.txt
same "gcov: the new test runs first, and the others in order" "$(printf 'RUN %s\n' new both zero none aborts)" \
    "$("$checkout/scripts/run-in-order.sh" tests.txt order.txt 2>/dev/null)"

cd "$scratch/with space/rust"
export CARGO_TARGET_DIR=$PWD/target
mkdir .cargo
echo 'build.rustflags = ["--cfg", "own_flag"]' >.cargo/config.toml
printf '#![allow(unexpected_cfgs)]\n#[cfg(not(own_flag))]\ncompile_error!("flags lost");\n' >tests/flags.rs
forerun test --collect -- cargo nextest run --status-level none
forerun order --algorithm additional >order.txt
same "nextest: every test is in the order" 4 "$(wc -l <order.txt)"
same "nextest: the test that covers most is first" 'sign::whole whole_range' "$(head -n 1 order.txt)"
forerun order --algorithm additional --emit nextest >order.toml
sed s/least/zz_new/ tests/extremes.rs >>tests/whole.rs
rm tests/extremes.rs
same "nextest: the new test runs first, and the others in order" "$(echo 'sign::whole zz_new' && grep -v least order.txt)" \
    "$(cargo nextest run --test-threads 1 --color never --tool-config-file "forerun:$PWD/order.toml" 2>&1 |
        awk '$1 == "PASS" { print $(NF - 1), $NF }')"

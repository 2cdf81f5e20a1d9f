#!/usr/bin/env bash
# Builds the wheel, installs it where there is no Rust, and runs a test suite and a study with it.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_python
cd "$checkout"
# The development profile packs the same files, and its libraries are built already.
maturin build --quiet --locked --compression-method stored --out "$scratch/wheels"
python3 -m venv "$scratch/venv"
"$scratch/venv/bin/pip" install --quiet --disable-pip-version-check --constraint scripts/requirements.txt \
    "$scratch"/wheels/forerun-*.whl pytest
PATH=$scratch/venv/bin:/usr/bin:/bin

cp -R scripts/samples/python "$scratch/project"
cd "$scratch/project"
forerun test -- python -m pytest -q >/dev/null
same "the wheel runs and remembers every test" "$(python -m pytest -q --collect-only | grep :: | cut -d[ -f1 | sort -u)" "$(forerun order | sort)"

forerun init lab >/dev/null
forerun run lab/experiments/regressions.toml >/dev/null
same "the wheel gives the committed means" "$(cat "$checkout/results/regressions/tables/means.csv")" \
    "$(cat results/regressions/tables/means.csv)"

#!/usr/bin/env bash
# Runs the example algorithms. Each is a built-in one written again, so it must have that one's scores.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need python3 python3
need_forerun
cd "$checkout"

# scores FOLDER ALGORITHM
scores() {
    awk -F , -v algorithm="$2" '$7 == algorithm { print $9; found = 1 } END { exit !found }' "$1/runs.csv"
}

forerun run examples/python.toml --allow-commands --out "$scratch/python"
additional=$(scores "$scratch/python" additional)
same "the Python example" "$additional" "$(scores "$scratch/python" mine)"
cargo run --quiet --locked --example rarest_first -- run examples/rust.toml --out "$scratch/rust"
same "the Rust example" "$additional" "$(scores "$scratch/rust" 'rarest-first[power=0]')"
forerun run examples/learning.toml --allow-commands --out "$scratch/learning"
same "the example that learns" "$(scores "$scratch/learning" decay)" "$(scores "$scratch/learning" mine)"

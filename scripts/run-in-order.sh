#!/usr/bin/env bash
# Runs test commands in an order, and stops at the first that fails. New tests go first, and names
# that no longer exist are ignored.
set -euo pipefail

if [[ $# != 2 ]]; then
    echo "usage: $0 TESTS ORDER    (each line of TESTS is a name, then a shell command)" >&2
    exit 2
fi

awk '{ sub(/\r$/, "") }
     FILENAME == ARGV[1] { rank[$1] = FNR; next }
     NF && $1 !~ /^#/ { print rank[$1] + 0, $0 }' "$2" "$1" |
    sort -s -n -k 1,1 |
    while read -r _ name command; do
        echo "RUN $name"
        sh -c "$command" </dev/null || {
            echo "FAILED $name" >&2
            exit 1
        }
    done

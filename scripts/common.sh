# shellcheck shell=bash
# What the project's own checks share. Source it.
set -euo pipefail

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$checkout/target}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

as_root() {
    if [[ $EUID == 0 ]]; then "$@"; else sudo "$@"; fi
}

# need COMMAND PACKAGE...: installs Debian's packages, unless the command is there.
need() {
    command -v "$1" >/dev/null && return
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${@:2}"
}

# Puts the pinned Python tools first on the path.
need_python() {
    local tools=$CARGO_TARGET_DIR/python
    need python3 python3
    python3 -c 'import ensurepip' 2>/dev/null || need python3-venv python3-venv
    [[ -x $tools/bin/pip ]] || python3 -m venv "$tools"
    "$tools/bin/pip" install --quiet --disable-pip-version-check --requirement "$checkout/scripts/requirements.txt"
    PATH=$tools/bin:$PATH
}

need_forerun() {
    cargo build --quiet --locked --manifest-path "$checkout/Cargo.toml"
    PATH=$CARGO_TARGET_DIR/debug:$PATH
}

# same WHAT EXPECTED FOUND
same() {
    diff --unified <(echo "$2") <(echo "$3") || {
        echo "FAILED: $1" >&2
        exit 1
    }
    echo "ok: $1"
}

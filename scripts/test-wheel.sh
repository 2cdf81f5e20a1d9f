#!/usr/bin/env bash
# Builds the three wheels, installs them where there is no Rust, and uses them outside the checkout.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need make make
need_python
cd "$checkout"
package=$checkout/crates/python
python3 -m venv "$scratch/venv"
install() {
    "$scratch/venv/bin/pip" install --quiet --disable-pip-version-check --no-compile \
        --constraint "$checkout/scripts/requirements.txt" --constraint "$package/tests/requirements.txt" "$@"
}
install lightgbm mypy polars pytest scipy-stubs &
installing=$!

# The development profile packs the same files, and is built much sooner.
build() {
    maturin build --quiet --locked --compression-method stored --out "$scratch/$1" "${@:2}"
}
build light --no-default-features
build full
build package --strip --manifest-path "$package/Cargo.toml"
wait "$installing"
PATH=$scratch/venv/bin:/usr/bin:/bin

# Behind make, forerun has to start itself a second time.
for wheel in light full package; do
    pip uninstall --quiet --disable-pip-version-check --yes forerun 2>/dev/null
    install "$scratch/$wheel"/forerun-*.whl
    cp -R "$checkout/scripts/samples/python" "$scratch/$wheel/project"
    cd "$scratch/$wheel/project"
    printf 'test:\n\tpython -m pytest -q\n' >Makefile
    forerun test -- make test >/dev/null
    same "the $wheel wheel runs and remembers every test" \
        "$(python -m pytest -q --collect-only | grep :: | cut -d[ -f1 | sort -u)" "$(forerun order | sort)"
done
same "the light wheel is a binary alone" forerun \
    "$(python -m zipfile --list "$scratch"/light/forerun-*.whl | awk 'NR > 1 && !/dist-info/ { sub(".*/", "", $1); print $1 }')"

cd "$scratch/package"
forerun init lab >/dev/null
forerun run lab/experiments/regressions.toml >/dev/null
same "the package gives the committed means" "$(cat "$checkout/results/reference/regressions/tables/means.csv")" \
    "$(cat results/regressions/tables/means.csv)"

python -m pytest -q -p no:cacheprovider "$package/tests"
python -m mypy.stubtest _forerun
mypy --config-file "$checkout/mypy.ini" "$package/forerun" "$package/_forerun" "$checkout"/{examples/ranker.py,benches/features.py,benches/package.py}

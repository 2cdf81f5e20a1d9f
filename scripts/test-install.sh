#!/usr/bin/env bash
# Installs forerun from its wheel, from a git URL and from its packages, and runs it outside the
# checkout. The last two install what is committed.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

"$checkout/scripts/test-wheel.sh"

# Dependencies are kept between runs. Cargo would also take forerun's crates from the last commit
# that was installed, whose checkout never changes.
CARGO_TARGET_DIR+=/install
cargo clean --quiet --release --workspace --manifest-path "$checkout/Cargo.toml"

# A repository of one commit stands in for the checkout, which may be shallow or on no branch.
git init --quiet --initial-branch main "$scratch/clone"
git -C "$checkout" archive HEAD | tar --extract --directory "$scratch/clone"
git -C "$scratch/clone" add --all
git -C "$scratch/clone" -c user.name=forerun -c user.email= commit --quiet --message 'To install'
cargo install --quiet --locked --git "file://$scratch/clone" --root "$scratch/from-git" forerun

cd "$scratch/clone"
cargo package --quiet --locked --workspace --exclude forerun-python --no-verify
version=$(cargo pkgid --package forerun | sed 's/.*[@#]//')
mkdir "$scratch/packages"
cd "$scratch/packages"
for package in "$CARGO_TARGET_DIR"/package/forerun*-"$version".crate; do
    tar --extract --touch --file "$package"
done
patches=()
for library in forerun-*-"$version"; do
    patches+=(--config "patch.crates-io.${library%-"$version"}.path='$PWD/$library'")
done
# The libraries come from their packages in place of a registry. All other versions stay locked.
cargo update --quiet --workspace --manifest-path "forerun-$version/Cargo.toml" "${patches[@]}"
cargo install --quiet --locked --path "forerun-$version" "${patches[@]}" --root "$scratch/from-packages"
rm -rf "$scratch/clone" "$scratch/packages"

for source in from-git from-packages; do
    cd "$scratch/$source"
    bin/forerun init lab
    for spec in lab/experiments/*.toml; do
        # A spec with sources needs other people's data.
        grep --quiet '^\[\[source\]\]' "$spec" || bin/forerun run "$spec" --dry-run | tail -n 1
    done
    bin/forerun run lab/experiments/quick.toml >/dev/null
done
diff --recursive --exclude timings.csv --exclude manifest.json "$scratch"/from-{git,packages}/results
echo "ok: both installations give the same results"

cd "$scratch/from-packages"
for study in tse synthetic; do
    bin/forerun run "lab/experiments/$study.toml"
    same "$study gives the committed means" "$(cat "$checkout/results/reference/$study/tables/means.csv")" \
        "$(cat "results/$study/tables/means.csv")"
done

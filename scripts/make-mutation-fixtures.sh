#!/usr/bin/env bash
# Makes the fixtures of mutation runs again, with pytest, git, Stryker and Vitest.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_python
fixtures=$checkout/crates/formats/tests/fixtures/mutation
rm -rf "$fixtures"
mkdir -p "$fixtures/pytest" "$fixtures/stryker"

cp -R "$checkout/scripts/samples/python" "$scratch"
cd "$scratch/python"
git init --quiet && git add cart.py
# mutate NAME SED-SCRIPT
mutate() {
    sed -i "$2" cart.py
    git diff >"$fixtures/pytest/$1.diff"
    python -B -m pytest -q --tb=no --junitxml junit.xml >/dev/null || true
    sed -E 's/ hostname="[^"]*"//; s|'"$PWD"'/||g; s|>[^<]+</error>|/>|g' -z junit.xml >"$fixtures/pytest/$1.xml"
    git restore cart.py
}
mutate boundary 's/total > 50/total >= 50/'
mutate half 's|total // 2|total * 2|'
mutate postage 's/return 0/return 1/'
mutate syntax 's/total += price/total +/'

mkdir -p "$scratch/js/test" && cd "$scratch/js"
echo '{ "type": "module" }' >package.json
npm install --silent @stryker-mutator/core@9 @stryker-mutator/vitest-runner@9 vitest@3
cat >cart.js <<'JS'
export function shipping(total) {
  if (total > 50) return 0;
  return 5;
}
export const refund = (total) => -total;
JS
cat >test/cart.test.js <<'JS'
import { describe, expect, test } from "vitest";
import { shipping } from "../cart.js";
describe("shipping", () => {
  test("is free", () => expect(shipping(60)).toBe(0));
  test("costs 5", () => expect(shipping(10)).toBe(5));
});
test("nothing", () => {});
JS
npx vitest run --reporter junit --outputFile junit.xml
sed -E 's/ hostname="[^"]*"//' junit.xml >"$fixtures/stryker/junit.xml"
npx stryker run --testRunner vitest --mutate cart.js --disableBail --reporters json --concurrency 1
python - reports/mutation/mutation.json >"$fixtures/stryker/mutation.json" <<'PYTHON'
import json, sys
report = json.load(open(sys.argv[1]))
del report["projectRoot"], report["framework"]["branding"]
report["config"] = {key: report["config"][key] for key in ["disableBail", "coverageAnalysis"]}
print(json.dumps(report))
PYTHON

#!/usr/bin/env bash
# Makes the JUnit fixtures again, with each real test runner. In each sample one test is slow, one
# fails and one is skipped. Gradle must be on the path.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_python
need cmake cmake
need mvn maven maven-debian-helper libsurefire-java junit5 default-jdk-headless
fixtures=$checkout/crates/formats/tests/fixtures/junit
rm -rf "$fixtures"
cp -R "$checkout/scripts/samples/java" "$scratch"

# keep RUNNER FILE...: stores reports without what they say about this machine.
keep() {
    mkdir -p "$fixtures/$1"
    for file in "${@:2}"; do
        python - "$file" "$scratch" >"$fixtures/$1/$(basename "$file")" <<'PYTHON'
import re, sys
text = open(sys.argv[1]).read().replace(sys.argv[2], "")
text = re.sub(r'<properties>.*?</properties>|\shostname="[^"]*"', "", text, flags=re.S)
print(re.sub(r"\n\s+at [^<\]\n]*", "", text))
PYTHON
    done
}

cd "$scratch/java"
gradle --offline --no-daemon --quiet test || true
keep gradle build/test-results/test/*.xml
jars=$(printf '%s:' /usr/share/java/{junit-jupiter-*,junit-platform-*,opentest4j*,apiguardian-api,picocli,univocity-parsers}.jar)
java -cp "$jars:build/classes/java/test" org.junit.platform.console.ConsoleLauncher --select-package shop --reports-dir console || true
keep console console/TEST-junit-jupiter.xml
cp -RL /usr/share/maven-repo "$scratch/maven" || true
cp -R build/classes/java/test "$scratch/classes"
mkdir target && mv "$scratch/classes" target/test-classes
mvn --offline --quiet -Dmaven.repo.local="$scratch/maven" org.apache.maven.plugins:maven-surefire-plugin:2.22.3:test || true
keep surefire target/surefire-reports/*.xml

mkdir -p "$scratch/js/test" && cd "$scratch/js"
echo '{}' >package.json
npm install --silent jest jest-junit vitest
cat >test/cart.test.js <<'JS'
describe("cart", () => {
  test("slow", () => new Promise((done) => setTimeout(done, 1200)));
  test("fails", () => expect(1).toBe(2));
  test.skip("parked", () => {});
});
JS
echo 'test("rate", () => {});' >test/tax.test.js
npx vitest run --globals --reporter junit --outputFile vitest.xml || true
keep vitest vitest.xml
npx jest --reporters jest-junit || true
keep jest junit.xml

mkdir "$scratch/ctest" && cd "$scratch/ctest"
cat >CMakeLists.txt <<'CMAKE'
cmake_minimum_required(VERSION 3.21)
project(shop NONE)
enable_testing()
add_test(NAME slow COMMAND sleep 1.2)
add_test(NAME fails COMMAND false)
add_test(NAME parked COMMAND true)
add_test(NAME rate COMMAND true)
set_tests_properties(parked PROPERTIES DISABLED ON)
CMAKE
cmake . >/dev/null
ctest --output-junit ctest.xml || true
keep ctest ctest.xml

cargo init --quiet --lib --vcs none "$scratch/shop" && cd "$scratch/shop"
cat >src/lib.rs <<'RUST'
mod cart {
    #[test] fn slow() { std::thread::sleep(std::time::Duration::from_millis(1200)) }
    #[test] fn fails() { assert_eq!(1, 2) }
    #[test] fn rate() {}
}
RUST
mkdir .config && echo 'profile.default.junit.path = "junit.xml"' >.config/nextest.toml
CARGO_TARGET_DIR=target cargo nextest run --no-fail-fast || true
keep nextest target/nextest/default/junit.xml

mkdir -p "$scratch/pytest/tests" && cd "$scratch/pytest"
cat >tests/test_cart.py <<'PYTHON'
import time, pytest
def test_slow(): time.sleep(1.2)
def test_fails(): assert 1 == 2
@pytest.mark.skip
def test_parked(): pass
PYTHON
printf '>>> 1\n1\n' >tests/rate.txt
python -m pytest -q --junit-prefix ci.linux --doctest-glob '*.txt' --junitxml junit.xml || true
keep pytest junit.xml

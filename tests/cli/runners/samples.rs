//! One small project for each runner, all alike.
//!
//! Each test adds its letter to the file in LOG, and fails if FAILS is that letter. Test c checks
//! `total` and d checks `rebate`.

pub const TESTS: [&str; 5] = ["a_first", "b_second", "c_cart", "d_fourth", "e_fifth"];

pub struct Sample {
    pub files: Vec<(String, String)>,
    /// The file under test, and its first line, which is a comment.
    pub source: &'static str,
    pub top: &'static str,
    pub build: &'static str,
    /// It stops at the first failure, and writes report.xml beside the project.
    pub command: &'static str,
    pub failure_code: i32,
}

fn source(top: &str, function: impl Fn(&str, u32) -> String) -> String {
    let gap = "\n".repeat(9);
    format!(
        "{top}\n{}{gap}{}{gap}{}",
        function("total", 303),
        function("rebate", 404),
        function("unused", 505)
    )
}

/// `test` is given a test's name, its letter, and what it checks.
fn tests(test: impl Fn(&str, &str, &str) -> (String, String)) -> Vec<(String, String)> {
    let checks = [
        "1 == 1",
        "1 == 1",
        "total() == 303",
        "rebate() == 404",
        "1 == 1",
    ];
    TESTS
        .iter()
        .zip(checks)
        .map(|(name, check)| test(name, &name[..1], check))
        .collect()
}

fn with(mut files: Vec<(String, String)>, more: &[(&str, &str)]) -> Vec<(String, String)> {
    files.extend(more.iter().map(|&(name, text)| (name.into(), text.into())));
    files
}

pub fn pytest() -> Sample {
    let note = "import os, time
def note(letter):
    time.sleep(0.02)
    with open(os.environ['LOG'], 'a') as log: log.write(letter)
    assert letter not in os.environ.get('FAILS', '')\n";
    let test = |name: &str, letter: &str, check: &str| {
        (
            format!("test_{name}.py"),
            format!(
                "from note import *\nfrom cart import *\ndef test_it():\n    note('{letter}')\n    assert {check}\n"
            ),
        )
    };
    let cart = source("# Prices", |name, value| {
        format!("def {name}():\n    return {value}\n")
    });
    Sample {
        files: with(tests(test), &[("note.py", note), ("cart.py", &cart)]),
        source: "cart.py",
        top: "# Prices",
        // Python takes a file for unchanged if its size and its time in seconds are.
        build: "rm -rf __pycache__",
        command: "python -m pytest -x --junitxml ../report.xml",
        failure_code: 1,
    }
}

pub fn nextest() -> Sample {
    let library = r#"mod cart;
pub use cart::*;
#[cfg(not(own_flag))]
compile_error!("the project's own flags are lost");
pub fn note(letter: &str) {
    std::thread::sleep(std::time::Duration::from_millis(50));
    let log = std::env::var("LOG").unwrap();
    let before = std::fs::read_to_string(&log).unwrap();
    std::fs::write(log, before.clone() + letter).unwrap();
    assert!(std::env::var("FAILS").as_deref() != Ok(letter));
}"#;
    let test = |name: &str, letter: &str, check: &str| {
        (
            format!("tests/{name}.rs"),
            format!(
                "use shop::*;\n#[test]\nfn works() {{ note(\"{letter}\"); assert!({check}); }}\n"
            ),
        )
    };
    let cart = source("// Prices", |name, value| {
        format!("pub fn {name}() -> u32 {{\n    {value}\n}}\n")
    });
    let more = [
        (
            "Cargo.toml",
            "[package]\nname = 'shop'\nedition = '2021'\n[workspace]\n",
        ),
        (
            ".cargo/config.toml",
            "build.rustflags = ['--cfg', 'own_flag']",
        ),
        (
            ".config/nextest.toml",
            "[profile.default.junit]\npath = '../../../../report.xml'\n",
        ),
        ("src/lib.rs", library),
        ("src/cart.rs", &cart),
    ];
    Sample {
        files: with(tests(test), &more),
        source: "src/cart.rs",
        top: "// Prices",
        build: "",
        command: "cargo nextest run -j 1 --fail-fast",
        failure_code: 100,
    }
}

pub fn ctest() -> Sample {
    let note = r#"#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int total(void), rebate(void);
static int note(char letter) {
    FILE *log = fopen(getenv("LOG"), "a");
    usleep(30000);
    fputc(letter, log);
    fclose(log);
    return !getenv("FAILS") || *getenv("FAILS") != letter;
}
"#;
    let test = |name: &str, letter: &str, check: &str| {
        (
            format!("{name}.c"),
            format!(
                "#include \"note.h\"\nint main(void) {{ return !(note('{letter}') && {check}); }}\n"
            ),
        )
    };
    let lists = format!(
        "cmake_minimum_required(VERSION 3.22)\nproject(shop C)\nenable_testing()\nadd_library(cart cart.c)\nforeach(name {})
        add_executable(${{name}} ${{name}}.c)\ntarget_link_libraries(${{name}} cart)\nadd_test(NAME \"${{name}} [1] (x)\" COMMAND ${{name}})\nendforeach()\n",
        TESTS.join(" ")
    );
    let cart = source("// Prices", |name, value| {
        format!("int {name}(void) {{\n    return {value};\n}}\n")
    });
    Sample {
        files: with(
            tests(test),
            &[
                ("note.h", note),
                ("cart.c", &cart),
                ("CMakeLists.txt", &lists),
            ],
        ),
        source: "cart.c",
        top: "// Prices",
        build: "test -d build || cmake -B build -DCMAKE_C_FLAGS=--coverage; cmake --build build",
        command: "ctest --test-dir build --stop-on-failure --output-junit ../../report.xml",
        failure_code: 8,
    }
}

const NOTE_IN_JS: &str = "function note(letter) {
    const before = fs.readFileSync(process.env.LOG, 'utf8');
    fs.writeFileSync(process.env.LOG, before + letter);
    if (process.env.FAILS === letter) throw Error();
}\nconst pause = () => new Promise((resume) => setTimeout(resume, 200));\n";

pub fn jest() -> Sample {
    let test = |name: &str, letter: &str, check: &str| {
        let head = "const fs = require('fs');\nconst { total, rebate } = require('./cart');\n";
        (
            format!("{name}.test.js"),
            format!(
                "{head}{NOTE_IN_JS}test('works', async () => {{ await pause(); note('{letter}'); expect({check}).toBe(true); }});\n"
            ),
        )
    };
    let cart = source("// Prices", |name, value| {
        format!("exports.{name} = () => {{\n    return {value};\n}};\n")
    });
    let config = r#"{"jest": {"testSequencer": "./by-name.js", "reporters": ["default", ["jest-junit", {"outputDirectory": "..", "outputName": "report.xml"}]], "coverageThreshold": {"global": {"lines": 100}}}}"#;
    let by_name = "module.exports = class extends require('@jest/test-sequencer').default { sort(tests) { return tests.sort((a, b) => a.path.localeCompare(b.path)); } };";
    let files = with(
        tests(test),
        &[
            ("cart.js", &cart),
            ("package.json", config),
            ("by-name.js", by_name),
        ],
    );
    Sample {
        files,
        source: "cart.js",
        top: "// Prices",
        build: "",
        command: "npx jest --bail --runInBand",
        failure_code: 1,
    }
}

pub fn vitest() -> Sample {
    let test = |name: &str, letter: &str, check: &str| {
        let head = "import fs from 'node:fs';\nimport { test, expect } from 'vitest';\nimport { total, rebate } from './cart';\n";
        (
            format!("{name}.test.ts"),
            format!(
                "{head}{NOTE_IN_JS}test('works', async () => {{ await pause(); note('{letter}'); expect({check}).toBe(true); }});\n"
            ),
        )
    };
    let cart = source("// Prices", |name, value| {
        format!("export function {name}(): number {{\n    return {value};\n}}\n")
    });
    let config = "import { BaseSequencer } from 'vitest/node';
class ByName extends BaseSequencer { async sort(files) { return files.sort((a, b) => a.moduleId.localeCompare(b.moduleId)); } }
export default { test: { sequence: { sequencer: ByName }, reporters: ['default', ['junit', { outputFile: '../report.xml' }]], coverage: { thresholds: { lines: 100 } } } };";
    let files = with(
        tests(test),
        &[
            ("cart.ts", &cart),
            ("package.json", r#"{"type": "module"}"#),
            ("vitest.config.ts", config),
        ],
    );
    Sample {
        files,
        source: "cart.ts",
        top: "// Prices",
        build: "",
        command: "npx vitest run --bail 1 --no-file-parallelism",
        failure_code: 1,
    }
}

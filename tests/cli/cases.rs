//! The small cases in `tests/cases`. Each is a shell line in a fresh folder, and either `gives`
//! some words, or `refuses` with a message that holds a phrase and with the code in `exit`.
//! `CASE=NAME` runs only the cases whose names hold that.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use rayon::prelude::*;
use serde::Deserialize;

use crate::lab::{CHECKOUT, FORERUN, Lab};

#[derive(Deserialize)]
struct Cases {
    #[serde(default)]
    files: BTreeMap<String, String>,
    case: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    #[serde(default)]
    files: BTreeMap<String, String>,
    run: String,
    gives: Option<String>,
    refuses: Option<String>,
    exit: Option<i32>,
}

fn fault(case: &Case, shared_files: &BTreeMap<String, String>) -> Option<String> {
    let lab = Lab::new();
    for (name, text) in shared_files.iter().chain(&case.files) {
        lab.write(&format!("case/{name}"), text);
    }
    std::fs::create_dir_all(lab.path("case")).unwrap();
    let tools = Path::new(FORERUN).parent().unwrap().display();
    let output = Command::new("bash")
        .args(["-e", "-o", "pipefail", "-c", &case.run])
        .env(
            "PATH",
            format!("{tools}:{}", std::env::var("PATH").unwrap()),
        )
        .env_remove("CARGO_TARGET_DIR")
        .current_dir(lab.path("case"))
        .output()
        .unwrap();
    let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let is_right = match (&case.gives, &case.refuses, case.exit) {
        (Some(words), None, None) => {
            output.status.success() && out.split_whitespace().eq(words.split_whitespace())
        }
        (None, Some(phrase), Some(exit)) => {
            output.status.code() == Some(exit) && err.contains(phrase)
        }
        _ => panic!("{} needs `gives`, or `refuses` and `exit`", case.name),
    };
    (!is_right).then(|| format!("{}: {}\n{out}{err}", case.name, output.status))
}

fn check(file: &str) {
    let text = std::fs::read_to_string(format!("{CHECKOUT}/tests/cases/{file}.toml")).unwrap();
    let cases: Cases = toml::from_str(&text).unwrap();
    let is_wanted = |case: &&Case| {
        std::env::var("CASE")
            .ok()
            .is_none_or(|name| case.name.contains(&name))
    };
    let wanted = cases.case.par_iter().filter(is_wanted);
    let faults: Vec<String> = wanted
        .filter_map(|case| fault(case, &cases.files))
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn tables() {
    check("tables");
}

#[test]
#[cfg(feature = "lab")]
fn claims() {
    check("claims");
}

#[test]
fn costs() {
    check("costs");
}

#[test]
#[cfg(feature = "lab")]
fn results() {
    check("results");
}

#[test]
fn changes() {
    check("changes");
}

#[test]
#[cfg(feature = "lab")]
fn readers() {
    check("readers");
}

#[test]
#[ignore = "needs pytest and its plugins, which .ci/run installs"]
fn pytest() {
    check("pytest");
}

#[test]
#[ignore = "needs all five runners, which .ci/run installs"]
fn verdicts() {
    check("verdicts");
}

#[test]
#[ignore = "needs all five runners, which .ci/run installs"]
fn jobs() {
    check("jobs");
}

#[test]
#[ignore = "needs pytest and its plugins, which .ci/run installs"]
fn affected() {
    check("affected");
    check("inputs");
}

#[test]
#[ignore = "needs all five runners, which .ci/run installs"]
fn affected_under_other_runners() {
    check("affected-runners");
}

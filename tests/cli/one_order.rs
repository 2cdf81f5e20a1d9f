//! `order`, `test --dry-run`, `replay` and a study give one order on the same evidence.

use std::os::unix::fs::PermissionsExt;

use crate::lab::{Lab, ONE_FIGURE, ends_with};

/// Names and seconds. No two sets of these tests take the same time.
const TESTS: [(&str, u32); 5] = [
    ("cart", 4),
    ("mail", 1),
    ("ship", 16),
    ("tax", 2),
    ("user", 8),
];
/// The test that fails in each build, if any.
const FAILURES: [&str; 4] = ["user", "", "user", "ship"];

/// Lists the tests as CTest does, and cannot run any.
const CTEST: &str = r#"#!/bin/sh
case "$*" in
*--show-only*) echo '{"tests": [{"name": "cart"}, {"name": "mail"}, {"name": "ship"}, {"name": "tax"}, {"name": "user"}]}' ;;
*-N*) printf 'Test #%s\n' '1: cart' '2: mail' '3: ship' '4: tax' '5: user' ;;
*--version*) echo 'ctest version 3.28.0' ;;
*) exit 1 ;;
esac
"#;

fn write_history(lab: &Lab, failures: &[&str]) {
    let mut table = String::from("build,test,verdict,duration\n");
    for (build, failing) in (1..).zip(failures) {
        for (test, seconds) in TESTS {
            let verdict = if test == *failing { "fail" } else { "pass" };
            table += &format!("{build},{test},{verdict},{seconds}\n");
        }
    }
    lab.write("builds.csv", table);
}

/// The seconds that `replay` waits for the first failures of all builds.
fn total_wait(lab: &Lab, failures: &[&str]) -> u32 {
    write_history(lab, failures);
    let said = lab.run("replay builds.csv").out;
    let (_, rest) = said
        .split_once("With forerun, the first failure came after ")
        .unwrap();
    let mean: f64 = rest.split(' ').next().unwrap().parse().unwrap();
    let failed = failures.iter().filter(|test| !test.is_empty()).count();
    (mean * failed as f64).round() as u32
}

fn order_of_dry_run() -> (String, String) {
    let lab = Lab::new();
    lab.write("bin/ctest", CTEST);
    std::fs::set_permissions(lab.path("bin/ctest"), PermissionsExt::from_mode(0o755)).unwrap();
    lab.write(".gitignore", "report.xml\n");
    lab.commit_in("");
    for failing in FAILURES {
        let case = |(test, seconds)| {
            let failure = if test == failing { "<failure/>" } else { "" };
            format!("<testcase name='{test}' time='{seconds}'>{failure}</testcase>")
        };
        lab.write(
            "report.xml",
            format!("<testsuite>{}</testsuite>", TESTS.map(case).concat()),
        );
        lab.run("record report.xml");
    }
    let mut dry_run = lab.command("test --dry-run --");
    (
        lab.run("order").out,
        ends_with(0, dry_run.arg(lab.path("bin/ctest"))).out,
    )
}

#[test]
fn every_door_gives_the_same_order() {
    let lab = Lab::new();
    write_history(&lab, &FAILURES);
    let printed = lab.run("order --history builds.csv").out;
    let order = Vec::from_iter(printed.lines());
    // `risk` alone puts the slow test that has just failed further back.
    assert_eq!(order[0], "ship");
    assert_ne!(
        printed,
        lab.run("order --history builds.csv --algorithm risk").out
    );
    assert_eq!(order_of_dry_run(), (printed.clone(), printed.clone()));

    // `replay` prints no order, so each test fails in turn in one more build.
    let mut expected = total_wait(&lab, &FAILURES);
    for &test in &order {
        expected += TESTS.iter().find(|(name, _)| *name == test).unwrap().1;
        assert_eq!(
            total_wait(&lab, &[&FAILURES[..], &[test]].concat()),
            expected,
            "{test}"
        );
    }

    let spec = "[[subject]]\nname = 'ci'\nhistory = 'builds.csv'\n[suites.builds]\nmethod = 'replay'\n\
        [[algorithm]]\nkind = 'failed-first'\n";
    lab.write("study.toml", format!("{spec}{ONE_FIGURE}"));
    lab.run("run study.toml --out out --save-orders");
    let orders = lab.read("out/orders.jsonl");
    let last: serde_json::Value = serde_json::from_str(orders.lines().last().unwrap()).unwrap();
    assert_eq!(last["order"], serde_json::json!(order));
}

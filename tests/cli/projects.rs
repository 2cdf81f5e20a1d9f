//! What is remembered of a project, without any real test runner.

use std::path::Path;

use crate::lab::{CHECKOUT, Lab, ends_with, files_in};

/// Three tests of 4, 2 and 1 seconds, in that order.
fn report(lab: &Lab, failing: &str) {
    let case = |(name, time): (&str, u8)| {
        format!(
            "<testcase classname='shop.{name}Test' name='works' time='{time}'>{}</testcase>",
            if name == failing { "<failure/>" } else { "" }
        )
    };
    lab.write(
        "report.xml",
        format!(
            "<testsuite>{}</testsuite>",
            [("User", 4), ("Cart", 2), ("Tax", 1)].map(case).concat()
        ),
    );
}

fn first(lab: &Lab) -> String {
    lab.run("order").out.lines().next().unwrap().into()
}

#[test]
fn recorded_builds_and_the_change_decide_the_order() {
    let lab = Lab::new();
    lab.write("src/User.java", "class User {}\n");
    report(&lab, "");
    lab.commit_in("");
    lab.refuses("order", 2, &["nothing is remembered"]);
    lab.run("record report.xml");
    assert!(first(&lab).contains("Tax"));
    assert_eq!(lab.git("", "status --porcelain"), "");
    lab.write("src/User.java", "class User { int age; }\n");
    assert!(first(&lab).contains("User"));
    assert!(
        lab.run("order --explain")
            .err
            .contains("is named after the changed src/User.java")
    );
    report(&lab, "Cart");
    lab.run("record report.xml");
    lab.run("record report.xml");
    assert!(first(&lab).contains("Cart"));
    let replay = lab.run("replay").out;
    assert!(
        replay.contains("2 of 3 builds failed") && replay.contains("after 6.00 s on average"),
        "{replay}"
    );
}

#[test]
fn builds_that_are_recorded_at_once_are_all_kept_and_old_ones_are_forgotten() {
    let lab = Lab::new();
    report(&lab, "Cart");
    for (expected, rounds) in [("10 of 10 builds", 1), ("200 of 200 builds", 20)] {
        for _ in 0..rounds {
            let recorders = Vec::from_iter((0..10).map(|_| lab.start("record report.xml")));
            assert!(
                recorders
                    .into_iter()
                    .all(|mut recorder| recorder.wait().unwrap().success())
            );
        }
        assert!(lab.run("replay").out.starts_with(expected));
    }
}

#[test]
fn what_workers_remember_is_merged_once() {
    let [one, other] = [Lab::new(), Lab::new()];
    for (lab, failing) in [(&one, ""), (&other, "User")] {
        report(lab, failing);
        lab.run("record report.xml");
    }
    let merge = format!("record {}", other.path(".forerun").display());
    assert!(one.run(&merge).out.contains("1 run") && one.run(&merge).out.contains("0 runs"));
    assert!(one.run("replay").out.starts_with("1 of 2 builds"));
}

#[test]
fn a_newer_state_is_left_alone_and_a_damaged_one_starts_afresh() {
    let lab = Lab::new();
    report(&lab, "");
    lab.run("record report.xml");
    lab.write(".forerun/format", "99\n");
    let before = lab.files(".forerun");
    lab.refuses("record report.xml", 4, &["format 99"]);
    assert!(lab.files(".forerun") == before);
    lab.write(".forerun/format", "1\n");
    lab.write(".forerun/builds", &before["builds"][..20]);
    lab.refuses("order", 4, &["damaged"]);
    assert!(lab.run("record report.xml").err.contains("starts afresh"));
    assert!(first(&lab).contains("Tax"));
}

#[cfg(unix)]
#[test]
fn an_unknown_runner_runs_as_it_is() {
    let lab = Lab::new();
    lab.write("check.sh", "echo \"$1\"; exit 7");
    let said = ends_with(
        7,
        &mut lab.command("test --split 1/2 -- sh check.sh --budget"),
    );
    assert_eq!((&*said.out, said.err.lines().count()), ("--budget\n", 1));
    lab.refuses("test -- no-such-program", 127, &["cannot be started"]);
    assert!(!lab.path(".forerun").exists());
}

/// Every later release must open this state. Never remake it.
#[test]
fn a_state_of_format_1_opens_whole() {
    let lab = Lab::new();
    for (name, bytes) in files_in(&Path::new(CHECKOUT).join("tests/fixtures/state-1")) {
        lab.write(&name.replace("state/", ".forerun/"), bytes);
    }
    assert!(lab.run("replay").out.starts_with("1 of 3 builds failed"));
    // The file is renamed and its lines have moved, and there is no git history to say so.
    lab.write(
        "moved.py",
        format!(
            "\n\n\n{}",
            lab.read("cart.py").replace("return 3", "return 4")
        ),
    );
    std::fs::remove_file(lab.path("cart.py")).unwrap();
    lab.git("", "init --quiet");
    assert!(
        lab.run("order --explain")
            .err
            .contains("test_third covers the changed line moved.py:13")
    );
    // A new build turns the state into today's format, and nothing is lost.
    report(&lab, "Cart");
    lab.run("record report.xml");
    assert_eq!(lab.read(".forerun/format"), "2\n");
    assert!(lab.run("replay").out.starts_with("2 of 4 builds failed"));
    assert!(lab.run("order --explain").err.contains("moved.py:13"));
}

#[test]
fn the_base_of_a_pull_request_is_found_in_each_ci_service() {
    let lab = Lab::new();
    report(&lab, "");
    lab.write("src/User.java", "class User {}\n");
    lab.commit_in("");
    lab.run("record report.xml");
    lab.git("", "checkout --quiet -b feature");
    lab.write("src/Cart.java", "class Cart {}\n");
    let release = lab.commit_in("");
    lab.git("", "update-ref refs/remotes/origin/release HEAD");
    lab.write("src/User.java", "class User { int age; }\n");
    lab.commit_in("");
    lab.write(
        ".git/event",
        format!(r#"{{"merge_group": {{"base_sha": "{release}"}}}}"#),
    );
    let is_cart_changed = |variable: &str, value: &str| {
        let mut order = lab.command("order --explain");
        let said = ends_with(
            0,
            order
                .env_clear()
                .env("PATH", std::env::var("PATH").unwrap())
                .env(variable, value),
        );
        assert!(said.err.contains("User"), "{}", said.err);
        said.err.contains("src/Cart.java")
    };
    assert!(is_cart_changed("CI", "true"));
    for (variable, value) in [
        ("GITHUB_BASE_REF", "release"),
        ("GITHUB_EVENT_PATH", ".git/event"),
        ("CI_MERGE_REQUEST_DIFF_BASE_SHA", &release),
        ("CHANGE_TARGET", "release"),
        ("SYSTEM_PULLREQUEST_TARGETBRANCH", "refs/heads/release"),
        ("BITBUCKET_PR_DESTINATION_BRANCH", "release"),
        ("BUILDKITE_PULL_REQUEST_BASE_BRANCH", "release"),
    ] {
        assert!(!is_cart_changed(variable, value), "{variable}");
    }
}

#[test]
fn gits_own_error_reaches_the_user() {
    let lab = Lab::new();
    report(&lab, "");
    lab.commit_in("");
    lab.run("record report.xml");
    let said = ends_with(
        0,
        lab.command("order")
            .env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
            .env("GIT_CONFIG_GLOBAL", "none")
            .env("GIT_CONFIG_NOSYSTEM", "1"),
    );
    assert!(said.err.contains("dubious ownership"), "{}", said.err);
}

#[test]
fn a_test_is_flaky_if_it_fails_and_passes_on_the_same_code() {
    let lab = Lab::new();
    lab.write(".gitignore", "report.xml");
    lab.write("Tax.java", "");
    lab.commit_in("");
    for (code, failing) in [("broken", "Tax"), ("mended", "Cart"), ("mended", "")] {
        lab.write("Tax.java", code);
        report(&lab, failing);
        lab.run("record report.xml");
    }
    let replay = lab.run("replay").out;
    assert!(
        replay.ends_with("on the same code:\n  shop.CartTest#works\n"),
        "{replay}"
    );
}

/// Every later release must open this state. Never remake it.
#[test]
fn a_state_of_format_2_opens_whole() {
    let lab = Lab::new();
    for (name, bytes) in files_in(&Path::new(CHECKOUT).join("tests/fixtures/state-2")) {
        lab.write(&name.replace("state/", ".forerun/"), bytes);
    }
    let replay = lab.run("replay").out;
    assert!(
        replay.starts_with("1 of 3 builds failed") && replay.ends_with("test_first\n"),
        "{replay}"
    );
    lab.edit("rates.txt", "5", "6");
    let explained = lab.run("order --explain").err;
    assert!(
        explained.contains("test_second covers the changed line rates.txt:1"),
        "{explained}"
    );
}

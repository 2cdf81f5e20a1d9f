use forerun_formats::{Changes, Side};

use crate::{Files, assert_refused, read};

/// The tests that cover the change, and the changed lines that none covers.
fn impact(diff: &str, side: Side) -> (Vec<String>, String) {
    let pairs = "test,element\nthree,/home/src/a.py:3\nfour,/home/src/a.py:4\nnamesake,/home/lib/a.py:3\naccent,/home/é.py:1\n";
    let coverage = read(pairs).unwrap();
    let impact = Changes::read(&Files::new().write("diff", diff), side)
        .unwrap()
        .impact(&coverage, &coverage.tests)
        .unwrap();
    let tests = coverage
        .tests
        .iter()
        .zip(impact.covered.rows())
        .filter(|(_, row)| !row.is_empty());
    (
        tests.map(|(test, _)| test.clone()).collect(),
        format!("{:?}", impact.uncovered),
    )
}

const HEADER: &str = "diff --git a/src/a.py b/src/a.py\n--- a/src/a.py\n+++ b/src/a.py\n";

#[test]
fn lines_are_counted_on_the_side_that_was_measured() {
    let diff = format!(
        "{HEADER}@@ -2,2 +3,2 @@\n same\n--- looks like a header\n+new\n@@ -20 +21 @@\n-a\n+b\n"
    );
    assert_eq!(
        impact(&diff, Side::Old),
        (vec!["three".into()], r#"{"src/a.py": [20]}"#.into())
    );
    assert_eq!(
        impact(&diff.replace('\n', "\r\n"), Side::New),
        (vec!["four".into()], r#"{"src/a.py": [21]}"#.into())
    );
}

#[test]
fn the_lines_around_an_insertion_stand_for_it() {
    assert_eq!(
        impact(&format!("{HEADER}@@ -3,0 +4 @@\n+new\n"), Side::Old).0,
        ["three", "four"]
    );
}

#[test]
fn quoted_paths_new_files_and_empty_diffs_are_read() {
    assert_eq!(
        impact(
            "--- \"a/\\303\\251.py\"\n+++ \"b/\\303\\251.py\"\n@@ -1 +1 @@\n-a\n+b\n",
            Side::Old
        )
        .0,
        ["accent"]
    );
    assert_eq!(
        impact(
            "--- /dev/null\n+++ b/new.py\n@@ -0,0 +1,2 @@\n+a\n+b\n",
            Side::Old
        )
        .1,
        r#"{"new.py": [1, 2]}"#
    );
    assert_eq!(impact("", Side::Old), (vec![], "{}".into()));
}

#[test]
fn what_is_cut_short_or_no_diff_is_refused() {
    let changes = |text: &str| Changes::read(&Files::new().write("diff", text), Side::Old);
    assert_refused(
        changes(&format!("{HEADER}@@ -1,3 +1,3 @@\n same\n")),
        &["truncated"],
    );
    assert_refused(changes("src/a.py\n"), &["git diff"]);
}

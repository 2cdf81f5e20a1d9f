use forerun_formats::{Checkout, Log, Options, Side, match_change, parse_diff, read_change};

use crate::{Files, assert_refused, read, read_with, shown};

/// The tests that cover the change, and the changed lines that none covers.
fn impact_on(pairs: &str, diff: &str, side: Side) -> (Vec<String>, String) {
    let coverage = read(format!("test,element\n{pairs}")).unwrap();
    let (mut change, sources) = (
        parse_diff(&mut diff.as_bytes(), side).unwrap(),
        coverage.source_map(),
    );
    match_change(&mut change, &sources, &Checkout::default());
    let covered = change.covered_by(&coverage.matrix, &sources);
    let tests = coverage
        .tests
        .iter()
        .zip(covered.rows())
        .filter(|(_, row)| !row.is_empty());
    (
        tests.map(|(test, _)| test.clone()).collect(),
        format!("{:?}", change.uncovered(&coverage.matrix, &sources)),
    )
}

fn impact(diff: &str, side: Side) -> (Vec<String>, String) {
    impact_on(
        "three,/home/src/a.py:3\nfour,/home/src/a.py:4\nnamesake,/home/lib/a.py:3\naccent,/home/é.py:1\nfour,/home/é.py:9\n",
        diff,
        side,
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
    let changes = |text: &str| {
        read_change(
            &Files::new().write("diff", text),
            Side::Old,
            &mut Log::default(),
        )
    };
    assert_refused(
        changes(&format!("{HEADER}@@ -1,3 +1,3 @@\n same\n")),
        &["truncated"],
    );
    assert_refused(changes("src/a.py\n"), &["git diff"]);
    // With a line too many in one hunk, the next must not get lost.
    let too_long = format!("{HEADER}@@ -1 +1 @@\n-a\n+b\n+c\n@@ -3 +4 @@\n-a\n+b\n");
    assert_refused(changes(&too_long), &["damaged"]);
    let backwards = format!("{HEADER}@@ -3 +3 @@\n-a\n+b\n@@ -1 +1 @@\n-a\n+b\n");
    assert_refused(changes(&backwards), &["out of order"]);
}

#[test]
fn a_mail_gives_its_patch_and_nothing_that_its_message_quotes() {
    let message =
        "From 0a1b Mon Sep 17 00:00:00 2001\n\n+++ b/x.py\n@@ -4 +4 @@\n---\n src/a.py | 2\n";
    let hunk = "@@ -3 +3 @@\n-a\n\\ No newline at end of file\n+b\n-- \n2.39\n";
    let start = "From 0a1b Mon Sep 17 00:00:00 2001\n\n";
    let quoting = format!("{start}{HEADER}@@ -4 +4 @@\n-c\n+d\n@@ -\n---\n src/a.py | 2\n");
    for mails in [
        format!("{message}{HEADER}{hunk}"),
        format!("{quoting}{HEADER}{hunk}"),
        format!(
            "{message}{HEADER}{hunk}{quoting}diff --git a/x b/x\nold mode 100644\nnew mode 100755\n"
        ),
        format!(
            "{message}diff --git a/x b/x\nold mode 100644\nnew mode 100755\n{quoting}{HEADER}{hunk}"
        ),
        format!("{start}{HEADER}@@ -3,2 +3 @@\n---\n a | b\n"),
        format!("{start}--- a/src/a.py\n+++ b/src/a.py\n{hunk}"),
        format!("{start}{HEADER}@@ -3 +3 @@\n---\n+b\n{start}Nothing\n"),
    ] {
        let expected = (vec!["three".into()], "{}".into());
        assert_eq!(impact(&mails, Side::Old), expected, "{mails}");
    }
    assert!(parse_diff(&mut format!("{start}---\n").as_bytes(), Side::Old).is_err());
}

#[test]
fn a_file_may_be_replaced_but_not_changed_twice() {
    let edit = format!("{HEADER}@@ -3 +3 @@\n-a\n+b\n");
    let renaming = |from: &str, to: &str| {
        format!(
            "diff --git a/{from} b/{to}\nsimilarity index 100%\nrename from {from}\nrename to {to}\n"
        )
    };
    for series in [
        edit.repeat(2),
        renaming("old.py", "src/a.py") + &edit,
        edit.clone() + &renaming("src/a.py", "new.py"),
    ] {
        let problem = parse_diff(&mut series.as_bytes(), Side::Old).unwrap_err();
        assert!(problem.to_string().contains("`src/a.py` twice"), "{series}");
    }
    let link = "diff --git a/x b/x\ndeleted file mode 100644\n--- a/x\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n\
                diff --git a/x b/x\nnew file mode 120000\n--- /dev/null\n+++ b/x\n@@ -0,0 +1 @@\n+y\n";
    assert_eq!(impact(&format!("{link}{edit}"), Side::Old).0, ["three"]);
}

#[test]
fn hunks_may_share_context_but_no_changed_line() {
    let first = format!("{HEADER}@@ -1,2 +1,2 @@\n-a\n+b\n c\n");
    let second = "@@ -2,2 +2,2 @@\n c\n-d\n+e\n";
    assert_eq!(impact(&format!("{first}{second}"), Side::Old).0, ["three"]);
    let twice = format!("{first}{second}{second}");
    assert!(parse_diff(&mut twice.as_bytes(), Side::Old).is_err());
}

#[test]
fn changed_lines_that_no_hunk_counts_are_refused() {
    for rest in [
        "-c\n+d\n",
        "+d\n",
        " same\n-c\n+d\n",
        "@ -9 +9 @@\n-c\n+d\n",
    ] {
        let diff = format!("{HEADER}@@ -3 +3 @@\n-a\n+b\n{rest}");
        let problem = parse_diff(&mut diff.as_bytes(), Side::Old).unwrap_err();
        assert!(problem.to_string().contains("other lines"), "{rest}");
    }
}

#[test]
fn a_renamed_file_is_found_under_its_measured_name() {
    let diff = "diff --git a/src/a.py b/new/b.py\nsimilarity index 90%\nrename from src/a.py\nrename to new/b.py\n--- a/src/a.py\n+++ b/new/b.py\n@@ -3 +3 @@\n-a\n+b\n";
    assert_eq!(impact(diff, Side::Old).0, ["three"]);
}

#[test]
fn a_changed_file_is_a_measured_one_only_under_the_one_root_or_as_installed() {
    for (measured, changed, is_same) in [
        ("pkg/utils.py", "utils.py", false),
        ("utils.py", "pkg/utils.py", false),
        ("/ci/app/pkg/utils.py", "utils.py", false),
        ("/ci/app/pkg/utils.py", "pkg/utils.py", true),
        (r"C:\ci\app\pkg\utils.py", "pkg/utils.py", true),
        ("./pkg/../pkg/utils.py", "pkg/utils.py", true),
        (
            "/env/lib/site-packages/pkg/utils.py",
            "src/pkg/utils.py",
            true,
        ),
        ("/env/lib/site-packages/pkg/utils.py", "utils.py", false),
        ("/env/lib/site-packages/utils.py", "pkg/utils.py", false),
        (
            "org/shop/Cart.java",
            "core/src/main/java/org/shop/Cart.java",
            true,
        ),
    ] {
        let diff = format!("--- a/{changed}\n+++ b/{changed}\n@@ -3 +3 @@\n-a\n+b\n");
        let (tests, _) = impact_on(
            &format!("one,{measured}:3\nother,/ci/app/main.py:3\n"),
            &diff,
            Side::Old,
        );
        assert_eq!(
            tests.len(),
            usize::from(is_same),
            "{measured} and {changed}"
        );
    }
}

#[test]
fn two_checkouts_join_by_the_files_at_hand_or_by_their_roots() {
    let files = Files::new();
    let paths = [files.write(
        "c.csv",
        "test,element\na,/ci/1/app/lib.py:1\nb,/build/2/app/lib.py:1\n",
    )];
    let width = |options| read_with(&paths, options).map(|coverage| coverage.matrix.width());
    assert_refused(width(Options::default()), &["`/ci/1`", "--root"]);
    let roots = ["/ci/1".into(), "/build/2".into()];
    assert_eq!(
        width(Options {
            roots: &roots,
            ..Options::default()
        })
        .unwrap(),
        1
    );
    files.write("app/lib.py", "");
    assert_eq!(
        width(Options {
            working_folder: Some(files.0.path()),
            ..Options::default()
        })
        .unwrap(),
        1
    );
    let one_tree = read("test,element\na,/r/x/m.c:1\na,/r/util.c:2\nb,/r/y/m.c:1\n").unwrap();
    assert_eq!((shown(&one_tree).len(), one_tree.matrix.width()), (2, 3));
}

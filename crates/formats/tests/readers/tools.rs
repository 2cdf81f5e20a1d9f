use forerun_formats::{Log, Options, read_costs};

use crate::{Files, assert_refused, fixture, read, read_path, read_with, shown};

#[test]
fn coverage_py_unites_a_tests_phases_with_or_without_branches() {
    let expected = [
        "tests/test_cart.py::TestCodes::test_unknown[a::b]=12 14",
        "tests/test_cart.py::TestCodes::test_unknown[p|run]=12 14",
        r#"tests/test_cart.py::TestCodes::test_unknown[x, "y" #\\z]=12 14"#,
        "tests/test_cart.py::test_discount[10]=12 13",
        "tests/test_cart.py::test_discount[90]=12 13",
        "tests/test_cart.py::test_fixture=5 6 8 18 20",
        "tests/test_cart.py::test_shipping[10]=18 20",
        "tests/test_cart.py::test_shipping[90]=18 19",
        "tests/test_checkout.py::test_everything=5 6 7 8 12 13 14 18 19 20",
        "tests/test_checkout.py::test_free=18 19",
    ];
    for database in ["lines.coverage", "branches.coverage"] {
        let mut found = shown(&read_path(fixture(database), "statement").unwrap());
        found.sort();
        assert_eq!(found, expected, "{database}");
    }
}

#[test]
fn coverage_py_decisions_are_the_arcs_from_lines_that_branch() {
    let decisions = shown(&read_path(fixture("branches.coverage"), "decision").unwrap());
    assert!(
        decisions.contains(&"tests/test_cart.py::test_fixture=6,8 18,20".into()),
        "{decisions:?}"
    );
    assert_refused(
        read_path(fixture("lines.coverage"), "decision"),
        &["--cov-branch"],
    );
    assert_refused(
        read_path(fixture("totals.coverage"), "statement"),
        &["totals.coverage", "--cov-context=test"],
    );
}

#[test]
fn coverage_py_data_in_which_no_line_is_shared_is_refused_unless_allowed() {
    let files = Files::new();
    let path = files.write(
        ".coverage",
        std::fs::read(fixture("lines.coverage")).unwrap(),
    );
    let own_line = "UPDATE line_bits SET numbits = CAST(zeroblob(context_id) || '(' AS BLOB)";
    rusqlite::Connection::open(&path)
        .unwrap()
        .execute(own_line, [])
        .unwrap();
    assert_refused(
        read_path(path.clone(), "statement"),
        &["COVERAGE_CORE=ctrace", "--allow-disjoint"],
    );
    assert_eq!(
        read_with(
            &[path],
            Options {
                allow_disjoint: true,
                ..Options::default()
            }
        )
        .unwrap()
        .tests
        .len(),
        10
    );
}

#[test]
fn lcov_and_gcov_agree_and_keep_a_test_that_aborted() {
    for folder in ["lcov", "gcov"] {
        let under = |criterion| read_path(fixture(folder), criterion).unwrap();
        let statements = [
            "aborts=",
            "both=4 5 6 7 8 12 13 15 16 17",
            "negative=4 5 6 12 13 15 16 17",
            "none=12 13 15 17",
            "zero=4 5 7 9 12 13 15 16 17",
        ];
        assert_eq!(shown(&under("statement")), statements);
        assert_eq!(
            shown(&under("function"))[2..4],
            ["negative=main sign", "none=main"]
        );
        assert_eq!(
            Vec::from_iter(under("decision").matrix.rows().map(<[u32]>::len)),
            [0, 6, 4, 2, 5]
        );
    }
    assert_refused(
        read_path(fixture("gcov/zero"), "statement"),
        &["no per-test data"],
    );
}

#[test]
fn lcov_sections_of_one_name_unite_in_every_dialect() {
    let trace = "TN:a\nSF:x.c\nVER:1\nFN:2,9,f\nFNDA:1,f\nDA:2,18446744073709551615\nDA:3,-1\nBRDA:2,0,a > 1,3\nBRDA:2,e0,1,-\nend_of_record\n\
        TN:b\nSF:y.c\nFNL:0,4,6\nFNA:0,2,g\nFNA:0,0,alias\nDA:4,1\nend_of_record\n\
        TN:a\nSF:y.c\nDA:5,1\nend_of_record\n";
    let under =
        |criterion| shown(&read_path(Files::new().write("all.info", trace), criterion).unwrap());
    assert_eq!(under("statement"), ["a=2 5", "b=4"]);
    assert_eq!(under("function"), ["a=f", "b=4,6"]);
    assert_eq!(under("decision"), ["a=2,0,a > 1", "b="]);
}

#[test]
fn lcov_files_without_a_name_are_named_by_their_stems() {
    let (files, trace) = (Files::new(), "TN:\nSF:x.c\nDA:1,1\nend_of_record\n");
    let paths = ["one.info", "two.info"].map(|name| files.write(name, trace));
    assert_eq!(
        shown(&read_with(&paths, Options::default()).unwrap()),
        ["one=1", "two=1"]
    );
    assert_refused(read(trace), &["no per-test data"]);
}

/// A copy of the fixture in which the tests have these lines, as bits of one file.
fn database(files: &Files, contexts: &[(String, Vec<u8>)]) -> std::path::PathBuf {
    let path = files.write(
        ".coverage",
        std::fs::read(fixture("lines.coverage")).unwrap(),
    );
    let database = rusqlite::Connection::open(&path).unwrap();
    database
        .execute_batch("DELETE FROM line_bits; DELETE FROM context")
        .unwrap();
    for ((context, bits), id) in contexts.iter().zip(1..) {
        database
            .execute("INSERT INTO context VALUES (?, ?)", (id, context))
            .unwrap();
        database
            .execute("INSERT INTO line_bits VALUES (1, ?, ?)", (id, bits))
            .unwrap();
    }
    path
}

#[test]
fn the_loss_to_sysmon_is_seen_with_several_workers_and_with_few_tests() {
    let files = Files::new();
    // The first tests of so many workers have the common lines, and every test has one of its own.
    let thinned = |workers: usize, tests: usize| {
        let lines = |test: usize| {
            [
                vec![if test < workers { 0xFE } else { 0 }; 4],
                vec![0; test],
                vec![1],
            ]
            .concat()
        };
        database(
            &files,
            &Vec::from_iter((0..tests).map(|test| (format!("t.py::t{test}|run"), lines(test)))),
        )
    };
    for (workers, tests) in [(1, 3), (2, 6), (4, 30)] {
        assert_refused(
            read_path(thinned(workers, tests), "statement"),
            &["COVERAGE_CORE=ctrace"],
        );
    }
    assert!(read_path(thinned(30, 30), "statement").is_ok());
    let mut coverage = read_path(thinned(2, 2), "statement").unwrap();
    let cases: String = (0..9)
        .map(|test| format!("<testcase classname='t' name='t{test}' time='1'/>"))
        .collect();
    let report = files.write("junit.xml", format!("<testsuite>{cases}</testsuite>"));
    assert_refused(
        read_costs(&[report], &mut coverage, &mut Log::default()),
        &["9 tests ran", "ctrace"],
    );
}

#[test]
fn dynamic_contexts_are_tests_and_take_pytests_times() {
    let files = Files::new();
    let contexts = [
        ("linux", 2),
        ("linux|test_a.K.test_x", 6),
        ("test_a.test_y", 4),
    ]
    .map(|(name, bits)| (name.into(), vec![bits]));
    let mut coverage = read_path(database(&files, &contexts), "statement").unwrap();
    assert_eq!(shown(&coverage), ["test_a.K.test_x=1 2", "test_a.test_y=2"]);
    let report = "<testsuite name='pytest'><testcase classname='tests.test_a.K' name='test_x' time='1'/>\
<testcase classname='tests.test_a' name='test_y[1]' time='2'/><testcase classname='tests.test_a' name='test_y[2]' time='3'/></testsuite>";
    read_costs(
        &[files.write("junit.xml", report)],
        &mut coverage,
        &mut Log::default(),
    )
    .unwrap();
    assert_eq!(coverage.costs.unwrap(), [1.0, 5.0]);
}

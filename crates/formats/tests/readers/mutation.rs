//! Mutation runs. scripts/make-mutation-fixtures.sh makes the fixtures.

use std::path::PathBuf;

use forerun_formats::{Format, Log, ReadError, SubjectFiles};
use forerun_model::{Hunk, Subject};

use crate::{Files, assert_refused, fixture, read, shown};

/// The subject, and all notes.
fn read_subject(files: SubjectFiles) -> Result<(Subject, String), ReadError> {
    let mut log = Log::default();
    let subject = files.read(&mut log)?.subject;
    let notes = Vec::from_iter(log.notes().iter().map(|note| &*note.text));
    Ok((subject, notes.join("\n")))
}

fn mutation_run(coverage: PathBuf, faults: PathBuf) -> SubjectFiles {
    SubjectFiles {
        coverage: vec![("statement".into(), vec![coverage])],
        faults: Some(faults.clone()),
        fault_changes: Some(faults),
        ..SubjectFiles::default()
    }
}

/// Each change as `file:line`, with the ends of its failing tests' names.
fn regressions(subject: &Subject) -> Vec<String> {
    let mut lines = Vec::new();
    for regression in &subject.regressions {
        let file = &regression.change.files[0];
        let short = |&test: &usize| subject.tests[test].rsplit(':').next().unwrap();
        let mut failing = Vec::from_iter(regression.failing.iter().map(short));
        failing.sort();
        lines.push(format!(
            "{}:{} {}",
            file.path,
            file.hunks[0].line,
            failing.join(", ")
        ));
    }
    lines
}

#[track_caller]
fn assert_noted(notes: &str, phrases: &[&str]) {
    assert!(
        phrases.iter().all(|phrase| notes.contains(phrase)),
        "{notes}"
    );
}

/// A report of these tests, of which those in capitals fail.
fn report(tests: &str) -> String {
    let case = |test: &str| {
        let name = test.to_lowercase();
        let failure = if name == test { "" } else { "<failure/>" };
        format!("<testcase name='{name}'>{failure}</testcase>")
    };
    format!(
        "<testsuite>{}</testsuite>",
        String::from_iter(tests.split(' ').map(case))
    )
}

/// Three tests, and a report for each mutant in `run/`.
fn run_of(files: &Files, mutants: &[&str]) -> SubjectFiles {
    for (number, tests) in (1..).zip(mutants) {
        files.write(&format!("run/m{number}.xml"), report(tests));
    }
    let coverage = files.write("coverage.csv", "test,x,y\nt.a,1,0\nt.b,0,1\nt.c,1,1\n");
    SubjectFiles {
        fault_changes: None,
        ..mutation_run(coverage, files.0.path().join("run"))
    }
}

#[test]
fn pytests_reports_and_gits_diffs_are_faults_and_changes() {
    let files = mutation_run(fixture("lines.coverage"), fixture("mutation/pytest"));
    let (subject, notes) = read_subject(files).unwrap();
    assert_eq!(
        regressions(&subject),
        [
            "cart.py:13 test_discount[10], test_discount[90], test_everything",
            "cart.py:19 test_everything, test_free, test_shipping[90]"
        ]
    );
    assert_noted(
        &notes,
        &[
            "1 mutant that survived (`boundary`)",
            "1 mutant with which tests could not start (`syntax`)",
            "no test detects `boundary`, `syntax`, so no suite is made",
        ],
    );
}

#[test]
fn a_mutant_may_have_a_folder_a_plain_diff_or_no_report() {
    let files = Files::new();
    let mut run = run_of(&files, &["T.A t.b t.c"]);
    run.fault_changes = run.faults.clone();
    let diff = "--- src/cart.py\n+++ copies/2.py\n@@ -7 +7 @@\n-a\n+b\n";
    files.write("run/m2/change.patch", diff);
    files.write("run/m2/reports/one.xml", report("t.a T.B"));
    files.write("run/m2/reports/two.xml", report("T.C"));
    files.write("run/hung.diff", diff);
    files.write("run/log.txt", "");
    let (subject, notes) = read_subject(run.clone()).unwrap();
    assert_eq!(regressions(&subject), ["src/cart.py:7 t.b, t.c"]);
    assert_noted(
        &notes,
        &[
            "no change for `m1`",
            "no results for `hung`",
            "`log.txt` (no JUnit XML)",
        ],
    );
    files.write("run/m2.xml", report("t.a"));
    assert_refused(read_subject(run), &["both m2 and m2.xml"]);
}

#[test]
fn a_doubtful_run_is_noted_or_refused() {
    let outcome = |mutants: &[&str]| read_subject(run_of(&Files::new(), mutants));
    let (_, notes) = outcome(&["T.A t.b t.c", "T.A T.B", "T.A t.b t.c t.d", "T"]).unwrap();
    assert_noted(
        &notes,
        &[
            "they pass without one: `t.a`",
            "taken to pass: `m2`",
            "could not start (`m4`)",
            "the passes of 1 test",
        ],
    );
    assert_refused(
        outcome(&["t.a t.b t.c"]),
        &["no report in which a test fails"],
    );
    assert_refused(outcome(&["t.a T.B T.D"]), &["the coverage lacks", "`t.d`"]);
    assert_refused(outcome(&["u.v U.W"]), &["matches no test"]);
    let (files, stopped) = (Files::new(), ["T.A", "t.a T.B", "t.a t.b T.C"]);
    assert_refused(outcome(&stopped), &["without `-x`"]);
    let told = SubjectFiles {
        faults_format: Some(Format::Junit),
        ..run_of(&files, &stopped)
    };
    assert_eq!(read_subject(told).unwrap().0.faults.unwrap().points(), 3);
}

fn stryker() -> String {
    std::fs::read_to_string(fixture("mutation/stryker/mutation.json")).unwrap()
}

fn stryker_subject(json: &str) -> Result<(Subject, String), ReadError> {
    let files = Files::new();
    let path = files.write("mutation.json", json);
    read_subject(SubjectFiles {
        costs: vec![fixture("mutation/stryker/junit.xml")],
        ..mutation_run(path.clone(), path)
    })
}

#[test]
fn strykers_report_is_a_whole_subject_and_joins_vitests_times() {
    assert_eq!(
        shown(&read(stryker()).unwrap()),
        ["shipping is free=1 2", "shipping costs 5=1 2", "nothing="]
            .map(|test| format!("test/cart.test.js::{test}"))
    );
    let (subject, notes) = stryker_subject(&stryker()).unwrap();
    assert_eq!(subject.tests.len(), 3, "{notes}");
    let both = "shipping costs 5, shipping is free";
    assert_eq!(
        regressions(&subject),
        [
            format!("cart.js:1 {both}"),
            "cart.js:2 shipping costs 5".into(),
            "cart.js:2 shipping is free".into(),
            format!("cart.js:2 {both}"),
        ]
    );
    let body = Hunk {
        line: 1,
        removed: 4,
        added: 1,
    };
    assert_eq!(subject.regressions[0].change.files[0].hunks, [body]);
    assert_noted(&notes, &["3 mutants that survived"]);
}

#[test]
fn a_stryker_report_that_lacks_killers_or_contradicts_itself_is_refused() {
    for (old, new, cause) in [
        (
            r#""disableBail": true"#,
            r#""disableBail": false"#,
            "--disableBail",
        ),
        (r#""coveredBy""#, r#""other""#, "perTest"),
        (
            r#""killedBy": [""#,
            r#""killedBy": ["9"#,
            "`testFiles` lacks",
        ),
        (r#""id": "4""#, r#""id": "3""#, "two mutants"),
        (r#""Survived""#, r#""Lost""#, "`Lost`"),
        (
            r#""schemaVersion": "1.0""#,
            r#""schemaVersion": "3""#,
            "version `3`",
        ),
    ] {
        assert_refused(stryker_subject(&stryker().replace(old, new)), &[cause]);
    }
    let unsaid = stryker().replace("disableBail", "other");
    assert!(stryker_subject(&unsaid).is_ok());
    let one_killer = unsaid.replace(r#""killedBy": ["0", "1"]"#, r#""killedBy": ["0"]"#);
    assert_refused(stryker_subject(&one_killer), &["without bail"]);
    assert_refused(stryker_subject(&stryker()[..2000]), &["truncated"]);
}

#[test]
fn severities_join_by_name_and_only_a_survivor_may_lack_one() {
    let severities = |table: &str| {
        let files = Files::new();
        let run = SubjectFiles {
            severities: Some(files.write("severities.csv", table)),
            ..run_of(&files, &["T.A t.b t.c", "t.a t.b t.c", "t.a T.B t.c"])
        };
        read_subject(run).map(|(subject, _)| subject.severities.unwrap())
    };
    assert_eq!(
        severities("Severity;Mutant\n2,5;M3\n1;m1\n").unwrap(),
        [1.0, 0.0, 2.5]
    );
    for (rows, cause) in [
        ("m1,1", "no severity for 1 fault: `m3`"),
        ("m1,1\nm3,high", "line 3: `high` is no severity"),
        ("m1,1\nm3,-1", "`-1` is no severity"),
        ("m1,1\nm3,1\nm1,2", "line 4: `m1` is a duplicate"),
        ("m1,1\nm3,1\nm4,2", "`m4`, which the faults lack"),
        ("m1,0\nm2,1\nm3,0", "above zero"),
    ] {
        assert_refused(severities(&format!("fault,severity\n{rows}\n")), &[cause]);
    }
}

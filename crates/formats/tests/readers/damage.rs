use std::path::Path;

use forerun_formats::{
    Format, Log, ReadError, Side, SubjectFiles, read_change, read_costs, read_fronts,
    read_published,
};
use forerun_model::Subject;
use proptest::prelude::*;

use crate::edits::{damaged, edits, rounds};
use crate::{Files, assert_refused, fixture, gzip, read};

#[test]
fn empty_and_unknown_files_name_the_cause_and_the_cure() {
    assert_refused(read(""), &["input", "is empty"]);
    assert_refused(read("test,a,b\n"), &["has no tests"]);
    assert_refused(read("Dear reader\n"), &["no known format", "--format"]);
    assert_refused(read(b"PK\x03\x04"), &["save the sheet as CSV"]);
    assert_refused(
        read("<?xml version=\"1.0\"?><coverage/>"),
        &["no per-test coverage"],
    );
    assert_refused(read(r#"{"meta": {}, "files": {}}"#), &[".coverage"]);
}

#[test]
fn no_part_of_a_file_that_marks_its_end_passes_for_the_whole() {
    let bytes = |name| std::fs::read(fixture(name)).unwrap();
    for (whole, from) in [
        (bytes("lines.coverage"), 16),
        (bytes("lcov/both.info"), 14),
        (gzip("test,a,b\none,1,0\ntwo,0,1\n"), 2),
    ] {
        assert!(read(&whole).is_ok());
        for length in (from..whole.len() - 1).step_by(1 + whole.len() / 100) {
            assert_refused(read(&whole[..length]), &["truncated"]);
        }
    }
}

#[test]
fn a_file_past_the_limit_is_refused_before_it_is_read() {
    let files = Files::new();
    let path = files.write("huge.csv", "");
    std::fs::File::options()
        .write(true)
        .open(&path)
        .and_then(|file| file.set_len(5 << 30))
        .unwrap();
    assert_refused(
        crate::read_path(path, "statement"),
        &["5368709120", "4294967296"],
    );
}

const SAMPLES: [&str; 10] = [
    "title\ntest,a,b,total\none,1,0,1\ntwo,0,1,1\ntotal,1,1,2\n",
    "test;file;line;count\none;a.c;1;2\ntwo;a.c;2;0\n",
    "1 0 0 1\n1 1 0 2\n2 1 0 3\n",
    "1 0 1 +\n0 1 0 -\n",
    "3 10 7\n\n7\n",
    "TN:a\nSF:x.c\nDA:2,1\nend_of_record\n",
    "test;cost\none;1.234,5\ntwo;3\n",
    "<testsuite><testcase classname='a.B' name='one' time='0.5'/></testsuite>",
    "--- a/a.c\n+++ \"b/\\141.c\"\n@@ -1,2 +1,2 @@\n same\n-a\n+b\n",
    "diff --git a/b.c b/a.c\nrename from b.c\nrename to a.c\ndiff --git a/a.c b/a.c\n--- a/a.c\n+++ b/a.c\n\
     @@ -1,0 +2 @@ f()\n+b\n@@ -4 +5 @@\n-a\n\\ No newline at end of file\n+b\n",
];

/// The files of a subject, each named for its part. Any one of a set is damaged.
const SUBJECTS: [&[(&str, &str)]; 15] = [
    &[(
        "history",
        "build,class,test,verdict,duration_ms,date\n1,A,one,passed,5,2024-01-30\n1,A,two,failed,0,2024-01-30\n2,B,one,skipped,,2024-01-31T10:00:00Z\n",
    )],
    &[(
        "history",
        "Id;Name;Duration;Verdict;Cycle\n1;one;1,5;0;1\n2;two;2;1;1\n3;one;3;1;2\n",
    )],
    &[("history", "build,one,two\nv1.2,P,F\nv1.10,F,\n")],
    &[
        (
            "history",
            "travisJobId,testName,index,duration,count,failures,errors,skipped\n7,a.B,0,0.5,3,1,0,0\n8,a.B,0,0.2,3,0,0,1\n",
        ),
        ("build_changes", "build,file\n7,a.c\n8,src/b.c\n"),
    ],
    &[
        ("history/1.xml", REPORT),
        (
            "history/2/a.xml",
            "<testsuites><testsuite name='pytest' timestamp='2024-01-31T10:00:00'><testcase classname='t.test_a.B' name='c[1]' file='t/test_a.py' time='0'/></testsuite></testsuites>",
        ),
    ],
    &[
        COVERAGE,
        (
            "costs",
            "class,test,Time (ms),unit\nt,one,\"1,250.5\",ms\nt,two,0,ms\n,total,1250.5,ms\n",
        ),
    ],
    &[COVERAGE, ("costs/a.xml", REPORT), ("costs/b.xml", REPORT)],
    &[
        COVERAGE,
        (
            "features",
            "test,size,is_slow,owner\nt.one,1.5,true,me\nt.two,NA,false,you\n",
        ),
    ],
    &[
        (
            "history",
            "build,test,failed,time,churn\n1,one,0,1,4\n1,two,1,2,4\n2,one,1,3,\n2,two,0,2,0.5\n",
        ),
        ("features", "build,test,age\n1,one,3\n2,two,4\n"),
    ],
    &[
        COVERAGE,
        ("faults", "test,f1,f2\nt.one,1,0\nt.two,1,1\n"),
        ("severities", "fault,severity,note\nf1,2.5,x\nf2,0,y\n"),
        (
            "fault_changes",
            "fault,file,line,removed,added\nf1,a.c,1,1,0\nf2,a.c,2,0,3\n",
        ),
    ],
    &[
        COVERAGE,
        ("faults/m1.xml", REPORT),
        (
            "faults/m1.diff",
            "--- a/a.c\n+++ b/a.c\n@@ -1 +1 @@\n-a\n+b\n",
        ),
    ],
    &[(
        "faults.json",
        include_str!("../fixtures/mutation/stryker/mutation.json"),
    )],
    &[
        ("gzip_coverage.txt", "4,7\n7,9\n"),
        ("gzip_costs.txt", "0,62,0,46"),
    ],
    &[
        ("coverage", "3 10 7\n\n7\n"),
        ("fault_matrix.txt", "1\n3\n"),
    ],
    &[
        COVERAGE,
        (
            "faults",
            "<mutations><mutation detected='true'><killingTests>t.one|t.t&#119;o</killingTests></mutation></mutations>",
        ),
    ],
];
const COVERAGE: (&str, &str) = ("coverage", "test,element\nt.one,a.c:1\nt.two,a.c:2\n");
const REPORT: &str = "<testsuite name='t' timestamp='2024-01-30T10:00:00'>\
    <testcase classname='t' name='one' time='0.5'><failure message='a &lt; b'/></testcase>\
    <testcase classname='t' name='two' time='1'><system-out><![CDATA[x]]></system-out></testcase></testsuite>";

fn read_subject(folder: &Path) -> Result<Subject, ReadError> {
    let first = |names: &[&str]| {
        names
            .iter()
            .map(|name| folder.join(name))
            .find(|path| path.exists())
    };
    let list = |name| Vec::from_iter(first(&[name]));
    let coverage = first(&["coverage", "faults.json", "gzip_coverage.txt"]);
    let files = SubjectFiles {
        coverage: Vec::from_iter(coverage.map(|path| ("statement".into(), vec![path]))),
        format: first(&["gzip_coverage.txt"]).map(|_| Format::Selectqa),
        costs: list("costs"),
        faults: first(&["faults", "faults.json", "fault_matrix.txt"]),
        fault_changes: first(&["fault_changes", "faults.json"])
            .or(first(&["faults/m1.diff"]).map(|_| folder.join("faults"))),
        severities: first(&["severities"]),
        history: list("history"),
        build_changes: list("build_changes"),
        features: list("features"),
        history_features: Vec::from_iter(
            first(&["features"])
                .and(first(&["history"]))
                .map(|_| "ch*".into()),
        ),
        needs_sources: true,
        adds_history_tests: true,
        ..SubjectFiles::default()
    };
    Ok(files.read(&mut Log::default())?.subject)
}

fn assert_whole(subject: &Subject) {
    let tests = subject.tests.len();
    let mut matrices = subject
        .coverage
        .iter()
        .map(|it| &it.matrix)
        .chain(&subject.faults);
    assert!(matrices.all(|it| it.height() == tests));
    assert!(subject.costs.iter().all(|costs| costs.len() == tests));
    let mut amounts = subject.costs.iter().chain(&subject.severities).flatten();
    assert!(amounts.all(|amount| (0.0..=f64::MAX).contains(amount)));
    if let Some(history) = &subject.history {
        for run in history.builds.iter().flat_map(|build| &build.runs) {
            assert!((run.test as usize) < history.tests.len());
            assert!(run.seconds().is_none_or(f64::is_finite));
        }
    }
    for regression in &subject.regressions {
        assert!(regression.failing.iter().all(|&test| test < tests));
        // This follows each hunk to its last line.
        let lines = subject.lines().unwrap();
        assert_eq!(
            regression
                .change
                .covered_by(&lines.matrix, &lines.sources)
                .height(),
            tests
        );
    }
}

fn written(sample: &[(&str, &str)]) -> Files {
    let files = Files::new();
    for (name, text) in sample {
        files.write(name, text);
    }
    files
}

#[test]
fn each_subject_is_read_before_it_is_damaged() {
    for sample in SUBJECTS {
        assert_whole(&read_subject(written(sample).0.path()).unwrap());
    }
}

proptest! {
    #![proptest_config(rounds(600))]

    #[test]
    fn a_damaged_subject_is_read_whole_or_refused_by_name(
        sample in prop::sample::select(&SUBJECTS[..]),
        file in any::<prop::sample::Index>(),
        edits in edits(),
    ) {
        let (files, (name, text)) = (written(sample), file.get(sample));
        files.write(name, damaged(text.as_bytes(), &edits));
        match read_subject(files.0.path()) {
            Ok(subject) => assert_whole(&subject),
            Err(error) => prop_assert!(error.path.starts_with(files.0.path())),
        }
    }

    #[test]
    fn damaged_fronts_and_published_values_are_read_or_refused_by_name(edits in edits()) {
        let (files, log) = (Files::new(), &mut Log::default());
        let fronts = br#"{"first": [[0], [0, 2]], "time": 1.5, "second": [[1]]}"#;
        let path = files.write("fronts", damaged(fronts, &edits));
        match read_fronts(&path, log) {
            Ok(fronts) => prop_assert!(!fronts.is_empty()),
            Err(error) => prop_assert_eq!(error.path, path),
        }
        let values = b"subject,algorithm,apfd,note\nsed,total,0.95,x\ngrep,random,1,\n";
        let path = files.write("values", damaged(values, &edits));
        match read_published(&path, |heading| ["subject", "algorithm"].contains(&heading), false, log) {
            Ok(values) => prop_assert!(values.iter().all(|it| (0.0..=1.0).contains(&it.value))),
            Err(error) => prop_assert_eq!(error.path, path),
        }
    }

    #[test]
    fn damaged_text_is_read_whole_or_refused_by_name(sample in prop::sample::select(&SAMPLES[..]), edits in edits()) {
        let bytes = damaged(sample.as_bytes(), &edits);
        let files = Files::new();
        let path = files.write("input", &bytes);
        let mut known = read("test,element\none,a.c:1\ntwo,a.c:2\n").unwrap();
        let heights = [
            read(&bytes).map(|coverage| (coverage.tests.len(), coverage.matrix.height())),
            read_change(&path, Side::Old, &mut Log::default()).map(|change| (2, change.covered_by(&known.matrix, &known.source_map()).height())),
            read_costs(&[path], &mut known, &mut Log::default()).map(|()| (known.tests.len(), known.costs.unwrap().len())),
        ];
        for outcome in heights {
            prop_assert!(outcome.map_or_else(|error| error.path.ends_with("input"), |(tests, rows)| tests == rows));
        }
    }
}

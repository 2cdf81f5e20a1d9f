use std::path::PathBuf;

use forerun_formats::{
    Log, Options, ReadError, Texts, read_build_changes, read_coverage, read_fault_changes,
    read_history, read_published,
};
use forerun_model::History;

use crate::{Files, assert_refused, shown};

fn read_paths(paths: &[PathBuf]) -> Result<History, ReadError> {
    read_history(paths, &[], &mut Log::default())
}

fn read(text: &str) -> Result<History, ReadError> {
    read_paths(&[Files::new().write("history.csv", text)])
}

/// Each build as its tests, with `!` for a failure and then the duration.
fn builds(history: &History) -> Vec<String> {
    let run = |run: &forerun_model::TestRun| {
        let seconds = run
            .seconds()
            .map(|seconds| format!("={seconds}"))
            .unwrap_or_default();
        format!(
            "{}{}{seconds}",
            history.tests[run.test as usize],
            if run.has_failed { "!" } else { "" }
        )
    };
    history
        .builds
        .iter()
        .map(|build| Vec::from_iter(build.runs.iter().map(run)).join(" "))
        .collect()
}

#[test]
fn every_form_of_table_gives_the_same_builds() {
    for text in [
        "build,test,verdict,duration\n1,a,passed,1.5\n1,b,failed,2\n2,a,error,1002.5\n2,b,skipped,0\n",
        "Duration;Test;Build;Verdict\n1,5;a;1;PASS\n1002,5;a;2;Fail\n2;b;1;FAILURE\n",
        "build,test,failed,duration\n7,a,1,1002.5\n3,a,0,1.5\n3,b,1,2\n",
        "build,test,passed,duration\nx,a,1,1.5\nx,b,1,0.5\nx,b,0,1.5\ny,a,0,1002.5\n",
        "Id;Name;Duration;CalcPrio;LastResults;Verdict;Cycle\n1;a;1.5;0;[];0;1\n2;b;2;0;[];1;1\n3;a;1,002.5;0;[0];1;2\n",
        "travisJobId,testName,index,duration,count,failures,errors,skipped\n9,a,0,1002.5,3,0,1,0\n8,a,0,1.5,3,0,0,1\n8,b,1,2,1,1,0,0\n9,b,1,0,2,0,0,2\n",
        "test_class_name,cycle_id,tests,failures_0,current_failures,time_0,time,time_since\na,f0,3,1,0,9,1.5,0\nb,f0,2,0,2,9,2,0\na,0e,3,0,1,1.5,1002.5,60\n",
        "build,test,status,Time (ms)\n1,a,ok,1500\n1,b,fail,2000\n2,a,fail,1002500\n",
        "build,time,test,status,elapsed\ny,2024-01-02,a,fail,1002.5\nx,2024-01-01,a,ok,1.5\nx,2024-01-01,b,fail,2\n",
    ] {
        assert_eq!(
            builds(&read(text).unwrap()),
            ["a=1.5 b!=2", "a!=1002.5"],
            "{text}"
        );
    }
    assert_eq!(
        builds(&read("tr_build_id,a,b\n11,P,F\n12,F,\n").unwrap()),
        ["a b!", "a!"]
    );
}

#[test]
fn a_zero_is_half_the_resolution_of_the_whole_history() {
    let table = read("build,test,status,duration_ms\n1,a,ok,0\n2,a,ok,190\n").unwrap();
    let files = Files::new();
    let paths = [
        ("1.xml", "0.000000"),
        ("2.xml", "0.190000"),
        ("1.xml", "0.000000"),
    ]
    .map(|(name, time)| {
        files.write(
            name,
            format!("<testsuite><testcase name='a' time='{time}'/></testsuite>"),
        )
    });
    for history in [table, read_paths(&paths).unwrap()] {
        assert_eq!(builds(&history), ["a=0.005", "a=0.19"]);
    }
}

#[test]
fn unclear_verdicts_are_refused_with_their_line() {
    assert_refused(
        read("build,test,verdict\n1,a,passed\n1,b,maybe\n"),
        &["line 3", "maybe"],
    );
    assert_refused(read("build,test,verdict\n1,a,0\n1,b,1\n"), &["failed"]);
}

#[test]
fn junit_files_go_by_their_time_stamps_or_else_by_their_numbers() {
    let report = |stamp: &str, inner: &str| {
        format!(
            "<testsuite {stamp}><testcase classname='C' name='t' time='1'>{inner}</testcase></testsuite>"
        )
    };
    for (stamps, expected) in [
        (["", ""], [true, false]),
        (
            [
                "timestamp='2024-02-01T00:00:00'",
                "timestamp='2024-01-01T00:00:00'",
            ],
            [false, true],
        ),
    ] {
        let files = Files::new();
        files.write("runs/9.xml", report(stamps[0], "<failure/>"));
        let folder = files
            .write("runs/10.xml", report(stamps[1], ""))
            .with_file_name("");
        let history = read_paths(&[folder]).unwrap();
        assert_eq!(
            Vec::from_iter(history.builds.iter().map(|build| build.runs[0].has_failed)),
            expected
        );
    }
}

#[test]
fn changed_files_come_from_one_table_or_from_rtptorrents_two() {
    let files = Files::new();
    let own = vec![files.write("own.csv", "build,file\n2,src/a.c\n2,src/b.c\n")];
    let two = vec![
        files.write("commits.csv", "tr_job_id,git_commit_id\n2,f0\n2,f1\n"),
        files.write("patches.csv", "sha,name\nf0,src/a.c\nf1,src/b.c\n"),
    ];
    for tables in [own, two] {
        let mut history = read("build,test,verdict\n1,a,passed\n2,a,failed\n").unwrap();
        read_build_changes(&tables, &mut history, &mut Log::default()).unwrap();
        let changed = history.builds[1]
            .change
            .iter()
            .flat_map(|change| &change.files);
        assert_eq!(
            Vec::from_iter(changed.map(|file| &*file.path)),
            ["src/a.c", "src/b.c"]
        );
    }
}

#[test]
fn text_is_a_test_a_line_or_a_table() {
    let files = Files::new();
    for (text, tests) in [
        ("one, two\n\nthree\n", &["1", "2", "3"][..]),
        ("test,text\na,\"x, y\"\nb,\n", &["a", "b"]),
    ] {
        assert_eq!(
            Texts::read(&files.write("text", text), &mut Log::default())
                .unwrap()
                .tests()
                .tests,
            tests
        );
    }
}

#[test]
fn pickles_hold_only_numbers_lists_and_dictionaries() {
    let files = Files::new();
    let coverage = crate::read("1 2\n2 3\n3 4\n").unwrap();
    let faults = |name: &str, pickle: &str| {
        forerun_formats::read_faults(
            &files.write(name, pickle),
            &coverage,
            Default::default(),
            None,
            &mut Log::default(),
        )
    };
    let one_to_two_and_three = "(dp0\nI1\n(lp1\nI2\naI3\nas.";
    assert_eq!(
        shown(&faults("fault_matrix_key_tc.pickle", one_to_two_and_three).unwrap()),
        ["1=2 3", "2=", "3="]
    );
    assert_eq!(
        shown(&faults("fault_matrix.pickle", one_to_two_and_three).unwrap()),
        ["1=", "2=1", "3=1"]
    );
    assert_refused(
        faults("fault_matrix.pickle", "(dp0\nI1\n(lp1\nI9\nas."),
        &["9 tests"],
    );
    for other in [
        "cos\ngetcwd\n(tR.",
        "(dp0\nI1\n(lp1\nS'x'\nas.",
        "(dp0\nI1\ncos\ngetcwd\ns.",
    ] {
        assert_refused(faults("fault_matrix.pickle", other), &["dictionary"]);
    }
}

#[test]
fn a_change_finds_its_fault_in_any_letter_case() {
    let (files, mut log) = (Files::new(), Log::default());
    let faults = [files.write("faults.csv", "test,element\na,bug\nb,slip\n")];
    let faults = read_coverage(&faults, Options::default(), &mut log).unwrap();
    let path = files.write("changes.csv", "fault,file,line\nSLIP,b.py,30\n");
    let changes = read_fault_changes(&path, &faults, &mut log).unwrap();
    assert_eq!(faults.element(changes[0].0 as usize), "slip");
}

#[test]
fn a_change_of_nobodys_is_refused_with_its_line() {
    let (files, mut log) = (Files::new(), Log::default());
    let faults = [files.write("faults.csv", "test,element\na,bug\n")];
    let faults = read_coverage(&faults, Options::default(), &mut log).unwrap();
    let path = files.write("changes.csv", "fault,file,line\nbug,a.py,3\n ,b.py,30\n");
    assert_refused(
        read_fault_changes(&path, &faults, &mut log),
        &["line 3", "blank in the column `fault`"],
    );
    let mut history = read("build,test,verdict\n1,a,passed\n").unwrap();
    let paths = [files.write("changes.csv", "build,file\n1,a.py\n,b.py\n")];
    assert_refused(
        read_build_changes(&paths, &mut history, &mut log),
        &["line 3", "blank in the column `build`"],
    );
}

#[test]
fn published_values_cannot_be_none() {
    let files = Files::new();
    let path = files.write("published.csv", "subject,risk\n");
    let read = read_published(
        &path,
        |heading| heading == "subject",
        false,
        &mut Log::default(),
    );
    assert!(read.err().unwrap().to_string().contains("has no values"));
}

#[test]
fn a_changed_line_may_be_written_as_pandas_does() {
    let (files, mut log) = (Files::new(), Log::default());
    let faults = [files.write("faults.csv", "test,element\na,bug\n")];
    let faults = read_coverage(&faults, Options::default(), &mut log).unwrap();
    let mut line = |text: &str| {
        let path = files.write("changes.csv", format!("fault;file;line\nbug;b.py;{text}\n"));
        read_fault_changes(&path, &faults, &mut log)
            .map(|changes| changes[0].1.files[0].hunks[0].line)
    };
    assert_eq!((line("40.0").unwrap(), line("40,0").unwrap()), (40, 40));
    assert_refused(line("1.000"), &["not a whole number"]);
}

#[test]
fn notes_beside_published_values_are_no_values() {
    let files = Files::new();
    let path = files.write("published.csv", "subject,risk,Notes\nsed,0.9,see table 3\n");
    let read = read_published(
        &path,
        |heading| heading == "subject",
        false,
        &mut Log::default(),
    )
    .unwrap();
    assert_eq!(Vec::from_iter(read.iter().map(|cell| cell.value)), [0.9]);
}

//! git is spared the lines of a large file, unless they matter.

use std::process::Command;

use forerun_formats::TestResult;
use forerun_model::{Change, Verdict};
use forerun_project::{Knowledge, Project};

#[test]
fn a_large_file_has_its_lines_once_they_matter() {
    let folder = tempfile::tempdir().unwrap();
    let git = |words: &str| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=a", "-c", "user.email=a@b"]);
        let output = git.args(words.split(' ')).current_dir(&folder).output();
        assert!(output.unwrap().status.success(), "{words}");
    };
    let write = |last_line: &str| {
        let text = "# a line of a generated file\n".repeat(40_000) + last_line;
        std::fs::write(folder.path().join("large.py"), text).unwrap();
    };
    write("old\n");
    ["init", "add .", "commit -m first"]
        .into_iter()
        .for_each(git);
    // A file of tests that has no lines to show is no reason to compare the large one.
    std::fs::write(folder.path().join("test_empty.py"), "").unwrap();
    git("add .");
    write("newer\n");
    let project = Project::around(folder.path());
    let lines =
        |change: &Change| Vec::from_iter(change.files[0].hunks.iter().map(|hunk| hunk.line));
    let gather = || Knowledge::gather(&project, Some("HEAD"));
    let remember = |test: &str| {
        let result = TestResult {
            name: test.into(),
            verdict: Verdict::Passed,
            seconds: None,
        };
        project
            .remember_run(&gather(), vec![result], None, false)
            .unwrap();
    };

    remember("other.py::one");
    assert!(lines(&gather().change).is_empty());
    // `forerun order` takes any algorithm, and lists the uncovered lines.
    let (subject, _) = project.subject(Some("HEAD")).unwrap();
    assert_eq!(lines(&subject.change.unwrap()), [40_001]);
    remember("large.py::two");
    assert_eq!(lines(&gather().change), [40_001]);
}

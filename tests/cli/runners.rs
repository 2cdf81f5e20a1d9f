//! `forerun test` with each real runner, on a small project. scripts/test-runners.sh installs them.

mod samples;

use std::process::Command;

use crate::lab::{FORERUN, Lab, Said, ends_with, wait_until};
use samples::{Sample, TESTS};

struct Project {
    lab: Lab,
    sample: Sample,
}

impl Project {
    fn new(sample: Sample) -> Self {
        let lab = Lab::new();
        for (name, text) in &sample.files {
            lab.write(&format!("my project/{name}"), text);
        }
        if let Some(modules) = std::env::var_os("NODE_MODULES") {
            std::os::unix::fs::symlink(modules, lab.path("my project/node_modules")).unwrap();
        }
        lab.write(
            "my project/.gitignore",
            "/build\n/target\n/node_modules\n__pycache__\n.pytest_cache\nCargo.lock\n/report.xml\n",
        );
        lab.commit_in("my project");
        Self { lab, sample }
    }

    fn command(&self, options: &str, variables: &[(&str, &str)]) -> Command {
        let folder = self.lab.path("my project");
        ends_with(
            0,
            Command::new("sh")
                .args(["-c", self.sample.build])
                .current_dir(&folder),
        );
        self.lab.write("log", "");
        let mut command = Command::new(FORERUN);
        command
            .args(format!("test {options} -- {}", self.sample.command).split_whitespace())
            .current_dir(folder);
        command
            .env("LOG", self.lab.path("log"))
            .env_remove("CARGO_TARGET_DIR")
            .envs(variables.iter().copied());
        command
    }

    /// The tests that ran, by their letters, and what was said.
    #[track_caller]
    fn test(&self, options: &str, variables: &[(&str, &str)], is_green: bool) -> (String, Said) {
        let said = ends_with(
            if is_green {
                0
            } else {
                self.sample.failure_code
            },
            &mut self.command(options, variables),
        );
        (self.lab.read("log"), said)
    }

    fn edit(&self, old: &str, new: &str) {
        self.lab
            .edit(&format!("my project/{}", self.sample.source), old, new);
    }

    fn forget(&self) {
        _ = std::fs::remove_dir_all(self.lab.path("my project/.forerun"));
    }
}

fn sorted(letters: &str) -> String {
    let mut letters = Vec::from_iter(letters.chars());
    letters.sort();
    String::from_iter(letters)
}

fn finds_bugs_first(project: &Project) {
    assert_eq!(
        project.test("", &[], true).0,
        "abcde",
        "with nothing to go by, the runner's own order"
    );
    project.forget();
    project.edit("303", "300 + 3");
    assert!(
        project.test("", &[], true).0.starts_with('c'),
        "by its name alone"
    );
    project.lab.commit_in("my project");

    let (ran, said) = project.test("--collect", &[], true);
    assert!(
        sorted(&ran) == "abcde" && said.err.contains("collected the coverage"),
        "{ran} {}",
        said.err
    );
    project.edit("404", "405");
    let (ran, said) = project.test("--dry-run", &[], true);
    assert!(
        ran.is_empty()
            && said.out.lines().count() == 5
            && said.out.lines().next().unwrap().contains(TESTS[3]),
        "{}",
        said.out
    );
    assert!(
        project.test("", &[], false).0.starts_with('d'),
        "by the changed line"
    );
    assert!(
        project
            .lab
            .read("my project/report.xml")
            .contains("<failure"),
        "the user's own report"
    );
    project.edit("405", "404");
    assert_eq!(project.lab.git("my project", "status --porcelain"), "");

    // Many commits move the lines, and then the clone has none of them.
    project.forget();
    project.test("--collect", &[], true);
    for commit in 0..12 {
        project.edit(
            project.sample.top,
            &format!("{} {commit}\n{0}", project.sample.top),
        );
        project.lab.commit_in("my project");
    }
    project.test("", &[], true);
    project.edit("404", "405");
    std::fs::remove_dir_all(project.lab.path("my project/.git")).unwrap();
    project.lab.commit_in("my project");
    let (ran, said) = project.test("", &[], false);
    assert!(
        ran.starts_with('d') && said.err.contains("of it still applies"),
        "{ran} {}",
        said.err
    );
    project.edit("405", "404");
}

fn keeps_the_verdict(project: &Project) {
    project.forget();
    project.test("", &[("FAILS", "e")], false);
    let (ran, said) = project.test("", &[("DEPENDS", "1")], true);
    assert!(
        ran.starts_with('e') && ran.ends_with("abcde"),
        "the last failure first, and then the runner decides: {ran}"
    );
    assert!(
        said.err.contains("depends on the order") && said.err.contains(TESTS[4]),
        "{}",
        said.err
    );
    let (ran, _) = project.test("", &[("DEPENDS", "1")], true);
    assert!(ran.ends_with('e') && sorted(&ran) == "abcde", "{ran}");

    for damage in ["builds", "format"] {
        project
            .lab
            .write(&format!("my project/.forerun/{damage}"), "99");
        let (ran, said) = project.test("", &[], true);
        assert!(
            sorted(&ran) == "abcde" && said.err.contains("nothing that is remembered is used"),
            "{}",
            said.err
        );
    }
}

fn selects(project: &Project) {
    project.forget();
    let mut ran = project.test("--split 1/2", &[], true).0;
    project.test("", &[("FAILS", "b")], false);
    ran += &project.test("--split 2/2", &[], true).0;
    assert_eq!(sorted(&ran), "abcde");
    assert_eq!(project.test("--split 9/9", &[], true).0, "");
    let (ran, said) = project.test("--budget 1us", &[], true);
    assert!(
        ran.len() == 1 && said.err.contains("left out 4 tests"),
        "{ran} {}",
        said.err
    );
}

fn drive(sample: Sample) -> Project {
    let project = Project::new(sample);
    finds_bugs_first(&project);
    keeps_the_verdict(&project);
    selects(&project);
    project
}

#[test]
#[ignore = "needs pytest"]
fn pytest() {
    let project = drive(samples::pytest());
    project.forget();
    project.test("", &[("FAILS", "e")], false);
    let (ran, _) = project.test("", &[("FAILS", "be")], false);
    assert_eq!(ran, "eab", "a check that stops early settles it too");
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextest() {
    drive(samples::nextest());
}

#[test]
#[ignore = "needs CMake"]
fn ctest() {
    let project = drive(samples::ctest());
    assert!(
        !project
            .lab
            .read("my project/build/CTestTestfile.cmake")
            .contains("FORERUN")
    );
}

#[test]
#[ignore = "needs Jest"]
fn jest() {
    drive(samples::jest());
}

#[test]
#[ignore = "needs Vitest"]
fn vitest() {
    drive(samples::vitest());
}

#[test]
#[ignore = "needs pytest"]
fn pytest_shares_fixtures_keeps_files_and_splits_under_xdist() {
    let mut sample = samples::pytest();
    sample.files.push(("conftest.py".into(), "import pytest, cart\n@pytest.fixture(scope='session')\ndef shared():\n    return cart.unused()\n".into()));
    sample.files.push((
        "test_x.py".into(),
        "def test_one(shared): pass\ndef test_two(shared): pass\n".into(),
    ));
    sample.files.push((
        "test_y.py".into(),
        "seen = []\ndef test_sets(): seen.append(1)\ndef test_needs(): assert seen\n".into(),
    ));
    let mut project = Project::new(sample);
    project.test("--collect", &[], true);
    project.edit("505", "506");
    assert!(
        project
            .test("--dry-run", &[], true)
            .1
            .out
            .lines()
            .take(2)
            .all(|test| test.starts_with("test_x.py"))
    );
    project.edit("506", "505");
    project
        .lab
        .edit("my project/test_y.py", "assert seen", "assert  seen");
    assert!(
        project
            .test("", &[], true)
            .1
            .err
            .contains("test_y.py stays together\n")
    );
    assert!(
        project
            .test("--dry-run", &[], true)
            .1
            .out
            .starts_with("test_y.py::test_sets\ntest_y.py::test_needs\n")
    );
    project.sample.command = "python -m pytest -n 2 --dist loadfile";
    assert_eq!(
        sorted(
            &["1/2", "2/2"]
                .map(|part| project.test(&format!("--split {part}"), &[], true).0)
                .concat()
        ),
        "abcde"
    );
}

#[test]
#[ignore = "needs pytest"]
fn a_dry_run_says_that_pytest_could_not_list_its_tests() {
    let mut sample = samples::pytest();
    sample
        .files
        .push(("test_z_broken.py".into(), "import no_such_module\n".into()));
    sample.command = "python -m pytest";
    let said = ends_with(2, &mut Project::new(sample).command("--dry-run", &[]));
    assert!(said.err.contains("failed while it listed"), "{}", said.err);
}

#[test]
#[ignore = "needs pytest"]
fn pytest_gets_a_signal_and_what_did_not_run_is_not_remembered() {
    let mut sample = samples::pytest();
    sample.files.push(("test_b_hangs.py".into(), "import os, time\ndef test_hangs():\n    with open(os.environ['LOG'], 'a') as log: log.write('!')\n    time.sleep(100)\n".into()));
    let project = Project::new(sample);
    let mut run = project.command("", &[]).spawn().unwrap();
    wait_until(|| project.lab.read("log") == "a!");
    ends_with(
        0,
        Command::new("sh").args(["-c", &format!("kill -TERM {}", run.id())]),
    );
    assert_eq!(run.wait().unwrap().code(), Some(143));
    assert_eq!(
        ends_with(
            0,
            project
                .lab
                .command("order")
                .current_dir(project.lab.path("my project"))
        )
        .out
        .lines()
        .count(),
        1
    );
}

//! `forerun test` with each real runner, on a small project. scripts/test-runners.sh installs them.

mod samples;

use std::process::Command;

use crate::lab::{FORERUN, Lab, Said, ends_with, wait_until};
use samples::{Sample, TESTS};

/// Five tests of about the same time leave no room for one in the usual share.
const ROOM_FOR_ONE: &str = "--early 0.6";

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
        if let Some(modules) = std::env::var_os("NODE_PACKAGES") {
            let modules = std::path::Path::new(&modules).join("latest/node_modules");
            std::os::unix::fs::symlink(modules, lab.path("my project/node_modules")).unwrap();
        }
        lab.write(
            "my project/.gitignore",
            "/build\n/target\n/node_modules\n__pycache__\n.pytest_cache\nCargo.lock\n",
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

fn ends_early(project: &Project) {
    assert_eq!(
        project.test("", &[], true).0,
        "abcde",
        "with nothing to go by, only the full run"
    );
    let (ran, said) = project.test("--collect", &[], true);
    assert!(
        sorted(&ran) == "aabbccddee" && ran.ends_with("abcde"),
        "{ran} {}",
        said.err
    );
    assert!(
        !said.err.contains("short") && !said.err.contains("no product code"),
        "{}",
        said.err
    );
    assert_eq!(
        project.test("--collect", &[], true).0,
        "abcde",
        "nothing has changed"
    );

    project.edit("404", "405");
    let (ran, said) = project.test("--dry-run", &[], true);
    let listed = Vec::from_iter(said.out.lines());
    assert!(
        ran.is_empty() && listed.len() == 5 && listed[0].contains(TESTS[3]),
        "{}",
        said.out
    );
    let (ran, said) = project.test(ROOM_FOR_ONE, &[], false);
    assert!(
        ran.ends_with('d'),
        "by the changed line: {ran} {}",
        said.err
    );
    assert!(said.err.contains("so the job ends"), "{}", said.err);
    assert!(
        project.lab.read("report.xml").contains("<failure"),
        "the user's own report"
    );
    assert_eq!(project.test("--early 0", &[], false).0, "abcd");
    project.edit("405", "404");
    assert_eq!(project.lab.git("my project", "status --porcelain"), "");
}

/// Many commits move the lines, and then the clone has none of them.
fn follows_old_coverage(project: &Project) {
    project.forget();
    project.test("--collect", &[], true);
    for commit in 0..12 {
        project.edit(
            project.sample.top,
            &format!("{} {commit}\n{0}", project.sample.top),
        );
        project.lab.commit_in("my project");
    }
    project.test("--early 0", &[], true);
    project.edit("303", "304");
    std::fs::remove_dir_all(project.lab.path("my project/.git")).unwrap();
    project.lab.commit_in("my project");
    let said = project.test("--dry-run", &[], true).1;
    let is_first = said.out.lines().next().unwrap().contains(TESTS[2]);
    assert!(
        is_first && said.err.contains("of it still applies"),
        "{} {}",
        said.out,
        said.err
    );
    project.edit("304", "303");
}

fn survives_damage(project: &Project) {
    for damage in ["builds", "format"] {
        project
            .lab
            .write(&format!("my project/.forerun/{damage}"), "99");
        let (ran, said) = project.test("", &[], true);
        assert!(
            ran == "abcde" && said.err.contains("nothing that is remembered is used"),
            "{}",
            said.err
        );
    }
}

fn selects(project: &Project) {
    project.forget();
    let mut ran = project.test("--early 0 --split 1/2", &[], true).0;
    project.test("--early 0", &[("FAILS", "b")], false);
    assert_eq!(
        project.test("--budget 1us", &[("FAILS", "b")], false).0,
        "b",
        "a known failure"
    );
    ran += &project.test("--early 0 --split 2/2", &[], true).0;
    assert_eq!(sorted(&ran), "abcde");
    assert_eq!(project.test("--split 9/9", &[], true).0, "");
    let (ran, said) = project.test("--budget 1us", &[], true);
    assert!(
        ran.len() == 1 && said.err.contains("4 tests left out"),
        "{ran} {}",
        said.err
    );
}

fn drive(sample: Sample) {
    let project = Project::new(sample);
    ends_early(&project);
    follows_old_coverage(&project);
    survives_damage(&project);
    selects(&project);
}

#[test]
#[ignore = "needs pytest"]
fn pytest() {
    drive(samples::pytest());
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextest() {
    drive(samples::nextest());
}

#[test]
#[ignore = "needs CMake"]
fn ctest() {
    drive(samples::ctest());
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
fn a_shared_fixture_counts_for_each_user_and_xdist_can_be_split() {
    let mut sample = samples::pytest();
    let conftest = "import pytest, cart\n@pytest.fixture(scope='session')\ndef shared():\n    return cart.unused()\n";
    let users = "def test_one(shared): pass\ndef test_two(shared): pass\n";
    sample.files.extend([
        ("conftest.py".into(), conftest.into()),
        ("test_x.py".into(), users.into()),
    ]);
    let mut project = Project::new(sample);
    project.test("--collect", &[], true);
    project.edit("505", "506");
    let order = project.test("--dry-run", &[], true).1.out;
    assert!(
        order
            .lines()
            .take(2)
            .all(|test| test.starts_with("test_x.py")),
        "{order}"
    );
    project.sample.command = "python -m pytest -n 2 --dist loadfile";
    let parts = ["1/2", "2/2"].map(|part| {
        project
            .test(&format!("--early 0 --split {part}"), &[], true)
            .0
    });
    assert_eq!(sorted(&parts.concat()), "abcde");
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

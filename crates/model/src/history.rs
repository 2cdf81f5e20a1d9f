//! What happened to tests in earlier builds.

use foldhash::HashMap;

use crate::change::Change;
use crate::test_name::file_of;

/// The builds of one project, oldest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct History {
    /// Every test that ever ran. A test's number is its position here.
    pub tests: Vec<String>,
    /// The builds.
    pub builds: Vec<Build>,
}

/// One run of a project's tests.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Build {
    /// What its source calls it.
    pub id: String,
    /// Each test that ran, once.
    pub runs: Vec<TestRun>,
    /// What changed before it, if that is known.
    pub change: Option<Change>,
}

/// The result of one test in one build.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TestRun {
    /// The test's number in the history.
    pub test: u32,
    /// Whether it failed.
    pub has_failed: bool,
    // An `Option` would make a long history half as large again, so a missing time is negative.
    seconds: f64,
}

impl TestRun {
    /// A result, with a duration if that was measured.
    pub fn new(test: u32, has_failed: bool, seconds: Option<f64>) -> Self {
        Self {
            test,
            has_failed,
            seconds: seconds.unwrap_or(-1.0),
        }
    }

    /// How long the test took, in the unit of its history.
    pub fn seconds(&self) -> Option<f64> {
        (self.seconds >= 0.0).then_some(self.seconds)
    }
}

impl History {
    /// Whether any test has a duration.
    pub fn has_durations(&self) -> bool {
        self.builds
            .iter()
            .flat_map(|build| &build.runs)
            .any(|run| run.seconds().is_some())
    }

    /// For each test, whether it failed when it last ran and seems to be gone. That is so once a
    /// test of its file has run three times without it, or any test ten times. Builds are not
    /// counted, since each may hold only one module of a project.
    pub fn vanished_failures(&self) -> Vec<bool> {
        const RUNS_OF_ITS_FILE: u32 = 3;
        const RUNS_OF_ANY_TEST: u32 = 10;
        let mut numbers: HashMap<&str, usize> = HashMap::default();
        let mut files = Vec::new();
        for test in &self.tests {
            let next = numbers.len();
            files.push(*numbers.entry(file_of(test)).or_insert(next));
        }
        let mut has_vanished = vec![false; files.len()];
        // Each count is of the builds after the one in hand.
        let (mut runs, mut most_in_file, mut most) =
            (vec![0; files.len()], vec![0; numbers.len()], 0);
        for build in self.builds.iter().rev() {
            for test in build
                .runs
                .iter()
                .filter(|run| run.has_failed)
                .map(|run| run.test as usize)
            {
                let is_missed =
                    most_in_file[files[test]] >= RUNS_OF_ITS_FILE || most >= RUNS_OF_ANY_TEST;
                has_vanished[test] |= runs[test] == 0 && is_missed;
            }
            for test in build.runs.iter().map(|run| run.test as usize) {
                runs[test] += 1;
                most_in_file[files[test]] = most_in_file[files[test]].max(runs[test]);
                most = most.max(runs[test]);
            }
        }
        has_vanished
    }

    /// Whether any build says what changed.
    pub fn has_changes(&self) -> bool {
        self.builds.iter().any(|build| build.change.is_some())
    }
}

/// How a test ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It did not run.
    Skipped,
    /// It ran and passed.
    Passed,
    /// It failed or crashed. A test with several results has the greatest verdict.
    Failed,
}

//! What happened to tests in earlier builds.

use crate::change::Change;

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

    /// Whether any build says what changed.
    pub fn has_changes(&self) -> bool {
        self.builds.iter().any(|build| build.change.is_some())
    }
}

/// How a test ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// It did not run.
    Skipped,
    /// It ran and passed.
    Passed,
    /// It failed or crashed. A test with several results has the greatest verdict.
    Failed,
}

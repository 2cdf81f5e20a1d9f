//! What forerun needs of a test runner.

use std::path::{Path, PathBuf};

use forerun_formats::TestResult;

use crate::error::Obstacle;
use crate::invocation::Invocation;
use crate::planner::Planner;
use crate::process::Ending;
use crate::state::TestCoverage;

pub trait Runner: Sync {
    fn name(&self) -> &'static str;

    /// Runs the job's command with the order and the tests that `planner` gives. An error means
    /// that no test has run.
    fn run(&self, job: &Job, planner: &mut dyn Planner) -> Result<Outcome, Obstacle>;

    /// What a project must have for `--collect`.
    fn coverage_needs(&self) -> &'static str;
}

/// One run of the user's command.
pub struct Job<'a> {
    pub invocation: &'a Invocation,
    /// The project's root.
    pub root: &'a Path,
    /// An empty folder outside the project. Its parent lasts for all jobs of one command.
    pub scratch: PathBuf,
    /// Whether it is forerun's own business, which shows nothing and leaves the user's reports alone.
    pub is_quiet: bool,
    /// Whether an earlier job of the same command has run tests.
    pub is_repeat: bool,
    pub collects: bool,
    /// Whether the build is the one for coverage. A check uses that too, so as not to wait for another.
    pub is_instrumented: bool,
}

pub struct Outcome {
    pub ending: Ending,
    /// Of the tests that ended.
    pub results: Vec<TestResult>,
    pub coverage: Result<Vec<TestCoverage>, Obstacle>,
}

impl Outcome {
    pub fn without_tests() -> Self {
        Self {
            ending: Ending::SUCCESS,
            results: Vec::new(),
            coverage: Ok(Vec::new()),
        }
    }
}

//! What forerun asks of a test runner, and what it gets back.

use std::path::{Path, PathBuf};

use forerun_model::{Footprint, Survey, TestId, Verdict};
use serde::{Deserialize, Serialize};

use crate::error::Obstacle;
use crate::invocation::Invocation;
use crate::process::{Ending, Output};

/// A test runner, as one command starts it.
pub trait Runner {
    /// The runner's name, for people.
    fn name(&self) -> &'static str;

    /// The tests that the command would run. It runs none, and may pass over the `known_files`.
    fn list(&self, launch: &Launch, known_files: &[String]) -> Result<ListedSuite, Obstacle>;

    /// What all its tests depend on today, and which of the `edited` files it cannot compile.
    fn survey(&self, launch: &Launch, edited: &[String]) -> Result<Survey, Obstacle>;

    /// Starts the runner once.
    fn run(&self, launch: &Launch, request: RunRequest) -> Result<Ran, Obstacle>;

    /// What `--collect` needs in order to see the lines that tests run.
    fn coverage_needs(&self) -> &'static str;

    /// If its tests can be named by their files without a listing, what tells a file of tests.
    fn test_file_pattern(&self) -> Option<fn(&str) -> bool> {
        None
    }

    /// Whether a file that it loads can change which tests other files have.
    fn configures_other_tests(&self, _path: &str) -> bool {
        false
    }

    /// Whether a test may run early before it has been measured. It may not if the runner's tests
    /// often leave files for each other.
    fn is_early_run_safe(&self) -> bool {
        true
    }
}

/// Where and how a runner is started.
pub struct Launch<'a> {
    /// The user's command.
    pub invocation: Invocation,
    /// The folder at which test ids start.
    pub root: &'a Path,
    /// A folder for files of this job alone.
    pub scratch: &'a Path,
    /// Finds the project's own files, to which an installed copy is traced back.
    pub files: &'a dyn Fn() -> Vec<String>,
}

impl Launch<'_> {
    /// An empty folder for one start of the runner.
    pub(crate) fn new_folder(&self) -> std::io::Result<PathBuf> {
        Ok(tempfile::tempdir_in(self.scratch)?.keep())
    }

    /// The project's files that have such a name, in the order of their paths.
    pub(crate) fn files_named(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
        let mut files = (self.files)();
        files.retain(|path| is_wanted(path.rsplit('/').next().unwrap_or(path)));
        files.sort();
        files.iter().map(|path| self.root.join(path)).collect()
    }

    /// What goes before the names of a package's tests, which is its folder from the root.
    pub(crate) fn prefix(&self, package: &Path) -> String {
        TestId::prefix(self.root, package)
    }
}

/// The tests of a command, in the runner's own order.
#[derive(Default)]
pub struct ListedSuite {
    /// The tests.
    pub tests: Vec<Listed>,
    /// The files that it loads although they have no test today.
    pub empty_files: Vec<String>,
    /// Whether a plugin chose among the collected tests, perhaps by their positions.
    pub is_sharded: bool,
}

/// One test of a listing.
#[derive(Clone, Debug, Deserialize)]
pub struct Listed {
    /// Its id, from the root and without parameters.
    pub test: String,
    /// The parameters of each of its cases, as they follow the id. Empty if it has none.
    #[serde(default)]
    pub cases: Vec<String>,
    /// Tests with the same tie have declared that they need each other.
    pub tie: Option<String>,
}

impl Listed {
    /// A test of which only the id is known.
    pub fn named(test: String) -> Self {
        Self {
            test,
            cases: Vec::new(),
            tie: None,
        }
    }
}

/// What a run is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    /// To list the tests, and run none.
    List,
    /// To see the interpreter and its packages, and run no test.
    Survey,
    /// To see whether some tests fail. It leaves the user's reports and the runner's memory alone.
    Trial,
    /// The same, but a failure will end the job, so it writes the user's reports.
    Deciding,
    /// To see what each test uses, and whether it passes alone.
    Measure,
    /// The user's command. Only this run's output goes straight to the user.
    Full,
}

/// One start of a runner.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct RunRequest<'a> {
    /// What it is for.
    pub purpose: Purpose,
    /// The ids of the tests to run, or the paths of their files, the most urgent first. `None` for
    /// all that the command names.
    pub only: Option<&'a [String]>,
    /// Those of `only` that are one whole group, and known to pass alone. A runner may try them
    /// alone first, so that their failure needs no second start.
    pub first: &'a [String],
    /// Whether the runner must collect all tests before some are chosen.
    pub collects_all: bool,
    /// For a listing, the files that it may pass over. For a survey, those to compile.
    pub files: &'a [String],
}

impl<'a> RunRequest<'a> {
    /// A listing or a survey.
    pub(crate) fn without_tests(purpose: Purpose, files: &'a [String]) -> Self {
        Self {
            purpose,
            only: None,
            first: &[],
            collects_all: false,
            files,
        }
    }

    /// Whether this is the user's command with all its tests, to which forerun only listens.
    pub(crate) fn only_listens(&self) -> bool {
        self.purpose == Purpose::Full && self.only.is_none()
    }
}

/// How one start of a runner went.
#[derive(Default)]
pub struct Ran {
    /// How its process ended.
    pub ending: Ending,
    /// What it printed, unless that went to the user.
    pub output: Output,
    /// What it showed of the command.
    pub traits: Traits,
    /// The results.
    pub outcomes: Vec<CaseResult>,
    /// What the tests used, if they were measured.
    pub footprints: Vec<Footprint>,
    /// What could not be measured, and why.
    pub shortfall: Option<Obstacle>,
}

impl Ran {
    /// The cases that ended in this way.
    pub fn with_verdict(&self, verdict: Verdict) -> impl Iterator<Item = &CaseResult> {
        self.outcomes.iter().filter(move |it| it.verdict == verdict)
    }
}

/// What a run shows of the command.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Traits {
    /// Whether it asks to stop at the first failure.
    pub stops_at_first_failure: bool,
    /// How far it keeps its tests apart.
    pub isolation: Isolation,
    /// Whether it ended at a failure of a group that ran alone.
    pub ended_alone: bool,
    /// Whether it asks for a report that this run did not write.
    pub lacks_reports: bool,
    /// Whether a plugin chose among the collected tests, perhaps by their positions.
    pub is_sharded: bool,
}

/// How far a runner keeps its tests apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    /// They share their memory.
    #[default]
    None,
    /// Each has its own memory, but they run in a fixed order and so can leave files for each other.
    Serial,
    /// Each has its own memory, and none can count on another having run.
    Parallel,
}

/// The result of one case of a test.
#[derive(Clone, Debug, Deserialize)]
pub struct CaseResult {
    /// The test's id, from the root and without parameters.
    pub test: String,
    /// What tells it from the test's other cases. It may hold a secret, so it is never stored.
    #[serde(default)]
    pub case: String,
    /// How it ended.
    pub verdict: Verdict,
    /// Its time, without that of shared fixtures.
    pub seconds: Option<f64>,
    /// The shared fixtures that it uses, with the seconds that each took to set up.
    #[serde(default)]
    pub fixtures: Vec<(String, f64)>,
    /// Whether it is the result of loading a file, and not of a test.
    #[serde(default)]
    pub is_collection: bool,
}

impl CaseResult {
    /// The result of a test that has no cases.
    pub(crate) fn of(test: String, verdict: Verdict, seconds: Option<f64>) -> Self {
        Self {
            test,
            case: String::new(),
            verdict,
            seconds,
            fixtures: Vec::new(),
            is_collection: false,
        }
    }
}

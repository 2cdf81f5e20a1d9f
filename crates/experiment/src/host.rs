//! A program that has loaded forerun as a library, and lends a study its functions. Python is one.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use forerun_algorithms::Failure;
use forerun_model::{Features, Matrix, Test};
use indexmap::IndexMap;

use crate::error::Error;
use crate::request::PreviousResult;

/// What the program around a study adds to it. The default adds nothing.
#[derive(Clone, Default)]
pub struct Host {
    /// The file with forerun's code, if that is not the running program.
    pub library: Option<PathBuf>,
    /// By the names of the entries with the kind `python`.
    pub algorithms: IndexMap<String, HostAlgorithm>,
    /// They score every run, also where the spec does not list them.
    pub metrics: IndexMap<String, HostMetric>,
    /// Once it is set, no further run starts.
    pub is_stopped: Arc<AtomicBool>,
}

/// An algorithm of the host.
#[derive(Clone)]
pub struct HostAlgorithm {
    /// What is called.
    pub function: Arc<dyn Function>,
    /// A text that changes when its code does.
    pub code: String,
    /// Whether it learns in a replay.
    pub learns: bool,
}

/// A metric of the host.
#[derive(Clone)]
pub struct HostMetric {
    /// Scores an order or a subset. `None` leaves the cell empty.
    pub score: Arc<ScoreFunction>,
    /// A text that changes when its code does.
    pub code: String,
    /// Whether a higher score is a better one.
    pub is_more_better: bool,
    /// Whether rows with its scores may be taken from an earlier run.
    pub reuse: bool,
}

type ScoreFunction = dyn Fn(HostSuite, Vec<Test>) -> Result<Option<f64>, Failure> + Send + Sync;

/// The calls that an algorithm of the host answers.
pub trait Function: Send + Sync {
    /// Its answer as a command would print it, and the CPU time that it took.
    fn solve(&self, suite: HostSuite) -> Result<(String, Duration), Failure>;

    /// A copy that has learned nothing, for one replay.
    fn fresh(&self) -> Result<Box<dyn Function>, Failure>;

    /// Takes in the results of the build that it has just ordered.
    fn learn(&self, results: Vec<PreviousResult>) -> Result<(), Failure>;
}

/// A suite that the host may keep. Its large parts are arrays, so nothing has to parse them.
pub struct HostSuite {
    /// The other keys of a command's request, as JSON.
    pub request: String,
    /// The tests' names.
    pub tests: Arc<[String]>,
    /// A row for each test.
    pub coverage: Matrix,
    /// What its columns are called.
    pub elements: Arc<[String]>,
    /// In their own unit, or all 1.
    pub costs: Vec<f64>,
    /// A sum of those costs, or a number of tests.
    pub budget: Option<f64>,
    /// The tests' features, if the spec names any.
    pub features: Option<Features>,
    /// Only a metric gets them.
    pub faults: Option<Matrix>,
}

impl Host {
    /// Fails if the host has stopped the study.
    pub fn check_running(&self) -> Result<(), Error> {
        if self.is_stopped.load(Ordering::Relaxed) {
            return Err(Error::Stopped);
        }
        Ok(())
    }
}

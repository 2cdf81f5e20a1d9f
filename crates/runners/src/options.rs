//! What the user asks of `forerun test`.

use std::path::PathBuf;

use crate::selecting::Split;

/// How to run the tests.
#[derive(Clone, Debug, Default)]
pub struct TestOptions {
    /// The branch or commit that the change is against, if not the usual one.
    pub base: Option<String>,
    /// Whether each test's coverage is gathered too.
    pub collects: bool,
    /// The most seconds that the tests may be expected to take.
    pub budget: Option<f64>,
    /// This worker's part.
    pub split: Option<Split>,
    /// Each test's time, by which all workers balance their parts.
    pub plan: Option<PathBuf>,
    /// Whether the order is only found, and no test runs.
    pub is_dry_run: bool,
}

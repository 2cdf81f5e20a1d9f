//! What the user asks of `forerun test`.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::split::Split;

/// How to run the tests.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JobOptions {
    /// The branch or commit that the change is against, if not the usual one.
    pub base: Option<String>,
    /// The most that the early run may take, as a share of the suite's time.
    pub early_share: f64,
    /// Whether groups are measured alone, in place of the early run.
    pub collects: bool,
    /// Whether only the groups run that a change can break.
    pub only_affected: bool,
    /// The most seconds that the job may be expected to take.
    pub budget: Option<f64>,
    /// This worker's part.
    pub split: Option<Split>,
    /// A file of each test's time, by which all workers balance their parts.
    pub plan: Option<PathBuf>,
    /// The file that starts forerun, if that is not the running program.
    pub launcher: Option<PathBuf>,
}

impl JobOptions {
    /// Whether it must be known which measurements still hold.
    pub(crate) fn compares(&self) -> bool {
        self.collects || self.only_affected
    }

    /// Whether `--budget` or `--split` is given. Both need a whole listing.
    pub(crate) fn divides(&self) -> bool {
        self.budget.is_some() || self.split.is_some()
    }
}

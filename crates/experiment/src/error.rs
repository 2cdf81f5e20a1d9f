//! Why an experiment could not be loaded or run.

use std::ops::Range;
use std::path::PathBuf;

use forerun_algorithms::Failure;
use forerun_formats::ReadError;
use forerun_store::StoreError;

/// Why an experiment could not be loaded or run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The spec has a mistake.
    #[error(transparent)]
    Spec(#[from] Box<SpecError>),
    /// A file of data has one.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// Rows could not be stored.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// An algorithm gave no solution that can be trusted.
    #[error("the algorithm `{algorithm}` failed on {suite}: {cause}")]
    Algorithm {
        /// The algorithm's name.
        algorithm: String,
        /// What it was ordering.
        suite: String,
        /// What went wrong.
        cause: Failure,
    },
    /// A user's metric gave no score.
    #[error("the metric `{metric}` failed on {run}: {cause}")]
    Metric {
        /// The metric's name.
        metric: String,
        /// The suite and the algorithm.
        run: String,
        /// What went wrong.
        cause: Failure,
    },
    /// The host has stopped the study.
    #[error("the study was stopped")]
    Stopped,
}

/// A failure that is the metric's, and not that of the algorithm whose solution it scored.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct MetricFailure {
    pub metric: String,
    pub cause: Failure,
}

/// A mistake in a spec, with the text that it is about.
#[derive(Debug, thiserror::Error)]
#[error("{}, line {line}: {message}", path.display())]
pub struct SpecError {
    /// The spec's file.
    pub path: PathBuf,
    /// The line of the mistake, from 1.
    pub line: usize,
    /// What is wrong.
    pub message: String,
    /// What was probably meant.
    pub help: Option<String>,
    /// The whole spec.
    pub text: String,
    /// The bytes of the text that are wrong.
    pub span: Range<usize>,
}

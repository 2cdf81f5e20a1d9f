//! Why a command of the laboratory failed.

use std::path::PathBuf;

use forerun_store::StoreError;
use forerun_wording::UnknownName;

/// Why a command of the laboratory failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The spec, its data or one of its algorithms is at fault.
    #[error(transparent)]
    Experiment(#[from] forerun_experiment::Error),
    /// A folder could not be used.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// A report is to keep an algorithm or a subject that the rows do not have.
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    /// The system has no threads to give.
    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    /// git could not get a source. The texts are its URL and the cause.
    #[error("{0} could not be fetched: {1}")]
    Fetch(String, String),
    /// A fetched or bundled file could not be written.
    #[error("{path}: {1}", path = .0.display())]
    Io(PathBuf, std::io::Error),
}

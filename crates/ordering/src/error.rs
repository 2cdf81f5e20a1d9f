//! Why a suite could not be ordered.

use forerun_algorithms::{Failure, Invalid, Need};
use forerun_formats::ReadError;

/// Why a suite could not be ordered.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file was refused.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The kind is not known, or a setting is wrong.
    #[error("{}: {}", if .0.key == "kind" { "--algorithm" } else { "--set" }, .0)]
    Setting(#[from] Invalid),
    /// The algorithm of this kind lacks its evidence.
    #[error("`{0}` needs {need}: {cure}", need = .1.name(), cure = cure(*.1))]
    Lacks(String, Need),
    /// The algorithm of this kind gave no order.
    #[error("the algorithm `{0}` failed: {1}")]
    Algorithm(String, Failure),
}

fn cure(need: Need) -> &'static str {
    match need {
        Need::Coverage => "name a file or folder that has it",
        Need::Costs => "pass each test's time with --costs",
        Need::Change => "pass a diff with --changed",
        Need::History => "pass them with --history",
        Need::Text => "these tests are only numbered, so pass their text with --text",
        Need::Elements | Need::Features => "only a study has them, so run it from a spec",
        Need::Faults => "it is a bound for studies, and cannot order a run that is still to come",
    }
}

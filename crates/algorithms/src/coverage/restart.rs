//! When a greedy algorithm forgets what is covered.

use serde::Deserialize;

/// Once no test adds anything and there is no restart, all remaining tests tie.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Restart {
    /// Whenever no remaining test adds anything.
    #[default]
    NoGain,
    /// Only once all that the whole suite covers has been covered again.
    FullCoverage,
    Never,
}

impl Restart {
    /// Whether to restart, now that no remaining test adds anything.
    pub fn is_due(self, is_all_covered: bool) -> bool {
        match self {
            Self::NoGain => true,
            Self::FullCoverage => is_all_covered,
            Self::Never => false,
        }
    }
}

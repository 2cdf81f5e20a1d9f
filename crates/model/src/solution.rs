//! What an algorithm is asked for.

use serde::{Deserialize, Serialize};

/// The three problems of regression testing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// Prioritization: all tests, in the order in which to run them.
    #[default]
    Order,
    /// Reduction: the tests to keep.
    Subset,
    /// Selection by several objectives: subsets of which none is better than another in all.
    Front,
}

impl Task {
    /// Its name in specs and files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Order => "order",
            Self::Subset => "subset",
            Self::Front => "front",
        }
    }
}

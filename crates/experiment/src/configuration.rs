//! An entry's algorithm with its settings, ready to run.

use std::sync::Arc;

use forerun_algorithms::{Algorithm, Need};
use indexmap::IndexMap;

use crate::command::CommandAlgorithm;

/// An algorithm with the settings that it has for one group.
pub struct Configuration {
    pub algorithm: Arc<dyn Algorithm>,
    /// The same algorithm, if it is a command.
    pub command: Option<Arc<CommandAlgorithm>>,
    /// Whether it is a command or a function, and so is told all that is known of a suite.
    pub is_foreign: bool,
    /// Whether its rows may be taken from an earlier run, finished or not.
    pub allows_reuse: bool,
    /// The most evaluations of a search.
    pub budget: Option<u64>,
    /// All that its orders depend on: its settings, and the hashes of a command's files.
    pub identity: serde_json::Value,
}

impl Configuration {
    pub fn needs(&self, need: Need) -> bool {
        self.algorithm.needs().contains(&need)
    }

    pub fn gets_elements(&self) -> bool {
        self.is_foreign || self.needs(Need::Elements)
    }
}

/// One entry's algorithm, for each group that has its own settings and for the rest.
pub struct Configurations {
    pub usual: Configuration,
    pub by_group: IndexMap<String, Configuration>,
}

impl Configurations {
    pub fn for_group(&self, group: &str) -> &Configuration {
        self.by_group.get(group).unwrap_or(&self.usual)
    }

    pub fn all(&self) -> impl Iterator<Item = &Configuration> {
        [&self.usual].into_iter().chain(self.by_group.values())
    }
}

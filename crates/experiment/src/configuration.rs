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
    /// The most evaluations of a search.
    pub budget: Option<u64>,
    /// All that its orders depend on: its settings, and the hashes of a command's files.
    pub identity: serde_json::Value,
}

impl Configuration {
    pub fn needs(&self, need: Need) -> bool {
        self.algorithm.needs().contains(&need)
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

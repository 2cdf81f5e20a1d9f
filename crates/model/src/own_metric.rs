//! A metric that a user's function computes.

use serde::{Deserialize, Deserializer, Serialize};

use crate::solution::Task;

/// A name that is never freed, so that a metric stays as cheap to copy as a number.
type Name = &'static str;

/// What reports need to know of a user's metric. Stored results open without its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct OwnMetric {
    #[serde(deserialize_with = "read_name")]
    pub(crate) name: Name,
    pub(crate) task: Task,
    pub(crate) is_more_better: bool,
}

impl OwnMetric {
    /// A metric of this task's solutions.
    pub fn new(name: &str, task: Task, is_more_better: bool) -> Self {
        Self {
            name: name.to_owned().leak(),
            task,
            is_more_better,
        }
    }
}

fn read_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Name, D::Error> {
    Ok(String::deserialize(deserializer)?.leak())
}

//! A paper's values, to be set beside ours.

use serde::{Deserialize, Serialize};

use crate::filter::Filter;

/// The values that one paper gives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Published {
    /// What the report calls the paper.
    pub name: String,
    /// The metric that they are values of.
    pub value: String,
    /// How the paper summarised its runs.
    pub statistic: Statistic,
    /// Each value, with the runs that it is about.
    pub values: Vec<(Filter, f64)>,
}

/// A summary of many runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Statistic {
    /// Their mean.
    #[default]
    Mean,
    /// Their median.
    Median,
}

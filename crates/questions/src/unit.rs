//! The unit of observation of a claim or a figure.

use serde::{Deserialize, Serialize};

/// What counts as one observation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    /// A suite, a build or a change. Where there is only one, a repetition.
    #[default]
    Suite,
    /// A subject's mean.
    Subject,
}

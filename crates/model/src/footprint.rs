//! What a test was seen to use.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

/// What a test or a file of tests used while it was measured.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Footprint {
    /// A test's id, or a file for what all its tests share. It is empty for the lines that ran
    /// while modules were imported.
    pub name: String,
    /// The lines that ran, by their file.
    pub lines: HashMap<String, Vec<u32>>,
    /// The modules that were loaded, and the other files that were read.
    pub files: Vec<String>,
    /// How it fared without the other tests.
    pub alone: Alone,
}

/// How a test or a file of tests fares without the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Alone {
    /// It has not run alone.
    #[default]
    Unknown,
    /// It passes.
    Passes,
    /// It is a file that passes. Its tests were too quick to try each alone, and they showed no
    /// sign of needing each other.
    Divisible,
    /// It fails, and may be broken.
    Fails,
    /// It fails, and passes among the others.
    NeedsOthers,
}

impl Alone {
    /// Whether it has been seen to pass alone.
    pub fn passes(self) -> bool {
        matches!(self, Self::Passes | Self::Divisible)
    }
}

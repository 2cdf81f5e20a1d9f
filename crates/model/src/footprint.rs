//! What a test was seen to use.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::input::Input;

/// What a test or a file of tests used while it was measured.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Footprint {
    /// A test's id, or a file for what all its tests share. It is empty for what all files share.
    pub name: String,
    /// The lines that ran, by their file.
    pub lines: HashMap<String, Vec<u32>>,
    /// A line of each function that was entered, if `lines` does not show that.
    pub entered: Option<HashMap<String, Vec<u32>>>,
    /// What else it used.
    pub inputs: Vec<Input>,
    /// For a file of several tests, their ids.
    pub tests: Vec<String>,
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
    /// It is a file that passes, and whose tests can run apart.
    Divisible,
    /// It fails, and may be broken.
    Fails,
    /// It ends otherwise than among the others.
    NeedsOthers,
    /// It fails, and passes once the other files of tests have been imported.
    NeedsImports,
    /// It is a test that has passed in its file's order and in reverse, but has not run alone.
    PassesInBothOrders,
}

impl Alone {
    /// Whether it is taken to pass alone.
    pub fn passes(self) -> bool {
        matches!(
            self,
            Self::Passes | Self::Divisible | Self::PassesInBothOrders
        )
    }
}

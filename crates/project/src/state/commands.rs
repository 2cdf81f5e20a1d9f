//! What is remembered of a test command, and of each run of it.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;

use serde::{Deserialize, Serialize};

/// The seconds that each shared fixture takes to set up, by the files of tests that use it.
pub type Fixtures = BTreeMap<String, BTreeMap<String, f64>>;

/// What tells one suite of a repository from another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SuiteKey {
    runner: String,
    folder: String,
    /// Short hashes, since a command may hold a secret.
    words: BTreeSet<u16>,
}

impl SuiteKey {
    /// The suite that `runner` runs in `folder`, given these arguments.
    pub fn new(runner: &str, folder: &str, arguments: &[OsString]) -> Self {
        let hash = |word: &OsString| crc32fast::hash(word.as_encoded_bytes()) as u16;
        Self {
            runner: runner.into(),
            folder: folder.into(),
            words: arguments.iter().map(hash).collect(),
        }
    }

    /// How many words only one of the two has. `None` for another runner or folder.
    pub(super) fn distance(&self, other: &Self) -> Option<usize> {
        let is_comparable = self.runner == other.runner && self.folder == other.folder;
        is_comparable.then(|| self.words.symmetric_difference(&other.words).count())
    }
}

/// What a run of `forerun test` showed besides its results.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CommandRun {
    /// Its suite.
    pub key: SuiteKey,
    /// Its part and the number of parts, if it was split.
    pub part: Option<(u32, u32)>,
    /// Whether it ran every test of the command.
    pub is_whole: bool,
    /// How long the full run took, if there was one.
    pub seconds: Option<f64>,
    /// Whether a plugin chose among the collected tests, perhaps by their positions.
    pub is_sharded: bool,
    /// The shared fixtures of the files that ran. The memory keeps only the newest.
    pub fixtures: Fixtures,
    /// The tests that both failed and passed in it.
    pub flaky_tests: Vec<String>,
}

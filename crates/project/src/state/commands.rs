//! What is remembered of test commands: which tests each one runs, and how long it takes.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::memory::{Memory, StoredBuild};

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
    fn distance(&self, other: &Self) -> Option<usize> {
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

/// What earlier runs say of a command's suite.
#[derive(Debug, Default)]
pub struct KnownSuite {
    /// Its tests.
    pub tests: Vec<String>,
    /// Whether one run has had them all.
    pub is_whole: bool,
    /// The seconds that a run takes besides its tests and their fixtures.
    pub start_seconds: f64,
    /// The seconds that pass for each second of the tests. It is below 1 if they run in parallel.
    pub pace: f64,
    /// Whether a plugin chooses among the collected tests, perhaps by their positions.
    pub is_sharded: bool,
}

impl Memory {
    /// What the last run took for each test besides the test's own time, as for loading it. No
    /// test is quicker than that, whatever its report says.
    pub fn overhead_seconds(&self) -> f64 {
        let of_build = |build: &StoredBuild| {
            let others = build.command.as_ref()?.seconds? - build.seconds() - build.fixture_seconds;
            Some(others.max(0.0) / build.results.len().max(1) as f64)
        };
        self.builds.iter().rev().find_map(of_build).unwrap_or(0.0)
    }

    /// What is known from this command or else from the most similar one, since a pull request's
    /// job seldom has the very command of the main branch.
    pub fn suite(&self, key: &SuiteKey) -> Option<KnownSuite> {
        /// The quickest of a few starts is free of compiling and of cold caches.
        const TIMED_RUNS: usize = 3;
        let mut runs = Vec::new();
        for build in self.builds.iter().rev() {
            let Some(command) = &build.command else {
                continue;
            };
            runs.extend(key.distance(&command.key).map(|far| (far, command, build)));
        }
        // A command that has only ever stopped early knows too few tests.
        runs.sort_by_key(|&(distance, ..)| distance);
        let whole = runs.iter().position(|(_, command, _)| command.is_whole);
        let nearest = &runs[..whole.map_or(runs.len(), |whole| whole + 1)];

        let results = nearest.iter().rev().flat_map(|(.., build)| &build.results);
        let numbers: IndexSet<u32> = results.map(|result| result.test).collect();
        let name = |number: u32| self.tests()[number as usize].clone();
        let mut suite = KnownSuite {
            tests: numbers.into_iter().map(name).collect(),
            is_whole: whole.is_some(),
            start_seconds: f64::INFINITY,
            pace: 1.0,
            is_sharded: nearest.iter().any(|(_, command, _)| command.is_sharded),
        };
        let timed = runs.iter().filter_map(|(_, command, build)| {
            Some((command.seconds?, build.seconds() + build.fixture_seconds))
        });
        for (seconds, of_tests) in timed.take(TIMED_RUNS) {
            suite.start_seconds = suite.start_seconds.min((seconds - of_tests).max(0.0));
            suite.pace = suite.pace.min(seconds / of_tests.max(f64::MIN_POSITIVE));
        }
        suite.start_seconds.is_finite().then_some(suite)
    }
}

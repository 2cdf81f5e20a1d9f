//! Which tests a command runs, and how long it takes.

use indexmap::IndexSet;

use super::commands::SuiteKey;
use super::memory::{Memory, StoredBuild};

/// What earlier runs say of a command's suite.
#[derive(Debug, Default)]
pub struct KnownSuite {
    /// Its tests.
    pub tests: Vec<String>,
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

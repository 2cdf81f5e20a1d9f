//! The remembered builds, and what they taught about the order of tests.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::time::{SystemTime, UNIX_EPOCH};

use forerun_formats::TestResult;
use forerun_model::{Build, Change, ChangedFile, History, TestRun, Verdict};
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::folder::Part;
use super::following::Snapshot;

/// The oldest builds are forgotten past either limit.
const MOST_BUILDS: usize = 200;
const MOST_RESULTS: usize = 2_000_000;
/// The most changed files that are kept of one build.
const MOST_CHANGED: usize = 200;

/// Microseconds since 1970.
pub fn now() -> u64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |time| time.as_micros() as u64)
}

#[derive(Default, Serialize, Deserialize)]
pub struct Memory {
    tests: Vec<String>,
    /// Oldest first.
    builds: Vec<StoredBuild>,
    /// The files whose tests have failed because of their order.
    pub kept: BTreeMap<String, Keep>,
    /// The tests that have failed in the runner's own order, and not passed since.
    pub confirmed: BTreeSet<String>,
    /// The tests that the runner skipped when it last met them.
    pub skipped: BTreeSet<String>,
    /// The commit of the last green run.
    pub green_commit: Option<String>,
    /// At that run, the measured files that were no longer as they had been measured.
    pub green_files: Snapshot,
}

/// How much of its own order a file keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Keep {
    /// Its tests move as one.
    Together,
    /// Besides, no test moves past it.
    InPlace,
}

/// What is known of a run besides its results.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RunFacts {
    /// When it ended, which also tells one run from another.
    pub time: u64,
    pub commit: Option<String>,
    /// Its part and the number of parts, if it was split.
    pub part: Option<(u32, u32)>,
    pub changed_files: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct StoredBuild {
    facts: RunFacts,
    /// Each test's number, whether it failed, and its microseconds.
    results: Vec<(u32, bool, Option<u64>)>,
}

impl Part for Memory {
    const FILE: &str = "builds";

    fn is_sound(&self) -> bool {
        self.builds
            .iter()
            .flat_map(|build| &build.results)
            .all(|result| (result.0 as usize) < self.tests.len())
    }
}

impl Memory {
    pub fn is_empty(&self) -> bool {
        self.builds.is_empty()
    }

    pub fn tests(&self) -> &[String] {
        &self.tests
    }

    pub fn add(&mut self, mut facts: RunFacts, results: &[TestResult]) {
        facts.changed_files.truncate(MOST_CHANGED);
        // A clock may be set back, or differ between machines.
        facts.time = facts.time.max(
            self.builds
                .last()
                .map_or(0, |last| last.facts.time.saturating_add(1)),
        );
        let mut tests: IndexSet<String> = std::mem::take(&mut self.tests).into_iter().collect();
        let mut build = StoredBuild {
            facts,
            results: Vec::new(),
        };
        for TestResult {
            name,
            verdict,
            seconds,
        } in results
        {
            if *verdict == Verdict::Skipped {
                self.skipped.insert(name.clone());
                continue;
            }
            self.skipped.remove(name);
            if *verdict == Verdict::Passed {
                self.confirmed.remove(name);
            }
            let microseconds = seconds.map(|seconds| (seconds * 1e6).round().max(1.0) as u64);
            build.results.push((
                tests.insert_full(name.clone()).0 as u32,
                *verdict == Verdict::Failed,
                microseconds,
            ));
        }
        self.tests = tests.into_iter().collect();
        self.builds
            .extend((!build.results.is_empty()).then_some(build));
        if self.skipped.len() > self.tests.len() + results.len() {
            self.skipped = results
                .iter()
                .filter(|result| result.verdict == Verdict::Skipped)
                .map(|result| result.name.clone())
                .collect();
        }
        self.forget_the_oldest();
    }

    /// Takes in what another worker remembers. Returns how many of its builds are new here.
    pub fn merge(&mut self, other: Self) -> usize {
        let mut tests: IndexSet<String> = std::mem::take(&mut self.tests).into_iter().collect();
        let numbers: Vec<u32> = other
            .tests
            .into_iter()
            .map(|test| tests.insert_full(test).0 as u32)
            .collect();
        self.tests = tests.into_iter().collect();
        let known: HashSet<_> = self
            .builds
            .iter()
            .map(|build| (build.facts.time, build.facts.part))
            .collect();
        let before = self.builds.len();
        for mut build in other
            .builds
            .into_iter()
            .filter(|build| !known.contains(&(build.facts.time, build.facts.part)))
        {
            for result in &mut build.results {
                result.0 = numbers[result.0 as usize];
            }
            self.builds.push(build);
        }
        let added = self.builds.len() - before;
        self.builds.sort_by_key(|build| build.facts.time);
        for (file, keep) in other.kept {
            let own = self.kept.entry(file).or_insert(keep);
            *own = keep.max(*own);
        }
        self.skipped.extend(other.skipped);
        self.confirmed.extend(other.confirmed);
        self.forget_the_oldest();
        added
    }

    fn forget_the_oldest(&mut self) {
        let (mut kept, mut results) = (0, 0);
        for build in self.builds.iter().rev().take(MOST_BUILDS) {
            results += build.results.len();
            if kept > 0 && results > MOST_RESULTS {
                break;
            }
            kept += 1;
        }
        if kept == self.builds.len() {
            return;
        }
        self.builds.drain(..self.builds.len() - kept);
        let mut numbers = vec![None; self.tests.len()];
        let mut tests = Vec::new();
        for result in self.builds.iter_mut().flat_map(|build| &mut build.results) {
            result.0 = *numbers[result.0 as usize].get_or_insert_with(|| {
                tests.push(std::mem::take(&mut self.tests[result.0 as usize]));
                tests.len() as u32 - 1
            });
        }
        let known: HashSet<&String> = tests.iter().collect();
        self.confirmed.retain(|test| known.contains(test));
        self.tests = tests;
    }

    /// The parts of one split run are one build.
    pub fn history(&self) -> History {
        let mut history = History {
            tests: self.tests.clone(),
            builds: Vec::new(),
        };
        let mut parts: Vec<&RunFacts> = Vec::new();
        for StoredBuild { facts, results } in &self.builds {
            let is_sibling = |other: &&RunFacts| {
                let are_parts = facts
                    .part
                    .zip(other.part)
                    .is_some_and(|(own, other)| own.1 == other.1 && own.0 != other.0);
                are_parts && facts.commit == other.commit
            };
            if parts.is_empty() || !parts.iter().all(is_sibling) {
                parts.clear();
                let change = Change {
                    files: facts.changed_files.iter().map(ChangedFile::named).collect(),
                };
                history.builds.push(Build {
                    id: facts.time.to_string(),
                    runs: Vec::new(),
                    change: Some(change),
                });
            }
            parts.push(facts);
            let run = |&(test, has_failed, microseconds): &(u32, bool, Option<u64>)| {
                TestRun::new(test, has_failed, microseconds.map(|time| time as f64 / 1e6))
            };
            history
                .builds
                .last_mut()
                .expect("the first part starts a build")
                .runs
                .extend(results.iter().map(run));
        }
        history
    }
}

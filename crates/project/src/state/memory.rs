//! The remembered builds.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU64;
use std::time::{SystemTime, UNIX_EPOCH};

use foldhash::{HashMap, HashSet};
use forerun_formats::{Firsts, TestResult};
use forerun_model::{Build, Change, ChangedFile, History, TestId, TestRun, Verdict, limits};
use serde::{Deserialize, Serialize};

use super::commands::{CommandRun, Fixtures};
use super::snapshot::Snapshot;

/// The oldest builds are forgotten past either limit. The second also bounds the tests.
const MOST_BUILDS: usize = 200;
const MOST_RESULTS: usize = limits::TESTS.most as usize;
/// The most changed files that are kept of one build.
const MOST_CHANGED: usize = 200;

/// Microseconds since 1970.
pub fn now() -> u64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |time| time.as_micros() as u64)
}

/// The remembered builds.
#[derive(Default, Serialize, Deserialize)]
pub struct Memory {
    tests: Vec<String>,
    /// Oldest first.
    pub(super) builds: Vec<StoredBuild>,
    /// The tests that the runner skipped when it last met them.
    pub skipped: BTreeSet<String>,
    /// The shared fixtures of each file of tests.
    pub fixtures: Fixtures,
    /// The commit of the last green run.
    pub(crate) green_commit: Option<String>,
    /// At that run, the measured files that were no longer as they had been measured.
    pub(crate) green_files: Snapshot,
}

/// What is known of any build besides its results.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RunFacts {
    /// When it ended, which also tells one run from another.
    pub time: u64,
    pub commit: Option<String>,
    /// A hash of the commit and of the edits since.
    pub version: Option<u32>,
    /// Its part and the number of parts, if it was split.
    pub part: Option<(u32, u32)>,
    pub changed_files: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredBuild {
    facts: RunFacts,
    /// `None` for a build that was recorded from reports.
    pub command: Option<CommandRun>,
    pub fixture_seconds: f64,
    pub results: Vec<StoredResult>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredResult {
    pub test: u32,
    has_failed: bool,
    microseconds: Option<NonZeroU64>,
}

impl RunFacts {
    /// Whether the two are different parts of one split run.
    fn is_sibling(&self, other: &Self) -> bool {
        let parts = self.part.zip(other.part);
        self.commit == other.commit
            && parts.is_some_and(|(own, other)| own.1 == other.1 && own.0 != other.0)
    }
}

impl StoredBuild {
    /// The sum of its tests' times.
    pub fn seconds(&self) -> f64 {
        self.results.iter().filter_map(StoredResult::seconds).sum()
    }
}

impl StoredResult {
    fn seconds(&self) -> Option<f64> {
        self.microseconds.map(|time| time.get() as f64 / 1e6)
    }
}

/// Gives a test its position among the `tests`, to which a new one is added. `coming` is how many
/// will be asked for.
fn numbering(tests: &mut Vec<String>, coming: usize) -> impl FnMut(String) -> u32 {
    tests.reserve_exact(coming.saturating_sub(tests.len()));
    let mut firsts = Firsts::with_capacity(tests.len().max(coming));
    for (position, test) in tests.iter().enumerate() {
        firsts.find_or_add(test, position, &|at| &tests[at]);
    }
    move |test| {
        let number = firsts.find_or_add(&test, tests.len(), &|at| &tests[at]);
        if number == tests.len() {
            tests.push(test);
        }
        number as u32
    }
}

impl Memory {
    pub(crate) fn is_empty(&self) -> bool {
        self.builds.is_empty()
    }

    /// Every test that has run.
    pub fn tests(&self) -> &[String] {
        &self.tests
    }

    /// By each test's name: whether it has ever passed, and whether it failed when it last ran.
    pub fn verdicts(&self) -> HashMap<&str, (bool, bool)> {
        let mut verdicts = vec![(false, false); self.tests.len()];
        for result in self.builds.iter().flat_map(|build| &build.results) {
            let (has_passed, failed_last) = &mut verdicts[result.test as usize];
            *has_passed |= !result.has_failed;
            *failed_last = result.has_failed;
        }
        let names = self.tests.iter().map(String::as_str);
        names.zip(verdicts).collect()
    }

    /// The tests that have both failed and passed on the same code.
    pub fn flaky_tests(&self) -> BTreeSet<String> {
        let mut failures = HashSet::default();
        for build in &self.builds {
            let failed = build.results.iter().filter(|result| result.has_failed);
            failures.extend(failed.filter_map(|result| Some((build.facts.version?, result.test))));
        }
        let versions: HashSet<u32> = failures.iter().map(|&(version, _)| version).collect();
        let mut flaky = BTreeSet::new();
        for build in &self.builds {
            let within_run = build.command.iter().flat_map(|run| &run.flaky_tests);
            flaky.extend(within_run.cloned());
            let Some(version) = build.facts.version.filter(|it| versions.contains(it)) else {
                continue;
            };
            for result in &build.results {
                if !result.has_failed && failures.contains(&(version, result.test)) {
                    flaky.insert(self.tests[result.test as usize].clone());
                }
            }
        }
        flaky
    }

    pub(crate) fn add(
        &mut self,
        mut facts: RunFacts,
        results: Vec<TestResult>,
        mut command: Option<CommandRun>,
    ) {
        facts.changed_files.truncate(MOST_CHANGED);
        // A clock may be set back, or differ between machines.
        if let Some(last) = self.builds.last() {
            facts.time = facts.time.max(last.facts.time.saturating_add(1));
        }
        let fixtures = command
            .as_mut()
            .map(|run| std::mem::take(&mut run.fixtures));
        let each_once: BTreeMap<_, _> = fixtures
            .iter()
            .flat_map(Fixtures::values)
            .flatten()
            .collect();
        let mut build = StoredBuild {
            facts,
            command,
            fixture_seconds: each_once.into_values().sum(),
            results: Vec::with_capacity(results.len()),
        };
        self.fixtures.extend(fixtures.unwrap_or_default());

        if self.skipped.len() > self.tests.len() + results.len() {
            self.skipped.clear();
        }
        let mut number = numbering(&mut self.tests, results.len());
        for result in results {
            if result.verdict == Verdict::Skipped {
                self.skipped.insert(result.name);
                continue;
            }
            self.skipped.remove(&result.name);
            build.results.push(StoredResult {
                test: number(result.name),
                has_failed: result.verdict == Verdict::Failed,
                microseconds: result
                    .seconds
                    .and_then(|time| NonZeroU64::new((time * 1e6).round().max(1.0) as u64)),
            });
        }
        drop(number);
        if !build.results.is_empty() {
            self.builds.push(build);
        }
        self.forget_the_oldest();
    }

    /// Takes in what another worker remembers. Returns how many of its builds are new here.
    pub(crate) fn merge(&mut self, other: Self) -> usize {
        let number = numbering(&mut self.tests, other.tests.len());
        let numbers: Vec<u32> = other.tests.into_iter().map(number).collect();
        let identity = |build: &StoredBuild| (build.facts.time, build.facts.part);
        let known: HashSet<_> = self.builds.iter().map(identity).collect();
        let before = self.builds.len();
        for mut build in other.builds {
            if known.contains(&identity(&build)) {
                continue;
            }
            for result in &mut build.results {
                result.test = numbers[result.test as usize];
            }
            self.builds.push(build);
        }
        let added = self.builds.len() - before;
        self.builds.sort_by_key(|build| build.facts.time);
        self.skipped.extend(other.skipped);
        self.fixtures.extend(other.fixtures);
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
        let mut old_tests = std::mem::take(&mut self.tests);
        self.tests.reserve_exact(old_tests.len());
        let mut numbers = vec![None; old_tests.len()];
        for result in self.builds.iter_mut().flat_map(|build| &mut build.results) {
            let old = result.test as usize;
            result.test = *numbers[old].get_or_insert_with(|| {
                self.tests.push(std::mem::take(&mut old_tests[old]));
                self.tests.len() as u32 - 1
            });
        }
        let files: HashSet<&str> = self.tests.iter().map(|test| TestId(test).path()).collect();
        self.fixtures
            .retain(|file, _| files.contains(file.as_str()));
    }

    /// The stored parts of each run. Only a split run has several.
    fn runs(&self) -> Vec<&[StoredBuild]> {
        let (mut runs, mut rest) = (Vec::new(), &self.builds[..]);
        while !rest.is_empty() {
            let is_new_run = |&next: &usize| {
                let is_sibling = |part: &StoredBuild| part.facts.is_sibling(&rest[next].facts);
                !rest[..next].iter().all(is_sibling)
            };
            let parts;
            (parts, rest) = rest.split_at((1..rest.len()).find(is_new_run).unwrap_or(rest.len()));
            runs.push(parts);
        }
        runs
    }

    pub(crate) fn run_count(&self) -> usize {
        self.runs().len()
    }

    pub(crate) fn history(&self) -> History {
        let build = |parts: &[StoredBuild]| {
            let mut runs = Vec::new();
            for part in parts {
                let run = |it: &StoredResult| TestRun::new(it.test, it.has_failed, it.seconds());
                runs.extend(part.results.iter().map(run));
            }
            let facts = &parts[0].facts;
            let files = facts.changed_files.iter().map(ChangedFile::named).collect();
            Build {
                id: facts.time.to_string(),
                runs,
                change: Some(Change { files }),
            }
        };
        History {
            tests: self.tests.clone(),
            builds: self.runs().into_iter().map(build).collect(),
        }
    }
}

//! The builds of a history, one after another, each as a suite to order.

use std::borrow::Cow;

use forerun_model::{Build, History, Matrix, MeanDurations, Suite, TestRun};
use serde::Deserialize;

use crate::shuffle::Shuffle;

/// Which failing tests count as a build's faults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Failures {
    /// Every one.
    #[default]
    All,
    /// Those that have never failed before.
    First,
    /// Those that have.
    Repeated,
}

/// Which builds get a score, once the skipped ones have passed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ScoredBuilds {
    /// Those that have a fault and two tests or more.
    #[default]
    Failing,
    /// All that ran a test.
    All,
}

/// Goes through a history's builds, and keeps what the earlier ones showed of each test.
pub struct Builds<'a> {
    history: &'a History,
    shuffle: Option<&'a Shuffle>,
    skip: usize,
    failures: Failures,
    scored: ScoredBuilds,
    next: usize,
    durations: MeanDurations,
    has_failed: Vec<bool>,
}

/// One build of a replay.
pub struct ReplayedBuild<'a> {
    /// Its position in the history, from 1.
    pub number: usize,
    /// Its results, which an algorithm may learn once it has ordered the build.
    pub build: Cow<'a, Build>,
    /// Whether it comes after the skipped builds, and is one of the [`ScoredBuilds`].
    pub is_scored: bool,
    /// What each test is expected to cost, from earlier builds alone.
    pub expected_costs: Vec<f64>,
    /// Whether each test has failed in an earlier build.
    pub failed_before: Vec<bool>,
    is_fault: Vec<bool>,
}

impl<'a> Builds<'a> {
    /// A replay in which the first `skip` builds only teach. Builds keep the order of their tests,
    /// so those for an algorithm must be [`shuffled`](Self::shuffled).
    pub fn new(history: &'a History, skip: usize, failures: Failures) -> Self {
        Self {
            history,
            shuffle: None,
            skip,
            failures,
            scored: ScoredBuilds::default(),
            next: 0,
            durations: MeanDurations::new(history),
            has_failed: vec![false; history.tests.len()],
        }
    }

    /// The same replay, in which these builds are scored.
    pub fn scoring(self, scored: ScoredBuilds) -> Self {
        Self { scored, ..self }
    }

    /// The same replay, with the orders and numbers of a shuffle of its history.
    pub fn shuffled(self, shuffle: &'a Shuffle) -> Self {
        Self {
            shuffle: Some(shuffle),
            ..self
        }
    }

    /// The tests' names, by their numbers in these builds.
    pub fn tests(&self) -> &'a [String] {
        self.shuffle.map_or(&self.history.tests, |it| &it.tests)
    }
}

impl<'a> Iterator for Builds<'a> {
    type Item = ReplayedBuild<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        let listed = self.history.builds.get(self.next)?;
        let build = match self.shuffle {
            Some(shuffle) => Cow::Owned(shuffle.build(self.history, self.next)),
            None => Cow::Borrowed(listed),
        };
        let counts = |test: u32| match self.failures {
            Failures::All => true,
            Failures::First => !self.has_failed[test as usize],
            Failures::Repeated => self.has_failed[test as usize],
        };
        let is_fault: Vec<bool> = build
            .runs
            .iter()
            .map(|run| run.has_failed && counts(run.test))
            .collect();
        let is_wanted = match self.scored {
            ScoredBuilds::Failing => is_fault.len() > 1 && is_fault.contains(&true),
            ScoredBuilds::All => !is_fault.is_empty(),
        };
        let is_scored = self.next >= self.skip && is_wanted;
        let expected_costs = self
            .durations
            .expected(build.runs.iter().map(|run| run.test));
        let has_failed = |run: &TestRun| self.has_failed[run.test as usize];
        let failed_before = build.runs.iter().map(has_failed).collect();
        self.next += 1;
        self.durations.add(&build);
        for run in &build.runs {
            self.has_failed[run.test as usize] |= run.has_failed;
        }
        Some(ReplayedBuild {
            number: self.next,
            build,
            is_scored,
            expected_costs,
            failed_before,
            is_fault,
        })
    }
}

impl ReplayedBuild<'_> {
    /// Each test's number in the history.
    pub fn ids(&self) -> Vec<u32> {
        self.build.runs.iter().map(|run| run.test).collect()
    }

    /// What an order is scored on: each failing test is one fault, and the costs are the true ones.
    pub fn faults(&self) -> Suite {
        let mut faults = 0..;
        let rows = self
            .is_fault
            .iter()
            .map(|&is_fault| if is_fault { faults.next() } else { None });
        let count = self.is_fault.iter().filter(|&&is_fault| is_fault).count();
        Suite::with_rounded_costs(&Matrix::from_rows(count, rows), &self.build.durations())
    }
}

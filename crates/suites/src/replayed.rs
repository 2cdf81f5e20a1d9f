//! The builds of a history, one after another, each as a suite to order.

use forerun_model::{Build, History, Matrix, Suite};
use serde::Deserialize;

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

/// Goes through a history's builds, and keeps what the earlier ones showed of each test.
pub struct Replay<'a> {
    history: &'a History,
    skip: usize,
    failures: Failures,
    next: usize,
    tests: Vec<TestPast>,
}

#[derive(Clone, Copy, Default)]
struct TestPast {
    timed_runs: u32,
    mean_seconds: f64,
    has_failed: bool,
}

/// One build of a replay.
pub struct ReplayedBuild<'a> {
    /// Its position in the history, from 1.
    pub number: usize,
    /// Its results, which an algorithm may learn once it has ordered the build.
    pub build: &'a Build,
    /// Whether it comes after the skipped builds, and has a fault and two tests or more.
    pub is_scored: bool,
    /// What each test is expected to cost, from earlier builds alone.
    pub expected_costs: Vec<f64>,
    is_fault: Vec<bool>,
}

impl<'a> Replay<'a> {
    /// A replay in which the first `skip` builds only teach. Builds keep the order of their tests,
    /// so the history of an algorithm must be [`shuffled`](crate::shuffled) first.
    pub fn new(history: &'a History, skip: usize, failures: Failures) -> Self {
        Self {
            history,
            skip,
            failures,
            next: 0,
            tests: vec![TestPast::default(); history.tests.len()],
        }
    }

    /// The mean of each test's durations so far. A test without one gets the median of the others.
    pub fn expected_costs(&self, tests: impl Iterator<Item = u32>) -> Vec<f64> {
        let mean = |test: u32| {
            self.tests
                .get(test as usize)
                .filter(|past| past.timed_runs > 0)
                .map(|past| past.mean_seconds)
        };
        with_median(&tests.map(mean).collect::<Vec<_>>())
    }

    /// Takes in all the remaining builds.
    pub fn finish(mut self) -> Self {
        for build in &self.history.builds[self.next..] {
            self.remember(build);
        }
        self
    }

    fn remember(&mut self, build: &Build) {
        self.next += 1;
        for run in &build.runs {
            let past = &mut self.tests[run.test as usize];
            past.has_failed |= run.has_failed;
            if let Some(seconds) = run.seconds() {
                past.timed_runs += 1;
                past.mean_seconds += (seconds - past.mean_seconds) / f64::from(past.timed_runs);
            }
        }
    }
}

impl<'a> Iterator for Replay<'a> {
    type Item = ReplayedBuild<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        let build = self.history.builds.get(self.next)?;
        let counts = |test: u32| match self.failures {
            Failures::All => true,
            Failures::First => !self.tests[test as usize].has_failed,
            Failures::Repeated => self.tests[test as usize].has_failed,
        };
        let is_fault: Vec<bool> = build
            .runs
            .iter()
            .map(|run| run.has_failed && counts(run.test))
            .collect();
        let is_scored = self.next >= self.skip && is_fault.len() > 1 && is_fault.contains(&true);
        let expected_costs = self.expected_costs(build.runs.iter().map(|run| run.test));
        self.remember(build);
        Some(ReplayedBuild {
            number: self.next,
            build,
            is_scored,
            expected_costs,
            is_fault,
        })
    }
}

impl ReplayedBuild<'_> {
    /// Each test's number in the history.
    pub fn ids(&self) -> Vec<u32> {
        self.build.runs.iter().map(|run| run.test).collect()
    }

    /// What an algorithm gets: no coverage, and the expected costs.
    pub fn suite(&self) -> Suite {
        let no_coverage = Matrix::from_rows(0, self.is_fault.iter().map(|_| []));
        Suite::with_rounded_costs(&no_coverage, &self.expected_costs)
    }

    /// What each test really took. A missing duration is the median of the others.
    pub fn durations(&self) -> Vec<f64> {
        with_median(
            &self
                .build
                .runs
                .iter()
                .map(|run| run.seconds())
                .collect::<Vec<_>>(),
        )
    }

    /// What an order is scored on: each failing test is one fault, and the costs are the true ones.
    pub fn faults(&self) -> Suite {
        let mut faults = 0..;
        let rows = self
            .is_fault
            .iter()
            .map(|&is_fault| if is_fault { faults.next() } else { None });
        let count = self.is_fault.iter().filter(|&&is_fault| is_fault).count();
        Suite::with_rounded_costs(&Matrix::from_rows(count, rows), &self.durations())
    }
}

/// Where no value is known, all are 1.
fn with_median(values: &[Option<f64>]) -> Vec<f64> {
    let mut known: Vec<f64> = values.iter().flatten().copied().collect();
    if known.len() == values.len() {
        return known;
    }
    known.sort_unstable_by(f64::total_cmp);
    let median = known
        .get(known.len() / 2)
        .map_or(1.0, |upper| upper.midpoint(known[(known.len() - 1) / 2]));
    values.iter().map(|value| value.unwrap_or(median)).collect()
}

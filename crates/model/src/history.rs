//! What happened to tests in earlier builds.

use foldhash::HashMap;

use crate::change::Change;
use crate::test_id::TestId;

/// The builds of one project, oldest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct History {
    /// Every test that ever ran. A test's number is its position here.
    pub tests: Vec<String>,
    /// The builds.
    pub builds: Vec<Build>,
}

/// One run of a project's tests.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Build {
    /// What its source calls it.
    pub id: String,
    /// Each test that ran, once.
    pub runs: Vec<TestRun>,
    /// What changed before it, if that is known.
    pub change: Option<Change>,
}

/// The result of one test in one build.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TestRun {
    /// The test's number in the history.
    pub test: u32,
    /// Whether it failed.
    pub has_failed: bool,
    // An `Option` would make a long history half as large again, so a missing time is negative.
    seconds: f64,
}

impl TestRun {
    /// A result, with a duration if that was measured.
    pub fn new(test: u32, has_failed: bool, seconds: Option<f64>) -> Self {
        Self {
            test,
            has_failed,
            seconds: seconds.unwrap_or(-1.0),
        }
    }

    /// How long the test took, in the unit of its history.
    pub fn seconds(&self) -> Option<f64> {
        (self.seconds >= 0.0).then_some(self.seconds)
    }
}

impl History {
    /// Whether any test has a duration.
    pub fn has_durations(&self) -> bool {
        self.builds
            .iter()
            .flat_map(|build| &build.runs)
            .any(|run| run.seconds().is_some())
    }

    /// For each test, whether it failed when it last ran and seems to be gone. That is so once a
    /// test of its file has run three times without it, or any test ten times. Builds are not
    /// counted, since each may hold only one module of a project.
    pub fn vanished_failures(&self) -> Vec<bool> {
        const RUNS_OF_ITS_FILE: u32 = 3;
        const RUNS_OF_ANY_TEST: u32 = 10;
        let mut numbers: HashMap<&str, usize> = HashMap::default();
        let mut files = Vec::new();
        for test in &self.tests {
            let next = numbers.len();
            files.push(*numbers.entry(TestId(test).scope()).or_insert(next));
        }
        let mut has_vanished = vec![false; files.len()];
        // Each count is of the builds after the one in hand.
        let (mut runs, mut most_in_file, mut most) =
            (vec![0; files.len()], vec![0; numbers.len()], 0);
        for build in self.builds.iter().rev() {
            for test in build
                .runs
                .iter()
                .filter(|run| run.has_failed)
                .map(|run| run.test as usize)
            {
                let is_missed =
                    most_in_file[files[test]] >= RUNS_OF_ITS_FILE || most >= RUNS_OF_ANY_TEST;
                has_vanished[test] |= runs[test] == 0 && is_missed;
            }
            for test in build.runs.iter().map(|run| run.test as usize) {
                runs[test] += 1;
                most_in_file[files[test]] = most_in_file[files[test]].max(runs[test]);
                most = most.max(runs[test]);
            }
        }
        has_vanished
    }

    /// How many of the first builds it takes to have this many results. It is all of them if they have fewer.
    pub fn builds_for_results(&self, results: usize) -> usize {
        let mut seen = 0;
        for (count, build) in self.builds.iter().enumerate() {
            if seen >= results {
                return count;
            }
            seen += build.runs.len();
        }
        self.builds.len()
    }

    /// Whether any build says what changed.
    pub fn has_changes(&self) -> bool {
        self.builds.iter().any(|build| build.change.is_some())
    }
}

impl Build {
    /// What each test took. A missing duration is the median of the others.
    pub fn durations(&self) -> Vec<f64> {
        with_median(self.runs.iter().map(TestRun::seconds).collect())
    }
}

/// For each test of a history, its number of timed runs so far and their mean.
pub struct MeanDurations(Vec<(u32, f64)>);

impl MeanDurations {
    /// The state before the history's first build.
    pub fn new(history: &History) -> Self {
        Self(vec![(0, 0.0); history.tests.len()])
    }

    /// Takes in one build.
    pub fn add(&mut self, build: &Build) {
        for run in &build.runs {
            if let Some(seconds) = run.seconds() {
                let (runs, mean) = &mut self.0[run.test as usize];
                *runs += 1;
                *mean += (seconds - *mean) / f64::from(*runs);
            }
        }
    }

    /// The mean of each of these tests. One that was never timed gets the median of the others.
    pub fn expected(&self, tests: impl IntoIterator<Item = u32>) -> Vec<f64> {
        let timed = |test: u32| self.0.get(test as usize).filter(|(runs, _)| *runs > 0);
        with_median(tests.into_iter().map(|test| Some(timed(test)?.1)).collect())
    }
}

/// Where no value is known, all are 1.
fn with_median(values: Vec<Option<f64>>) -> Vec<f64> {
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

/// How a test ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It did not run.
    Skipped,
    /// It ran and passed.
    Passed,
    /// It failed or crashed. A test with several results has the greatest verdict.
    Failed,
}

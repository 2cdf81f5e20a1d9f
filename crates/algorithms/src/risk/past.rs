//! The chance that a test fails, learned from earlier builds.
//!
//! Tests fall into classes, by the time since their last failure and by their failure rate. A
//! test's chance is the share of its class that failed in recent builds.

use forerun_model::TestRun;

/// How much of what was learned is kept from one build to the next.
const MEMORY: f64 = 0.97;
/// How many runs a first guess at a chance is worth.
const WEIGHT_OF_GUESS: f64 = 50.0;
/// The weight of the newest run in a test's failure rate.
const RATE_STEP: f64 = 0.1;
/// The first guess for a new test. The tests that have never failed share the same chance.
const CHANCE_OF_FIRST_FAILURE: f64 = 0.1;

const EXPERIENCE_CLASSES: usize = 4;
const AGE_CLASSES: usize = 9;
const RATE_CLASSES: usize = 4;
const CLASSES: usize = 1 + EXPERIENCE_CLASSES + AGE_CLASSES * RATE_CLASSES;

/// What is remembered of one test.
#[derive(Clone, Copy, Default)]
pub struct TestPast {
    runs: u32,
    failures: u32,
    runs_since_failure: Option<u32>,
    failure_rate: f64,
}

impl TestPast {
    pub fn is_new(&self) -> bool {
        self.runs == 0
    }

    pub fn failed_last_time(&self) -> bool {
        self.runs_since_failure == Some(0)
    }

    fn class(&self) -> usize {
        match self.runs_since_failure {
            _ if self.is_new() => 0,
            None => 1 + (self.runs.ilog(4) as usize).min(EXPERIENCE_CLASSES - 1),
            Some(runs) => {
                let age = ((runs + 1).next_power_of_two().ilog2() as usize).min(AGE_CLASSES - 1);
                let rate =
                    ((self.failure_rate * RATE_CLASSES as f64) as usize).min(RATE_CLASSES - 1);
                1 + EXPERIENCE_CLASSES + age * RATE_CLASSES + rate
            }
        }
    }

    fn guess(&self, tests: usize) -> f64 {
        match self.runs_since_failure {
            _ if self.is_new() => CHANCE_OF_FIRST_FAILURE,
            None => CHANCE_OF_FIRST_FAILURE / tests as f64,
            Some(runs) => (1.0 / f64::from(runs + 1)).midpoint(self.failure_rate),
        }
    }

    fn update(&mut self, has_failed: bool) {
        self.runs += 1;
        self.failures += u32::from(has_failed);
        self.runs_since_failure = if has_failed {
            Some(0)
        } else {
            self.runs_since_failure.map(|runs| runs + 1)
        };
        let step = RATE_STEP.max(1.0 / f64::from(self.runs));
        self.failure_rate += step * (f64::from(has_failed) - self.failure_rate);
    }

    pub fn reason(&self) -> Option<String> {
        let when = match self.runs_since_failure {
            _ if self.is_new() => return Some("is new".into()),
            None => return None,
            Some(0) => "failed in its last run".to_owned(),
            Some(runs) => format!("failed {} runs ago", runs + 1),
        };
        Some(match self.failures {
            1 => when,
            failures => format!("{when}, and in {failures} of its {} runs", self.runs),
        })
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    runs: f64,
    failures: f64,
}

pub struct Past {
    /// By the tests' numbers in the history.
    records: Vec<TestPast>,
    classes: [Tally; CLASSES],
}

impl Default for Past {
    fn default() -> Self {
        Self {
            records: Vec::new(),
            classes: [Tally::default(); CLASSES],
        }
    }
}

impl Past {
    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    pub fn record(&self, id: u32) -> TestPast {
        self.records.get(id as usize).copied().unwrap_or_default()
    }

    /// The chance that a test with this record fails, in a build of so many `tests`.
    pub fn chance(&self, record: &TestPast, tests: usize) -> f64 {
        let Tally { runs, failures } = self.classes[record.class()];
        (failures + WEIGHT_OF_GUESS * record.guess(tests)) / (runs + WEIGHT_OF_GUESS)
    }

    pub fn learn(&mut self, results: &[TestRun]) {
        // In the first build every test is new, which says nothing about tests that are added later.
        let is_first = self.is_empty();
        for tally in &mut self.classes {
            tally.runs *= MEMORY;
            tally.failures *= MEMORY;
        }
        for run in results {
            let id = run.test as usize;
            self.records
                .resize(self.records.len().max(id + 1), TestPast::default());
            if !is_first {
                let tally = &mut self.classes[self.records[id].class()];
                tally.runs += 1.0;
                tally.failures += f64::from(run.has_failed);
            }
            self.records[id].update(run.has_failed);
        }
    }
}

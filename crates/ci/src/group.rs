//! The smallest sets of tests that forerun runs apart from the others.

use std::collections::BTreeMap;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use forerun_algorithms::{Registry, Standing};
use forerun_model::{Alone, TestId};
use forerun_ordering::{Choice, RISKIEST_FIRST, prioritize};
use forerun_project::{Cause, Knowledge, Measurement, Measurements};
use forerun_runners::Listed;
use indexmap::IndexMap;

use crate::job::Job;

/// The smallest set of tests that forerun runs apart from the others. It is a file until each of
/// the file's functions has been seen to pass alone.
#[derive(Debug, Default)]
pub struct Group {
    /// Its test, its file, or what ties its tests together.
    pub name: String,
    /// The group that it would be in if nothing had been measured.
    pub unit: String,
    /// What the runner is asked for: the ids of tests, or the paths of files.
    pub selectors: Vec<String>,
    /// The ids of its tests.
    pub tests: Vec<String>,
    /// The time that its tests are expected to take.
    pub seconds: f64,
    /// The seconds of each shared fixture that it needs.
    pub fixtures: BTreeMap<String, f64>,
    /// How it is known to fare alone, with its own code as it is today.
    pub alone: Alone,
    /// How it fared when it was measured, if all of it has been.
    pub alone_when_measured: Option<Alone>,
    /// Why that measurement no longer holds.
    pub cause: Option<Cause>,
    /// Whether each of its tests has passed before.
    pub has_passed: bool,
    /// Whether one of its tests failed when it last ran.
    pub has_failed: bool,
    /// Whether one of its tests has both failed and passed on the same code.
    pub is_flaky: bool,
}

/// The groups of a suite, the riskiest first.
#[derive(Default)]
pub struct Groups {
    pub all: Vec<Group>,
    /// Whether any test has a remembered time.
    pub are_timed: bool,
    /// All tests, the riskiest first.
    pub ranking: Vec<RankedTest>,
}

pub struct RankedTest {
    pub id: String,
    pub group: usize,
    pub seconds: f64,
    pub is_flaky: bool,
}

impl Groups {
    pub fn of(job: &Job, listed: &[Listed], measurements: &Measurements) -> Self {
        let (knowledge, registry) = (&job.knowledge, job.context.registry);
        // Such a runner's ids start with a path, by which it can be asked for them.
        let are_in_files = job.runner.test_file_pattern().is_some();
        let mut tests: IndexMap<&str, &Listed, RandomState> = IndexMap::default();
        tests.extend(listed.iter().map(|listed| (listed.test.as_str(), listed)));
        let (order, seconds) = rank(
            tests.keys().map(|&id| id.into()).collect(),
            knowledge,
            registry,
        );
        let measured = |name: &str| measurements.by_name.get(name);
        let file_of = |test| {
            if are_in_files {
                TestId(test).path()
            } else {
                test
            }
        };

        let mut is_split: HashMap<&str, bool> = HashMap::default();
        for (&id, listed) in &tests {
            let can_run_apart = |it: &Measurement| match job.context.options.compares() {
                true => it.alone.passes(),
                false => it.alone == Alone::Passes && !it.is_edited,
            };
            let is_divisible =
                |it: &Measurement| it.alone == Alone::Divisible && it.cause.is_none();
            *is_split
                .entry(file_of(id))
                .or_insert_with(|| measured(file_of(id)).is_some_and(is_divisible)) &=
                measured(id).is_some_and(can_run_apart) && listed.tie.is_none();
        }
        let memory = &knowledge.memory;
        let (verdicts, flaky) = (memory.verdicts(), memory.flaky_tests());
        // The start of a run is counted apart from its tests.
        let overhead = knowledge.memory.overhead_seconds();
        let mut groups: IndexMap<&str, Group, RandomState> = IndexMap::default();
        let mut selectors = HashSet::default();
        let mut ranking = Vec::new();
        for position in order {
            let id = tests[position].test.as_str();
            let unit = tests[position].tie.as_deref().unwrap_or(file_of(id));
            let (name, selector) = if is_split[file_of(id)] {
                (id, id)
            } else {
                (unit, file_of(id))
            };
            let entry = groups.entry(name);
            let test_seconds = match &seconds {
                Some(all) if !memory.skipped.contains(id) => all[position] - overhead,
                _ => 0.0,
            };
            let test = RankedTest {
                id: id.into(),
                group: entry.index(),
                seconds: test_seconds,
                is_flaky: flaky.contains(id),
            };
            let group = entry.or_insert_with(|| Group::new(name, unit));
            if selectors.insert((test.group, selector)) {
                group.add_selector(selector, measured(selector));
                let fixtures = memory.fixtures.get(file_of(id)).cloned();
                group.fixtures.extend(fixtures.unwrap_or_default());
            }
            group.tests.push(id.into());
            let own = [id, file_of(id)].map(measured);
            group.alone_when_measured = group.alone_when_measured.filter(|_| own[0].is_some());
            if group.cause.is_none() {
                group.cause = own.iter().flatten().find_map(|it| it.cause.clone());
            }
            let (has_passed, failed_last) = verdicts.get(id).copied().unwrap_or_default();
            group.has_passed &= has_passed;
            group.has_failed |= failed_last;
            group.is_flaky |= test.is_flaky;
            group.seconds += test.seconds;
            ranking.push(test);
        }
        Self {
            all: groups.into_values().collect(),
            are_timed: seconds.is_some(),
            ranking,
        }
    }

    /// What the runner is asked for, to run these groups.
    pub fn selectors(&self, groups: &[usize]) -> Vec<String> {
        groups
            .iter()
            .flat_map(|&group| self.all[group].selectors.clone())
            .collect()
    }

    pub fn test_count(&self, groups: &[usize]) -> usize {
        groups
            .iter()
            .map(|&group| self.all[group].tests.len())
            .sum()
    }
}

impl Group {
    fn new(name: &str, unit: &str) -> Self {
        Self {
            name: name.into(),
            unit: unit.into(),
            has_passed: true,
            ..Self::default()
        }
    }

    /// A group passes alone only if each of its files or tests does.
    fn add_selector(&mut self, selector: &str, measurement: Option<&Measurement>) {
        let measured = measurement.map(|it| it.alone);
        let alone = match measurement {
            Some(it) if !it.is_edited && it.alone != Alone::PassesInBothOrders => it.alone,
            _ => Alone::Unknown,
        };
        if self.selectors.is_empty() {
            (self.alone, self.alone_when_measured) = (alone, measured);
        } else {
            self.alone = joined(self.alone, alone);
            self.alone_when_measured = self
                .alone_when_measured
                .zip(measured)
                .map(|(one, other)| joined(one, other));
        }
        self.selectors.push(selector.into());
    }

    pub fn standing(&self) -> Standing {
        Standing {
            alone: self.alone_when_measured,
            is_reached: self.cause.is_some(),
            failed_last: self.has_failed,
        }
    }
}

fn joined(one: Alone, other: Alone) -> Alone {
    match (one, other) {
        _ if one.passes() && other.passes() => Alone::Passes,
        (Alone::NeedsOthers, _) | (_, Alone::NeedsOthers) => Alone::NeedsOthers,
        _ => Alone::Unknown,
    }
}

/// The positions of the tests, the riskiest first, and each test's expected seconds.
fn rank(
    tests: Vec<String>,
    knowledge: &Knowledge,
    registry: &Registry,
) -> (Vec<usize>, Option<Vec<f64>>) {
    let subject = knowledge.about(tests);
    let choice = Choice {
        kind: Some(RISKIEST_FIRST.into()),
        ..Choice::default()
    };
    // An algorithm that has replaced forerun's own may fail, and the tests must still run.
    let order = prioritize(&subject, &choice, registry).map(|ordered| ordered.order);
    (
        order.unwrap_or_else(|_| (0..subject.tests.len()).collect()),
        subject.costs,
    )
}

//! What the runs of a job add up to: for the verdict, for the report and for the memory.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use forerun_formats::TestResult;
use forerun_model::{Alone, Footprint, Verdict, path_of};
use forerun_project::Fixtures;
use forerun_runners::{CaseResult, Isolation, Ran};
use forerun_verdict::{Ruling, Run, Step};
use indexmap::IndexMap;

use crate::group::Groups;
use crate::report::{ReportedRun, RunKind};

/// A test's id, and the parameters of one case of it.
pub type Case = (String, String);

fn case(outcome: &CaseResult) -> Case {
    (outcome.test.clone(), outcome.case.clone())
}

/// A run as the verdict sees it. `is_measured` says that each group ran alone and all of them ran.
pub fn for_verdict(step: Step, ran: &Ran, groups: &Groups, is_measured: bool) -> Run<Case> {
    let mut by_selector = HashMap::new();
    for (position, group) in groups.all.iter().enumerate() {
        by_selector.extend(
            group
                .selectors
                .iter()
                .map(|selector| (selector.as_str(), position)),
        );
        // A file that fails to load is the failure of its riskiest group.
        by_selector.entry(group.unit.as_str()).or_insert(position);
    }
    let asked: Option<HashSet<usize>> = match &step {
        Step::Early(groups) | Step::Repeat(groups) => Some(groups.iter().copied().collect()),
        Step::Alone(group) => Some([*group].into()),
        Step::Full => None,
    };
    let group_of = |test: &str| {
        let found = [test, path_of(test)]
            .into_iter()
            .find_map(|name| by_selector.get(name).copied());
        let in_same_file = || {
            asked
                .iter()
                .flatten()
                .copied()
                .filter(|&it| groups.all[it].unit == path_of(test))
                .min()
        };
        found
            .filter(|group| asked.as_ref().is_none_or(|asked| asked.contains(group)))
            .or_else(in_same_file)
    };
    let with = |verdict| {
        ran.outcomes
            .iter()
            .filter(move |outcome| outcome.verdict == verdict)
    };
    let failed: BTreeMap<Case, _> = with(Verdict::Failed)
        .map(|it| (case(it), group_of(&it.test)))
        .collect();
    Run {
        code: ran.ending.code,
        is_interrupted: ran.ending.is_interrupted,
        stops_at_first_failure: ran.traits.stops_at_first_failure && !is_measured,
        is_isolated: ran.traits.isolation == Isolation::Parallel
            || is_measured
            || ran.traits.ended_alone
            || matches!(step, Step::Alone(_)),
        wrote_reports: !ran.traits.lacks_reports,
        passed: with(Verdict::Passed)
            .map(case)
            .filter(|it| !failed.contains_key(it))
            .collect(),
        failed,
        step,
    }
}

/// One result for each test, with the worst verdict and the whole time of its cases. A test that a
/// signal cut short has not failed.
pub fn by_test(ran: &Ran) -> IndexMap<&str, TestResult> {
    let mut results: IndexMap<&str, TestResult> = IndexMap::new();
    for outcome in ran.outcomes.iter().filter(|outcome| !outcome.is_collection) {
        let result = results.entry(&outcome.test).or_insert_with(|| TestResult {
            name: outcome.test.clone(),
            verdict: Verdict::Skipped,
            seconds: None,
        });
        result.verdict = result.verdict.max(outcome.verdict);
        if let Some(seconds) = outcome.seconds {
            *result.seconds.get_or_insert(0.0) += seconds;
        }
    }
    results.retain(|_, result| !ran.ending.is_interrupted || result.verdict != Verdict::Failed);
    results
}

pub fn for_report(kind: RunKind, ran: &Ran, seconds: f64) -> ReportedRun {
    let mut run = ReportedRun::without_tests(kind, seconds, ran.ending.code);
    let results = by_test(ran).into_values();
    run.tests = results
        .filter(|it| it.verdict != Verdict::Skipped)
        .map(|it| it.name)
        .collect();
    let failures = ran
        .outcomes
        .iter()
        .filter(|outcome| outcome.verdict == Verdict::Failed);
    run.failed = BTreeSet::from_iter(failures.map(|it| it.test.clone()))
        .into_iter()
        .collect();
    run
}

pub fn fixtures(ran: &Ran) -> Fixtures {
    let mut fixtures = Fixtures::new();
    for outcome in ran
        .outcomes
        .iter()
        .filter(|outcome| outcome.test.contains(".py::"))
    {
        let of_file = fixtures.entry(path_of(&outcome.test).into()).or_default();
        of_file.extend(outcome.fixtures.iter().cloned());
    }
    fixtures
}

/// The tests of a job that failed before the full run, by what became of them.
#[derive(Default)]
pub struct EarlyFailures {
    /// They passed in the full run, and that counted.
    pub set_aside: BTreeSet<String>,
    /// They failed by chance.
    pub not_repeated: BTreeSet<String>,
    /// Their failure made the job red.
    pub counted: BTreeSet<String>,
}

impl EarlyFailures {
    /// Takes in a ruling, and returns it with the tests' ids in place of their cases.
    pub fn add(&mut self, ruling: Ruling<Case>) -> Ruling<String> {
        let ids = |cases: Vec<Case>| {
            Vec::from_iter(BTreeSet::from_iter(cases.into_iter().map(|it| it.0)))
        };
        let ruling = match ruling {
            Ruling::FailedEarly(cases) => Ruling::FailedEarly(ids(cases)),
            Ruling::FailedAlone(cases) => Ruling::FailedAlone(ids(cases)),
            Ruling::SetAside(cases) => Ruling::SetAside(ids(cases)),
            Ruling::NotRepeated(cases) => Ruling::NotRepeated(ids(cases)),
            Ruling::NotRun(cases) => Ruling::NotRun(ids(cases)),
        };
        match &ruling {
            Ruling::FailedEarly(_) => {}
            Ruling::SetAside(tests) => self.set_aside.extend(tests.clone()),
            Ruling::NotRepeated(tests) => {
                self.not_repeated.extend(tests.clone());
                self.counted.extend(tests.clone());
            }
            Ruling::FailedAlone(tests) | Ruling::NotRun(tests) => {
                self.counted.extend(tests.clone())
            }
        }
        ruling
    }
}

/// What failed alone and passed in the `full` run needs other tests. What failed in both is broken.
pub fn settle_failures(footprints: &mut [Footprint], full: &Ran) {
    let mut verdicts: HashMap<&str, Verdict> = HashMap::new();
    for outcome in &full.outcomes {
        for name in [outcome.test.as_str(), path_of(&outcome.test)] {
            let verdict = verdicts.entry(name).or_insert(outcome.verdict);
            *verdict = outcome.verdict.max(*verdict);
        }
    }
    for footprint in footprints.iter_mut().filter(|it| it.alone == Alone::Fails) {
        if full.ending.code == 0 && verdicts.get(footprint.name.as_str()) == Some(&Verdict::Passed)
        {
            footprint.alone = Alone::NeedsOthers;
        }
    }
}

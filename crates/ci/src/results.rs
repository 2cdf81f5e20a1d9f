//! What the runs of a job add up to: for the verdict, for the report and for the memory.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use forerun_formats::{TestResult, one_per_test};
use forerun_model::{Alone, Footprint, Input, TestId, Untraced, Verdict};
use forerun_project::Fixtures;
use forerun_runners::{CaseResult, Isolation, Ran};
use forerun_verdict::{FinishedRun, Step};

use crate::group::Groups;
use crate::report::{ReportedRun, RunKind};

/// One start of the runner.
pub struct Start {
    pub kind: RunKind,
    pub seconds: f64,
    pub ran: Ran,
}

/// A test's id, and the parameters of one case of it.
pub type CaseId = (String, String);

fn case(outcome: &CaseResult) -> CaseId {
    (outcome.test.clone(), outcome.case.clone())
}

/// A run as the verdict sees it. `is_measured` says that each group ran alone and all of them ran.
pub fn for_verdict(
    step: Step,
    ran: &Ran,
    groups: &Groups,
    is_measured: bool,
) -> FinishedRun<CaseId> {
    let asked = match &step {
        Step::Early(groups) | Step::Repeat(groups) => &groups[..],
        Step::Alone(group) => std::slice::from_ref(group),
        Step::Full => &[],
    };
    let mut by_name: HashMap<&str, usize> = HashMap::new();
    for &number in BTreeSet::from_iter(asked) {
        let group = &groups.all[number];
        for selector in &group.selectors {
            by_name.insert(selector, number);
        }
        // A file that fails to load is the failure of its riskiest group.
        by_name.entry(&group.unit).or_insert(number);
    }
    let mut failed = BTreeMap::new();
    for failure in ran.with_verdict(Verdict::Failed) {
        let test = failure.test.as_str();
        let group = by_name.get(test).or(by_name.get(TestId(test).path()));
        failed.insert(case(failure), group.copied());
    }
    let mut passed = BTreeSet::from_iter(ran.with_verdict(Verdict::Passed).map(case));
    passed.retain(|case| !failed.contains_key(case));
    // A run in a fixed order that stops in its first test has had no other.
    let has_one_test = ran
        .outcomes
        .windows(2)
        .all(|pair| pair[0].test == pair[1].test);
    FinishedRun {
        code: ran.ending.code,
        is_interrupted: ran.ending.is_interrupted,
        stops_at_first_failure: ran.traits.stops_at_first_failure && !is_measured,
        is_isolated: ran.traits.isolation == Isolation::Parallel
            || (ran.traits.isolation == Isolation::Serial && has_one_test)
            || is_measured
            || ran.traits.ended_alone
            || matches!(step, Step::Alone(_)),
        wrote_reports: !ran.traits.lacks_reports,
        passed,
        failed,
        step,
    }
}

/// One result for each test, with the worst verdict and the whole time of its cases. A test that a
/// signal cut short has not failed.
pub fn by_test(ran: &Ran) -> Vec<TestResult> {
    let cases = ran.outcomes.iter().filter(|case| !case.is_collection);
    let mut results = one_per_test(Vec::from_iter(cases.map(|case| TestResult {
        name: case.test.clone(),
        verdict: case.verdict,
        seconds: case.seconds,
    })));
    results.retain(|result| !ran.ending.is_interrupted || result.verdict != Verdict::Failed);
    results
}

pub fn for_report(kind: RunKind, ran: &Ran, seconds: f64) -> ReportedRun {
    let mut run = ReportedRun::without_tests(kind, seconds, ran.ending.code);
    for result in by_test(ran) {
        if result.verdict != Verdict::Skipped {
            run.tests.push(result.name);
        }
    }
    let failed = BTreeSet::from_iter(ran.with_verdict(Verdict::Failed).map(|it| &it.test));
    run.failed.extend(failed.into_iter().cloned());
    run
}

pub fn fixtures(ran: &Ran) -> Fixtures {
    let mut fixtures = Fixtures::new();
    for outcome in ran
        .outcomes
        .iter()
        .filter(|outcome| outcome.test.contains(".py::"))
    {
        let of_file = fixtures
            .entry(TestId(&outcome.test).path().into())
            .or_default();
        of_file.extend(outcome.fixtures.iter().cloned());
    }
    fixtures
}

/// What failed alone is broken only if it failed in the `full` run too. Otherwise it needs other tests.
pub fn settle_failures(footprints: &mut [Footprint], full: &Ran) {
    let failed = full
        .with_verdict(Verdict::Failed)
        .map(|case| case.test.as_str());
    let failed = HashSet::<&str>::from_iter(failed.flat_map(|test| [test, TestId(test).path()]));
    let mut later = HashSet::new();
    let last = footprints
        .iter_mut()
        .rev()
        .filter(|it| later.insert(it.name.clone()));
    for footprint in last.filter(|it| it.alone == Alone::Fails) {
        if !failed.contains(footprint.name.as_str()) {
            footprint.alone = Alone::NeedsOthers;
            // It has not shown all that it uses.
            footprint.inputs.push(Input::Untraced(Untraced::Everything));
        }
    }
}

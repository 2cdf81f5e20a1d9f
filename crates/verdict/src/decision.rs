//! From the runs so far to the next step.

use std::collections::{BTreeMap, BTreeSet};

use crate::run::{EarlyPlan, FinishedRun, GroupNumber, Step};

/// A suite whose failures keep changing is not repeated for ever.
const MOST_REPEATS: usize = 4;

/// What to do now, and what the last run has shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision<T> {
    /// What to do now.
    pub next: Next,
    /// What to tell the user first.
    pub rulings: Rulings<T>,
}

/// What to do now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Next {
    /// Start the runner.
    Run(Step),
    /// End the job with this exit code.
    End(i32),
}

/// The tests that each ruling is about.
pub type Rulings<T> = BTreeMap<Ruling, BTreeSet<T>>;

/// What the verdict makes of tests that failed before the full run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ruling {
    /// They failed in the early run, and the full run will decide.
    FailedEarly,
    /// They failed alone in the last run, and are known to pass alone. The job ends.
    FailedAlone,
    /// They failed early each time and passed in the full run, so they depend on other tests.
    SetAside,
    /// They failed early, and not again. The job is red although the full run was green.
    NotRepeated,
    /// They failed early, and the green full run did not run them. The job is red.
    NotRun,
}

/// What follows `runs`, which are the steps that this function has asked for so far.
pub fn decide<T: Ord + Clone>(plan: &EarlyPlan, runs: &[FinishedRun<T>]) -> Decision<T> {
    let mut rulings = Rulings::new();
    let next = match runs.split_last() {
        None if plan.early.is_empty() => Next::Run(Step::Full),
        None => Next::Run(Step::Early(plan.early.clone())),
        Some((last, _)) if last.is_interrupted => Next::End(last.code.max(1)),
        Some((full, early)) if full.step == Step::Full => {
            Next::End(exit_code(early, full, &mut rulings))
        }
        Some(_) => before_full_run(plan, runs, &mut rulings),
    };
    Decision { next, rulings }
}

fn before_full_run<T: Ord + Clone>(
    plan: &EarlyPlan,
    runs: &[FinishedRun<T>],
    rulings: &mut Rulings<T>,
) -> Next {
    let (first, last) = (&runs[0], &runs[runs.len() - 1]);
    let is_repeat = |run: &&FinishedRun<T>| matches!(run.step, Step::Repeat(_));
    let repeats = runs.iter().filter(is_repeat).count();
    if let Some(group) = deciding_group(plan, last).filter(|_| repeats == 0) {
        if last.is_isolated && last.wrote_reports {
            rulings.insert(Ruling::FailedAlone, last.failed.keys().cloned().collect());
            return Next::End(last.code);
        }
        if runs.len() == 1 {
            return Next::Run(Step::Alone(group));
        }
    }

    if repeats == 0 && !first.failed.is_empty() {
        rulings.insert(Ruling::FailedEarly, first.failed.keys().cloned().collect());
    }
    let mut unsettled = failures(runs);
    unsettled.retain(|&test| repetition(test, runs) == Repetition::Unknown);
    if unsettled.is_empty() || repeats == MOST_REPEATS {
        return Next::Run(Step::Full);
    }
    Next::Run(Step::Repeat(groups_to_repeat(plan, runs, &unsettled)))
}

/// A group that failed in this run, and would end the job by failing alone.
fn deciding_group<T>(plan: &EarlyPlan, run: &FinishedRun<T>) -> Option<GroupNumber> {
    let mut failed_groups = run.failed.values().flatten().copied();
    let may_end = run.stops_at_first_failure && run.code != 0;
    failed_groups.find(|group| may_end && plan.passing_alone.contains(group))
}

/// A failure may need the groups before it, unless the groups are isolated.
fn groups_to_repeat<T: Ord>(
    plan: &EarlyPlan,
    runs: &[FinishedRun<T>],
    tests: &BTreeSet<&T>,
) -> Vec<GroupNumber> {
    let failed = runs.iter().flat_map(|run| &run.failed);
    let their_groups: Option<BTreeSet<GroupNumber>> = failed
        .filter(|(test, _)| tests.contains(test))
        .map(|(_, group)| *group)
        .collect();
    match their_groups {
        Some(groups) if runs[0].is_isolated => groups.into_iter().collect(),
        _ => plan.early.clone(),
    }
}

fn exit_code<T: Ord + Clone>(
    early: &[FinishedRun<T>],
    full: &FinishedRun<T>,
    rulings: &mut Rulings<T>,
) -> i32 {
    if full.code != 0 {
        return full.code;
    }
    let mut code = 0;
    for test in failures(early) {
        // A command that ends green in spite of this failure would also do so without forerun.
        if full.failed.contains_key(test) {
            continue;
        }
        let ruling = match repetition(test, early) {
            Repetition::Repeated if full.passed.contains(test) => Ruling::SetAside,
            Repetition::Repeated => Ruling::NotRun,
            Repetition::Passed | Repetition::Unknown => Ruling::NotRepeated,
        };
        rulings.entry(ruling).or_default().insert(test.clone());
        if ruling != Ruling::SetAside {
            let failed_run = early.iter().find(|run| run.failed.contains_key(test));
            code = failed_run.map_or(1, |run| run.code.max(1));
        }
    }
    code
}

fn failures<T: Ord>(runs: &[FinishedRun<T>]) -> BTreeSet<&T> {
    runs.iter().flat_map(|run| run.failed.keys()).collect()
}

/// What became of a test that failed before the full run.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Repetition {
    /// It failed every time that it ran in the same way, and at least twice.
    Repeated,
    /// It also passed when it ran in the same way.
    Passed,
    /// It has not run again.
    Unknown,
}

fn repetition<T: Ord>(test: &T, runs: &[FinishedRun<T>]) -> Repetition {
    let mut failures = 0;
    for run in runs {
        // A test that another one disturbs passes alone, and that is not chance.
        let is_comparable = !matches!(run.step, Step::Alone(_)) || runs[0].is_isolated;
        if is_comparable && run.passed.contains(test) {
            return Repetition::Passed;
        }
        failures += usize::from(run.failed.contains_key(test));
    }
    if failures > 1 {
        Repetition::Repeated
    } else {
        Repetition::Unknown
    }
}

//! What the verdict is told: the plan of a job, and each run of it.

use std::collections::{BTreeMap, BTreeSet};

/// The number of a set of tests that can run apart from the others.
pub type GroupNumber = usize;

/// What is settled before any test runs.
#[derive(Clone, Debug, Default)]
pub struct EarlyPlan {
    /// The groups of the early run. Without any, the job is the full run.
    pub early: Vec<GroupNumber>,
    /// The groups that are known to pass alone.
    pub passing_alone: BTreeSet<GroupNumber>,
}

/// One start of the test runner.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// These groups, before the others.
    Early(Vec<GroupNumber>),
    /// The early run again, or the part of it that matters, to see whether its failures repeat.
    Repeat(Vec<GroupNumber>),
    /// One group alone. It writes the user's reports, since it may be the last run.
    Alone(GroupNumber),
    /// The user's command.
    Full,
}

/// How a step went. `T` names a test.
#[derive(Clone, Debug)]
pub struct FinishedRun<T> {
    /// What was run.
    pub step: Step,
    /// The runner's exit code.
    pub code: i32,
    /// Whether a signal cut it short.
    pub is_interrupted: bool,
    /// Whether the command asks to stop at the first failure.
    pub stops_at_first_failure: bool,
    /// Whether each of its groups ran whole, and as it would alone.
    pub is_isolated: bool,
    /// Whether it wrote every report that the command asks for.
    pub wrote_reports: bool,
    /// The tests that failed, each with its group if it has one.
    pub failed: BTreeMap<T, Option<GroupNumber>>,
    /// The tests that ran and passed.
    pub passed: BTreeSet<T>,
}

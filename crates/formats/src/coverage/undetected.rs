//! The mutants that no named test detects. They count in no score, so the user is told of them.

use std::collections::BTreeMap;

use forerun_wording::{counted, some_of};

/// Why a mutant has no failing test.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Survival,
    Timeout,
    NoNamedTest,
    NoStart,
    NotRun,
}

#[derive(Default)]
pub struct Undetected(BTreeMap<Cause, Vec<String>>);

impl Undetected {
    pub fn add(&mut self, cause: Cause, mutant: &str) {
        self.0.entry(cause).or_default().push(mutant.into());
    }

    /// A phrase for each cause.
    pub fn describe(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(cause, mutants)| {
            let cause = match cause {
                Cause::Survival => "that survived",
                Cause::Timeout => "that timed out",
                Cause::NoNamedTest => "killed by no named test",
                Cause::NoStart => "with which tests could not start",
                Cause::NotRun => "that did not run",
            };
            format!(
                "{} {cause} ({})",
                counted(mutants.len(), "mutant"),
                some_of(mutants)
            )
        })
    }
}

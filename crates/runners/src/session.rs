//! The runs of one `forerun test`: the ordered one, and those that settle its verdict.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;

use forerun_formats::{TestResult, counted};
use forerun_model::Verdict;
use forerun_ordering::duration;

use crate::error::{Error, Obstacle, StateError};
use crate::invocation::Invocation;
use crate::options::TestOptions;
use crate::planner::{ByRisk, InOwnOrder, Planner};
use crate::process::{self, Ending};
use crate::project::Project;
use crate::recheck::{self, Suspect};
use crate::remembering::{Lessons, Remembering};
use crate::runners::{Job, Outcome, Runner};
use crate::state::Keep;

pub fn run_as_it_is(command: &[OsString]) -> Result<Ending, Error> {
    let ending = process::run(&mut Invocation::new(command, 1).command(), false, || {});
    ending.map_err(|error| Error::Start(command[0].to_string_lossy().into(), error))
}

pub struct Session<'a> {
    pub project: &'a Project,
    pub runner: &'static dyn Runner,
    pub invocation: Invocation,
    pub scratch: PathBuf,
    pub options: &'a TestOptions,
    pub tell: &'a dyn Fn(&str),
}

/// Why the user's command is run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// To run the tests in forerun's order.
    Ordered,
    /// To see cheaply whether that order made a test fail.
    Check,
    /// To let the runner's own order decide.
    Decision,
}

impl Session<'_> {
    pub fn run(&self, purpose: Purpose, planner: &mut dyn Planner) -> Result<Outcome, Obstacle> {
        let is_quiet = purpose == Purpose::Check || self.options.is_dry_run;
        let job = Job {
            invocation: &self.invocation,
            root: &self.project.root,
            scratch: self.scratch.join((purpose as u8).to_string()),
            is_repeat: purpose != Purpose::Ordered,
            is_quiet,
            collects: self.options.collects && !is_quiet,
            is_instrumented: self.options.collects,
        };
        std::fs::create_dir(&job.scratch)?;
        self.runner.run(&job, planner)
    }

    /// Settles the verdict, and remembers the run that gave it.
    pub fn conclude(
        &self,
        planner: &mut ByRisk,
        mut outcome: Outcome,
        command: &[OsString],
    ) -> Result<i32, Error> {
        let mut lessons = Lessons::default();
        let is_red = outcome.ending.code != 0 && !outcome.ending.is_interrupted;
        self.tell_first_failure(planner, &outcome.results);
        match recheck::suspect(planner, &outcome.results).filter(|_| is_red) {
            None => lessons.are_failures_confirmed = is_red,
            Some(suspect) => match self.check(planner, &suspect) {
                Check::Interrupted(ending) => return Ok(ending.code),
                Check::Stands => lessons.are_failures_confirmed = suspect.is_conclusive,
                Check::AnotherFails => {}
                Check::Doubtful { passes } => {
                    let Ok(decided) = self.run_in_own_order(planner, &suspect) else {
                        return Ok(run_as_it_is(command)?.code);
                    };
                    outcome = decided;
                    lessons = self.learn(planner, suspect, passes, &outcome.results);
                }
            },
        }
        let code = outcome.ending.code;
        let remembering = Remembering {
            project: self.project,
            options: self.options,
            runner: self.runner,
            tell: self.tell,
        };
        if let Err(error) = remembering.remember(planner, outcome, lessons)
            && !matches!(error, StateError::Newer(..))
        {
            (self.tell)(&format!("this run is not remembered: {error}"));
        }
        Ok(code)
    }

    fn check(&self, planner: &mut ByRisk, suspect: &Suspect) -> Check {
        let (test, name) = (&suspect.test, self.runner.name());
        (self.tell)(&format!(
            "{test} was moved, so {} in {name}'s own order will show if that is the cause",
            counted(suspect.check.len(), "test")
        ));
        let checked = self.run(
            Purpose::Check,
            &mut InOwnOrder {
                own: &planner.own,
                wanted: Some(suspect.check.iter().collect()),
            },
        );
        match checked {
            Ok(Outcome { ending, .. }) if ending.is_interrupted => Check::Interrupted(ending),
            Ok(checked) if recheck::failed(&checked.results).contains(test) => {
                // Or it would be first, and fail for want of a distant test, in every run from now on.
                let evidence = planner.evidence();
                if evidence.last_failures().contains(test)
                    && !suspect.is_conclusive
                    && !evidence.memory.confirmed.contains(test)
                {
                    (self.tell)(&format!(
                        "it failed in the last run too, so once {name}'s own order decides"
                    ));
                    return Check::Doubtful { passes: false };
                }
                (self.tell)("it fails there too, so the failure stands");
                Check::Stands
            }
            // The check was the very start of the runner's own order, so that order fails.
            Ok(checked)
                if suspect.is_conclusive && !recheck::failed(&checked.results).is_empty() =>
            {
                (self.tell)("an earlier test fails there, so the failure stands");
                Check::AnotherFails
            }
            _ => {
                (self.tell)(&format!(
                    "the failure does not show there, so {name}'s own order decides"
                ));
                Check::Doubtful { passes: true }
            }
        }
    }

    fn run_in_own_order(&self, planner: &ByRisk, suspect: &Suspect) -> Result<Outcome, Obstacle> {
        let is_partial = self.options.split.is_some() || self.options.budget.is_some();
        let wanted = is_partial.then(|| planner.chosen.iter().chain(&suspect.check).collect());
        self.run(
            Purpose::Decision,
            &mut InOwnOrder {
                own: &planner.own,
                wanted,
            },
        )
    }

    /// `passes` says whether the suspect passed its cheap check.
    fn learn(
        &self,
        planner: &mut ByRisk,
        Suspect { test, file, .. }: Suspect,
        passes: bool,
        results: &[TestResult],
    ) -> Lessons {
        let mut lessons = Lessons {
            are_failures_confirmed: true,
            kept: None,
        };
        if results
            .iter()
            .any(|result| result.name == test && result.verdict == Verdict::Passed)
        {
            let is_alone = planner
                .own
                .files
                .iter()
                .filter(|other| **other == file)
                .count()
                == 1;
            let is_first_time = !planner.evidence().memory.kept.contains_key(&file);
            let (keep, how) = if passes && is_first_time && !is_alone {
                (Keep::Together, "together")
            } else {
                (Keep::InPlace, "together and in its place")
            };
            (self.tell)(&format!(
                "{test} depends on the order of the tests, or is flaky: from now on {file} stays {how}"
            ));
            lessons.kept = Some((file, keep));
        }
        lessons
    }

    fn tell_first_failure(&self, planner: &ByRisk, results: &[TestResult]) {
        let failed = recheck::failed(results);
        let times = recheck::times(planner, results);
        let chosen: HashSet<&String> = planner.chosen.iter().collect();
        let wait = |order: Vec<&String>| {
            let tests = &order[..=order.iter().position(|test| failed.contains(test))?];
            let seconds: Option<f64> = tests.iter().map(|&test| times.get(test)).sum();
            Some(
                counted(tests.len(), "test")
                    + &seconds
                        .map(|seconds| format!(" and {}", duration(seconds)))
                        .unwrap_or_default(),
            )
        };
        let own = planner
            .own
            .tests
            .iter()
            .filter(|test| chosen.contains(test));
        if let Some((now, own)) = wait(planner.chosen.iter().collect()).zip(wait(own.collect())) {
            (self.tell)(&format!(
                "the first failure came after {now}, against {own} in {}'s own order",
                self.runner.name()
            ));
        }
    }
}

/// What the cheap check of a suspect showed.
enum Check {
    Interrupted(Ending),
    Stands,
    AnotherFails,
    /// The order may be the cause.
    Doubtful {
        passes: bool,
    },
}

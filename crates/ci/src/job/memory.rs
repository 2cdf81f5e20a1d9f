//! What is remembered of a job.

use forerun_formats::TestResult;
use forerun_model::Verdict;
use forerun_project::{CommandRun, StateError};
use forerun_runners::Ran;

use super::{Job, Start};
use crate::message::Message;
use crate::report::RunKind;
use crate::results::{self, EarlyFailures};

impl Job<'_> {
    pub(super) fn remember(
        &self,
        mut starts: Vec<Start>,
        failures: &EarlyFailures,
    ) -> Result<(), StateError> {
        let full = starts.pop_if(|start| start.kind == RunKind::Full);
        let Some(last) = full.as_ref().or(starts.last()) else {
            return Ok(());
        };
        let mut results = results::by_test(&last.ran);
        // A short run has cold caches, and so its times would mislead.
        for result in results.values_mut().filter(|_| full.is_none()) {
            result.seconds = None;
        }
        for test in starts
            .iter()
            .flat_map(|start| results::by_test(&start.ran).into_keys())
        {
            if failures.counted.contains(test) {
                let seconds = results.get(test).and_then(|result| result.seconds);
                let (name, verdict) = (test.to_owned(), Verdict::Failed);
                results.insert(
                    test,
                    TestResult {
                        name,
                        verdict,
                        seconds,
                    },
                );
            }
        }
        let results = Vec::from_iter(results.into_values());
        if results.is_empty() {
            return Ok(());
        }
        let is_green = self.report.exit_code == 0 && self.context.options.budget.is_none();
        let command = self.command_run(full.as_ref(), failures);
        let project = self.context.project;
        project.remember_run(&self.evidence, &results, Some(command), is_green)?;
        match (starts.into_iter().next(), full) {
            (Some(first), Some(full)) if first.kind == RunKind::Measure => {
                self.remember_measurement(first.ran, &full.ran)
            }
            _ => Ok(()),
        }
    }

    fn command_run(&self, full: Option<&Start>, failures: &EarlyFailures) -> CommandRun {
        let full = full.filter(|full| !full.ran.ending.is_interrupted);
        let has_run_all = |ran: &Ran| {
            let failures = Vec::from_iter(
                ran.outcomes
                    .iter()
                    .filter(|it| it.verdict == Verdict::Failed),
            );
            let has_stopped =
                ran.traits.stops_at_first_failure || failures.iter().any(|it| it.is_collection);
            ran.ending.code == 0 || (!failures.is_empty() && !has_stopped)
        };
        let mut flaky_tests = Vec::from_iter(failures.not_repeated.iter().cloned());
        if !self.context.options.collects {
            flaky_tests.extend(failures.set_aside.iter().cloned());
        }
        CommandRun {
            key: self.key.clone(),
            part: self
                .context
                .options
                .split
                .map(|split| (split.part, split.of)),
            is_whole: self.chosen.is_none() && full.is_some_and(|full| has_run_all(&full.ran)),
            seconds: full.map(|full| full.seconds),
            is_sharded: full.map_or(self.is_sharded, |full| full.ran.traits.is_sharded),
            fixtures: full
                .map(|full| results::fixtures(&full.ran))
                .unwrap_or_default(),
            flaky_tests,
        }
    }

    fn remember_measurement(&self, mut measured: Ran, full: &Ran) -> Result<(), StateError> {
        if let Some(shortfall) = &measured.shortfall {
            self.tell(Message::Shortfall(shortfall));
        }
        results::settle_failures(&mut measured.footprints, full);
        if self
            .context
            .project
            .remember_footprints(measured.footprints)?
            == 0
        {
            self.tell(Message::NoCodeMeasured(self.runner.coverage_needs()));
        }
        Ok(())
    }
}

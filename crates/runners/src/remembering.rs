//! What is kept of a run of `forerun test`.

use std::collections::HashMap;

use forerun_formats::counted;
use forerun_model::Verdict;

use crate::error::StateError;
use crate::options::TestOptions;
use crate::planner::ByRisk;
use crate::project::Project;
use crate::recheck;
use crate::runners::{Outcome, Runner};
use crate::state::{Keep, Measured, Memory, RunFacts, now};

/// What a run has taught besides its results.
#[derive(Default)]
pub struct Lessons {
    /// Whether its failures happen in the runner's own order too.
    pub are_failures_confirmed: bool,
    pub kept: Option<(String, Keep)>,
}

pub struct Remembering<'a> {
    pub project: &'a Project,
    pub options: &'a TestOptions,
    pub runner: &'a dyn Runner,
    pub tell: &'a dyn Fn(&str),
}

impl Remembering<'_> {
    pub fn remember(
        &self,
        planner: &mut ByRisk,
        Outcome {
            ending,
            mut results,
            coverage,
        }: Outcome,
        lessons: Lessons,
    ) -> Result<(), StateError> {
        // A test that a signal cut short has not failed.
        results.retain(|result| !ending.is_interrupted || result.verdict != Verdict::Failed);
        let ranks: HashMap<&String, usize> = planner.own.tests.iter().zip(0..).collect();
        results.sort_by_cached_key(|result| ranks.get(&result.name).copied());
        let is_whole_and_green =
            ending.code == 0 && !ending.is_interrupted && self.options.budget.is_none();
        let evidence = planner.evidence();
        if self.options.collects {
            // Measuring slows tests down, so such a time counts only where there is no other.
            let timed: std::collections::HashSet<&String> = evidence.history.tests.iter().collect();
            for result in results
                .iter_mut()
                .filter(|result| timed.contains(&result.name))
            {
                result.seconds = None;
            }
        }
        let facts = RunFacts {
            time: now(),
            commit: self.project.head(),
            part: self.options.split.map(|split| (split.part, split.of)),
            changed_files: evidence
                .change
                .files
                .iter()
                .map(|file| file.path.clone())
                .collect(),
        };
        self.project.state.update(|memory: &mut Memory| {
            if is_whole_and_green {
                memory.green_commit = facts.commit.clone();
                memory.green_files = if self.options.collects {
                    Vec::new()
                } else {
                    evidence.edited.clone()
                };
            }
            memory.add(facts, &results);
            memory.kept.extend(lessons.kept);
            memory.confirmed.extend(
                recheck::failed(&results)
                    .into_iter()
                    .filter(|_| lessons.are_failures_confirmed)
                    .cloned(),
            );
        })?;
        if !self.options.collects || results.is_empty() {
            return Ok(());
        }
        match coverage.map(|coverage| Measured::of(coverage, &self.project.root, now())) {
            Ok(measured) if measured.is_empty() => (self.tell)(&format!(
                "no coverage was collected: {}",
                self.runner.coverage_needs()
            )),
            Ok(measured) => {
                (self.tell)(&format!(
                    "collected the coverage of {} in {}",
                    counted(measured.tests().count(), "test"),
                    counted(measured.files.len(), "file")
                ));
                self.project.remember_coverage(measured)?;
            }
            Err(obstacle) => (self.tell)(&format!(
                "no coverage was collected ({obstacle}): {}",
                self.runner.coverage_needs()
            )),
        }
        Ok(())
    }
}

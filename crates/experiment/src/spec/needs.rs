//! Refuses a metric or an algorithm on suites that lack the evidence it needs, and changes that
//! match no coverage.

use forerun_algorithms::{Need, all_needs};
use forerun_model::{Change, Criterion, Goal, Task};
use forerun_store::design::{Cell, Design};

use super::document::{Node, Result};
use crate::configuration::Configurations;
use crate::loaded_subject::LoadedSubject;
use crate::sampling::{Method, Sampling};

/// One cell, with its subject's data unless it is generated.
pub struct Available<'a> {
    pub cell: &'a Cell,
    pub sampling: &'a Sampling,
    pub subject: Option<&'a LoadedSubject>,
    pub unit_costs: bool,
}

impl Available<'_> {
    /// What the user can do to supply the evidence. `None` if it is there.
    fn cure(&self, need: Need) -> Option<&'static str> {
        let Some(subject) = self.subject else {
            return (!matches!(need, Need::Coverage | Need::Elements | Need::Costs))
                .then_some("generated suites have only coverage and costs");
        };
        let is_replay = matches!(self.sampling.method, Method::Replay { .. });
        let (is_there, cure) = match need {
            Need::Coverage | Need::Elements => (
                self.cell.criteria != [Criterion::None],
                "give this subject a `path`",
            ),
            Need::Costs if is_replay => (
                self.unit_costs || subject.history().has_durations(),
                "this history has no durations, so leave it out or set unit_costs = true",
            ),
            Need::Costs => (
                self.unit_costs || subject.data.costs.is_some(),
                "put costs.csv in this subject's folder, or name a file with `costs`",
            ),
            Need::Change if is_replay => (
                subject.history().has_changes(),
                "name a table of each build's files with `changes`",
            ),
            Need::Change => (
                matches!(self.sampling.method, Method::Changes),
                "use suites with the method `changes` or `replay`",
            ),
            Need::History => (
                is_replay,
                "give this subject a `history`, and suites with the method `replay`",
            ),
            Need::Text => (
                is_replay || !subject.data.are_numbered || subject.data.texts.is_some(),
                "its tests are only numbered, so name a file with `text`",
            ),
            Need::Features => (
                subject
                    .data
                    .features
                    .iter()
                    .any(|table| is_replay || !table.is_by_build()),
                "name a table with `features`, or a history's columns with `history_features`",
            ),
            Need::Faults => (
                is_replay || subject.faults.is_some(),
                "name a file with `faults`",
            ),
        };
        (!is_there).then_some(cure)
    }

    /// What an objective needs. For a real subject, `find_earlier_failures` checks `failed-before`.
    fn need_of(&self, objective: &Goal, table: &Node) -> Result<Option<Need>> {
        Ok(match objective {
            Goal::Cost | Goal::Tests => None,
            Goal::FailedBefore => self.subject.is_none().then_some(Need::Faults),
            Goal::Coverage => Some(Need::Coverage),
            Goal::Criterion(name) => {
                table.ensure(
                    self.subject.is_some() && !self.cell.is_replay(),
                    format!("generated suites and replays have only the objective `coverage`, and not `{name}`"),
                )?;
                Some(Need::Coverage)
            }
        })
    }

    pub fn check(
        &self,
        table: &Node,
        design: &Design,
        algorithms: &[Configurations],
    ) -> Result<()> {
        let mut needs: Vec<(&str, Need)> = Vec::new();
        let mut needs_lines = false;
        for metric in &design.metrics {
            // Generated suites beside real ones simply have no score for faults.
            needs.extend(
                metric
                    .needs_coverage()
                    .then_some((metric.name(), Need::Coverage)),
            );
            needs.extend(metric.needs_costs().then_some((metric.name(), Need::Costs)));
        }
        let selects = |own: &Configurations| own.for_group(&self.cell.group).algorithm.selects();
        let must_cover = self.sampling.budget.is_none() && !algorithms.iter().all(selects);
        if design.task == Task::Subset && must_cover {
            needs.push(("subset", Need::Coverage));
        }
        for objective in &design.objectives {
            needs.extend(
                self.need_of(objective, table)?
                    .map(|need| (objective.name(), need)),
            );
        }
        for (entry, configurations) in design.algorithms.iter().zip(algorithms) {
            let algorithm = &configurations.for_group(&self.cell.group).algorithm;
            needs_lines |= [Need::Change, Need::Coverage]
                .iter()
                .all(|need| algorithm.needs().contains(need));
            needs.extend(all_needs(&**algorithm).map(|need| (&*entry.name, need)));
        }
        // A history is long, so each need is looked for once.
        let mut found = Vec::new();
        for (user, need) in needs {
            if !found.contains(&need)
                && let Some(cure) = self.cure(need)
            {
                let Cell {
                    subject, suites, ..
                } = self.cell;
                let (suites, need) = (format!("the suites `{suites}` of `{subject}`"), need.name());
                return Err(table.error(match user == need {
                    true => format!("{suites} have no {need} to score: {cure}"),
                    false => format!("`{user}` needs {need}, which {suites} lack: {cure}"),
                }));
            }
            found.push(need);
        }
        match self
            .subject
            .and_then(|subject| self.mismatch(subject, needs_lines))
        {
            Some(message) => Err(table.get("changes").error(message)),
            None => Ok(()),
        }
    }

    /// Why no changed file is a measured one, if that is so. Coverage without files is no mistake,
    /// unless an algorithm `needs_lines`.
    fn mismatch(&self, subject: &LoadedSubject, needs_lines: bool) -> Option<String> {
        let changes: Vec<&Change> = match self.sampling.method {
            Method::Changes => subject
                .data
                .regressions
                .iter()
                .map(|it| &it.change)
                .collect(),
            Method::Replay { .. } => {
                let builds = subject.history().builds.iter();
                builds.filter_map(|build| build.change.as_ref()).collect()
            }
            _ => return None,
        };
        let changed = changes.iter().find_map(|change| change.files.first())?;
        let mut measured = None;
        for criterion in &self.cell.criteria {
            let Some(coverage) = subject.data.coverage_under(criterion) else {
                continue;
            };
            let has_measured_file = |change: &&Change| {
                let files = subject.matched(change, Some(coverage)).files;
                files.iter().any(|file| file.measured.is_some())
            };
            if changes.iter().any(has_measured_file) {
                return None;
            }
            measured = measured.or(coverage.sources.files().first());
        }
        let cause = match measured {
            Some(file) => format!(
                "the coverage has files like `{}`: write both from the project's root, or name it in \
                 `roots`",
                file.path
            ),
            None if needs_lines => "the coverage names no source lines: use coverage.py, lcov or \
                gcov data, or name a table's elements `file:line`"
                .into(),
            None => return None,
        };
        Some(format!(
            "no changed file of `{}` was measured. The changes name files like `{}`, and {cause}",
            self.cell.subject, changed.path
        ))
    }
}

//! A spec that is known to be sound, with its data in memory.

use forerun_algorithms::{Failure, Nature, Need};
use forerun_model::{Criterion, Digest, Goal, Rng};
use forerun_store::design::Design;
use forerun_store::plan::{Plan, RowId};
use forerun_store::record::{Record, SubjectSize};
use forerun_store::{Manifest, Provenance, files};
use indexmap::IndexMap;
use serde_json::json;

use crate::configuration::{Configuration, Configurations};
use crate::error::{Error, MetricFailure};
use crate::fingerprint;
use crate::host::Host;
use crate::loaded_subject::LoadedSubject;
use crate::privacy;
use crate::sampling::{Method, Sampling};

/// What random streams and messages call the climber of the landscape.
const LANDSCAPE: &str = "[landscape]";

/// A spec that is known to be sound, with its data in memory.
pub struct Experiment {
    /// The spec's stem.
    pub name: String,
    /// Its rows and questions.
    pub design: Design,
    /// The hash of each file that was read.
    pub(crate) inputs: IndexMap<String, Digest>,
    /// As in [`Provenance`].
    pub(crate) stamp: Option<Digest>,
    /// For each of the design's subjects.
    pub(crate) subjects: Vec<LoadedSubject>,
    /// For each of its cells.
    pub(crate) samplings: Vec<Sampling>,
    /// For each of its algorithms, and then for the landscape if it has one.
    pub(crate) algorithms: Vec<Configurations>,
    pub(crate) host: Host,
}

impl Experiment {
    /// A manifest for its results, with all that they depend on, the running program included.
    pub fn manifest(&self) -> Result<Manifest, Error> {
        let program = fingerprint::of_program(self.host.library.as_deref())?;
        let series = Plan::new(&self.design, None).series();
        let fingerprints = series
            .into_iter()
            .map(|first| self.fingerprint(first, &program))
            .collect();
        let mut design = self.design.clone();
        privacy::hide_paths(&mut design);
        let provenance = Provenance {
            program,
            inputs: self.inputs.clone(),
            fingerprints,
            stamp: self.stamp.clone(),
            warnings: Vec::new(),
        };
        Ok(Manifest::new(self.name.clone(), design, provenance))
    }

    /// A digest of all that the rows of one series depend on.
    fn fingerprint(&self, row: RowId, program: &Digest) -> String {
        /// 128 bits, which keeps the lines of a journal short.
        const DIGITS: usize = 32;
        let (design, sampling) = (&self.design, &self.samplings[row.cell]);
        let cell = &design.cells[row.cell];
        let criterion = self.criterion(row);
        let configuration = (row.slot < self.algorithms.len()).then(|| self.configuration(row));
        let metrics = design.metrics.iter().map(|metric| {
            let own = self.host.metrics.get(metric.name());
            (metric.name(), own.map(|own| &own.code))
        });
        let mut parts = vec![
            json!([program, design.seed, Vec::from_iter(metrics), design.timing]),
            json!([design.task, design.objectives]),
            json!([cell.subject, sampling.name, criterion, sampling.digest]),
            json!([
                self.algorithm_name(row),
                row.slot == design.algorithms.len()
            ]),
        ];
        parts.extend(configuration.map(|configuration| configuration.identity.clone()));
        if let Some(subject) = self.subject(row.cell) {
            parts.push(json!([
                subject.tests_digest,
                subject.criteria[criterion].digest
            ]));
            let needs = |need| configuration.is_some_and(|configuration| configuration.needs(need));
            for name in self.objective_criteria() {
                parts.push(json!(subject.criteria[&name].digest));
            }
            if self.scores_faults()
                || design.objectives.contains(&Goal::FailedBefore)
                || needs(Need::Faults)
                || matches!(sampling.method, Method::Changes)
            {
                parts.push(json!(subject.faults.as_ref().map(|faults| &faults.digest)));
            }
            if !subject.data.features.is_empty() {
                parts.push(json!(subject.digests.features));
            }
            if configuration.is_some() && self.gets_text(row) {
                parts.push(json!(subject.digests.texts));
            }
        }
        fingerprint::of(&json!(parts)).digits()[..DIGITS].to_owned()
    }

    /// Whether a row with the right fingerprint also has the curve and order that are now wanted.
    pub fn is_complete(
        &self,
        plan: &Plan,
        row: RowId,
        record: &Record,
        saves_orders: bool,
    ) -> bool {
        let Record::Run(run) = record else {
            return true;
        };
        let is_traced =
            plan.is_traced(row) && self.configuration(row).algorithm.nature() == Nature::Search;
        (!is_traced || run.convergence.is_some()) && (!saves_orders || run.saved.is_some())
    }

    /// Whether the row may be taken from an earlier run, finished or not. A command or a
    /// function may depend on what forerun does not know, so it must set `reuse`.
    pub fn allows_reuse(&self, row: RowId) -> bool {
        self.configuration(row).allows_reuse && self.host.metrics.values().all(|own| own.reuse)
    }

    /// The size of each subject under each criterion.
    pub fn sizes(&self) -> Vec<SubjectSize> {
        let mut sizes = Vec::new();
        for (entry, subject) in self.design.subjects.iter().zip(&self.subjects) {
            let tests = match &subject.data.history {
                Some(history) if subject.data.tests.is_empty() => history.tests.len(),
                _ => subject.data.tests.len(),
            };
            let criteria = subject
                .criteria
                .iter()
                .map(|(name, whole)| (&**name, whole));
            let faults = subject.faults.iter().map(|faults| (files::FAULTS, faults));
            sizes.extend(
                criteria
                    .chain(faults)
                    .map(|(criterion, whole)| SubjectSize {
                        subject: entry.name.clone(),
                        criterion: criterion.into(),
                        tests,
                        elements: whole.elements,
                        covered: whole.suite.elements() as usize,
                    }),
            );
        }
        sizes
    }

    pub(crate) fn scores_faults(&self) -> bool {
        let mut metrics = self.design.metrics.iter();
        self.has_own_metrics() || metrics.any(|metric| metric.needs_faults())
    }

    pub(crate) fn has_own_metrics(&self) -> bool {
        !self.host.metrics.is_empty()
    }

    pub(crate) fn scores_whole_orders(&self) -> bool {
        let mut metrics = self.design.metrics.iter();
        metrics.any(|metric| metric.needs_whole_order())
    }

    pub(crate) fn subject(&self, cell: usize) -> Option<&LoadedSubject> {
        Some(&self.subjects[self.samplings[cell].subject?])
    }

    pub(crate) fn configuration(&self, row: RowId) -> &Configuration {
        self.algorithms[row.slot].for_group(&self.design.cells[row.cell].group)
    }

    /// The criteria that are named among the objectives.
    pub(crate) fn objective_criteria(&self) -> impl Iterator<Item = Criterion> {
        self.design.objectives.iter().filter_map(|goal| match goal {
            Goal::Criterion(name) => Some(name.into()),
            _ => None,
        })
    }

    pub(crate) fn criterion(&self, row: RowId) -> &Criterion {
        &self.design.cells[row.cell].criteria[row.criterion]
    }

    /// Whether the row's algorithm sees the tests' text.
    pub(crate) fn gets_text(&self, row: RowId) -> bool {
        self.subject(row.cell)
            .is_some_and(|subject| subject.shares_text)
            || self.configuration(row).needs(Need::Text)
    }

    fn algorithm_name(&self, row: RowId) -> &str {
        self.design
            .algorithms
            .get(row.slot)
            .map_or(LANDSCAPE, |entry| &entry.name)
    }

    /// The stream that draws a suite, or shuffles a replay's builds. It is the same for every
    /// budget, criterion, repetition and algorithm.
    pub(crate) fn suite_stream(&self, row: RowId) -> Rng {
        let cell = &self.design.cells[row.cell];
        Rng::named(
            self.design.seed,
            &[
                &cell.subject,
                &self.samplings[row.cell].name,
                &(row.suite + 1).to_string(),
            ],
        )
    }

    /// The stream of the row's algorithm on the suite or build with this number.
    pub(crate) fn run_stream(&self, row: RowId, number: usize) -> Rng {
        let cell = &self.design.cells[row.cell];
        let (number, repetition) = (number.to_string(), (row.repetition + 1).to_string());
        let (criterion, algorithm) = (self.criterion(row), self.algorithm_name(row));
        let names: [&str; 6] = [
            &cell.subject,
            &self.samplings[row.cell].name,
            &number,
            criterion,
            algorithm,
            &repetition,
        ];
        Rng::named(self.design.seed, &names)
    }

    /// The error of the row's algorithm, or of a metric, on the suite or build with this number.
    pub(crate) fn failure(&self, row: RowId, number: usize, cause: Failure) -> Error {
        let cell = &self.design.cells[row.cell];
        let mut suite = format!(
            "{} {number} of `{}` on `{}`",
            cell.unit(),
            cell.suites,
            cell.subject
        );
        if let Criterion::Named(criterion) = self.criterion(row) {
            suite += &format!(", under `{criterion}`");
        }
        let algorithm = self.algorithm_name(row).into();
        match cause.downcast::<MetricFailure>() {
            Ok(failure) => Error::Metric {
                metric: failure.metric,
                run: format!("{suite}, for `{algorithm}`"),
                cause: failure.cause,
            },
            Err(cause) => Error::Algorithm {
                algorithm,
                suite,
                cause,
            },
        }
    }
}

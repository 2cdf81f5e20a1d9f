//! A spec that is known to be sound, with its data in memory.

use forerun_algorithms::{Failure, Nature, Need};
use forerun_model::Rng;
use forerun_store::design::Design;
use forerun_store::plan::{Plan, RowId};
use forerun_store::record::{Record, Size};
use forerun_store::{Manifest, Provenance, files};
use indexmap::IndexMap;
use serde_json::json;

use crate::contestant::{Configured, Contestant};
use crate::drawing::{Drawing, Method};
use crate::error::Error;
use crate::fingerprint::{self, Digest};
use crate::pool::{NO_CRITERION, Pool};
use crate::privacy;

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
    /// For each of the design's subjects.
    pub(crate) pools: Vec<Pool>,
    /// For each of its cells.
    pub(crate) drawings: Vec<Drawing>,
    /// For each of its algorithms, and then for the landscape if it has one.
    pub(crate) contestants: Vec<Contestant>,
}

impl Experiment {
    /// A manifest for its results, with all that they depend on, the running program included.
    pub fn manifest(&self) -> Result<Manifest, Error> {
        let program = fingerprint::of_program()?;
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
            warnings: Vec::new(),
        };
        Ok(Manifest::new(self.name.clone(), design, provenance))
    }

    /// A hash of all that the rows of one series depend on.
    fn fingerprint(&self, row: RowId, program: &str) -> Digest {
        /// 128 bits, which keeps the lines of a journal short.
        const DIGITS: usize = 32;
        let (design, drawing) = (&self.design, &self.drawings[row.cell]);
        let cell = &design.cells[row.cell];
        let criterion = &cell.criteria[row.criterion];
        let configured = (row.slot < self.contestants.len()).then(|| self.configured(row));
        let mut parts = vec![
            json!([program, design.seed, design.metrics, design.timing]),
            json!([cell.subject, cell.suites, criterion, drawing.digest]),
            json!([
                self.algorithm_name(row),
                row.slot == design.algorithms.len()
            ]),
        ];
        parts.extend(configured.map(|configured| configured.identity.clone()));
        if let Some(pool) = self.pool(row.cell) {
            parts.push(json!([pool.digests.tests, pool.criteria[criterion].digest]));
            let needs = |need| configured.is_some_and(|configured| configured.needs(need));
            if self.scores_faults()
                || needs(Need::Faults)
                || matches!(drawing.method, Method::Changes)
            {
                parts.push(json!(pool.faults.as_ref().map(|faults| &faults.digest)));
            }
            if pool.shares_text || needs(Need::Text) {
                parts.push(json!(pool.digests.text));
            }
        }
        fingerprint::of(&json!(parts))[..DIGITS].to_owned()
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
            plan.is_traced(row) && self.configured(row).algorithm.nature() == Nature::Search;
        (!is_traced || run.convergence.is_some()) && (!saves_orders || run.order.is_some())
    }

    /// Whether the row may be taken from an earlier run, finished or not. A command may import
    /// anything, so it must say so.
    pub fn allows_reuse(&self, row: RowId) -> bool {
        self.configured(row)
            .command
            .as_ref()
            .is_none_or(|command| command.reuse)
    }

    /// The size of each subject under each criterion.
    pub fn sizes(&self) -> Vec<Size> {
        let mut sizes = Vec::new();
        for (subject, pool) in self.design.subjects.iter().zip(&self.pools) {
            let criteria = pool
                .criteria
                .iter()
                .map(|(name, measured)| (name.as_str(), measured));
            for (criterion, measured) in
                criteria.chain(pool.faults.iter().map(|faults| (files::FAULTS, faults)))
            {
                let has_only_history = criterion == NO_CRITERION && pool.tests.is_empty();
                sizes.push(Size {
                    subject: subject.name.clone(),
                    criterion: criterion.into(),
                    tests: if has_only_history {
                        pool.history.tests.len()
                    } else {
                        pool.tests.len()
                    },
                    elements: measured.elements,
                    covered: measured.suite.elements() as usize,
                });
            }
        }
        sizes
    }

    pub(crate) fn scores_faults(&self) -> bool {
        self.design
            .metrics
            .iter()
            .any(|metric| metric.needs_faults())
    }

    pub(crate) fn pool(&self, cell: usize) -> Option<&Pool> {
        Some(&self.pools[self.drawings[cell].pool?])
    }

    pub(crate) fn configured(&self, row: RowId) -> &Configured {
        self.contestants[row.slot].for_group(&self.design.cells[row.cell].group)
    }

    fn algorithm_name(&self, row: RowId) -> &str {
        self.design
            .algorithms
            .get(row.slot)
            .map_or(LANDSCAPE, |entry| &entry.name)
    }

    /// The stream that draws a suite, or shuffles a replay's builds. It is the same for every
    /// criterion, repetition and algorithm.
    pub(crate) fn suite_stream(&self, row: RowId) -> Rng {
        let cell = &self.design.cells[row.cell];
        Rng::named(
            self.design.seed,
            &[&cell.subject, &cell.suites, &(row.suite + 1).to_string()],
        )
    }

    /// The stream of the row's algorithm on the suite or build with this number.
    pub(crate) fn run_stream(&self, row: RowId, number: usize) -> Rng {
        let cell = &self.design.cells[row.cell];
        let (number, repetition) = (number.to_string(), (row.repetition + 1).to_string());
        let criterion = &cell.criteria[row.criterion];
        Rng::named(
            self.design.seed,
            &[
                &cell.subject,
                &cell.suites,
                &number,
                criterion,
                self.algorithm_name(row),
                &repetition,
            ],
        )
    }

    /// The error of the row's algorithm on the suite or build with this number.
    pub(crate) fn failure(&self, row: RowId, number: usize, cause: Failure) -> Error {
        let cell = &self.design.cells[row.cell];
        let mut suite = format!(
            "{} {number} of `{}` on `{}`",
            cell.unit(),
            cell.suites,
            cell.subject
        );
        if cell.criteria[row.criterion] != NO_CRITERION {
            suite += &format!(", under `{}`", cell.criteria[row.criterion]);
        }
        Error::Algorithm {
            algorithm: self.algorithm_name(row).into(),
            suite,
            cause,
        }
    }
}

//! One algorithm on a whole history, build after build.

use forerun_algorithms::{Evidence, Learner, Lines};
use forerun_model::{History, Matrix, Suite, Test};
use forerun_store::plan::{Plan, RowId};
use forerun_store::record::Record;
use forerun_suites::{Failures, Replay, ReplayedBuild};

use crate::error::Error;
use crate::experiment::Experiment;
use crate::pool::{NO_CRITERION, Pool};
use crate::trial::{Extent, Trial};

pub struct Replaying<'a> {
    pub experiment: &'a Experiment,
    pub plan: &'a Plan<'a>,
    pub pool: &'a Pool,
    /// The pool's history, as this algorithm may see it.
    pub history: &'a History,
    /// For each test of that history, its position in the pool.
    pub members: Vec<Option<Test>>,
    /// The first row of the replay.
    pub first: RowId,
    pub saves_orders: bool,
}

impl Replaying<'_> {
    /// A row for each scored build.
    pub fn run(&self, skip: usize, failures: Failures) -> Result<Vec<Record>, Error> {
        let mut learner = self.experiment.configured(self.first).algorithm.learner();
        let mut records = Vec::new();
        for build in Replay::new(self.history, skip, failures) {
            // One that learns orders every build, or being asked would tell it that a test fails.
            if build.is_scored || learner.is_some() {
                let row = RowId {
                    suite: records.len(),
                    ..self.first
                };
                records.extend(self.order(&build, row, learner.as_deref_mut())?);
            }
            if let Some(learner) = &mut learner {
                learner.learn(&build.build.runs);
            }
        }
        if let Some(learner) = &mut learner {
            let last = self.history.builds.len();
            learner
                .finish()
                .map_err(|cause| self.experiment.failure(self.first, last, cause))?;
        }
        Ok(records)
    }

    fn order(
        &self,
        build: &ReplayedBuild,
        row: RowId,
        learner: Option<&mut (dyn Learner + '_)>,
    ) -> Result<Option<Record>, Error> {
        let (experiment, pool) = (self.experiment, self.pool);
        let criterion = &experiment.design.cells[row.cell].criteria[row.criterion];
        let ids = build.ids();
        let names: Vec<&str> = ids
            .iter()
            .map(|&id| self.history.tests[id as usize].as_str())
            .collect();
        let members = || ids.iter().map(|&id| self.members[id as usize]);
        let texts: Option<Vec<&str>> = pool.texts.as_ref().map(|texts| {
            members()
                .map(|test| test.map_or("", |test| &texts[test]))
                .collect()
        });
        let measured = pool.criteria[criterion]
            .lines
            .as_ref()
            .filter(|_| criterion != NO_CRITERION);
        let coverage = measured.map(|(matrix, _)| {
            let rows = members().map(|test| {
                test.map_or(&[][..], |test| matrix.row(test))
                    .iter()
                    .copied()
            });
            Matrix::from_rows(matrix.width(), rows)
        });
        let rebuild = || match &coverage {
            Some(coverage) => Suite::with_rounded_costs(coverage, &build.expected_costs),
            None => build.suite(),
        };
        let suite = rebuild();
        let change = build
            .build
            .change
            .as_ref()
            .map(|change| pool.matched(change, criterion));
        let lines = coverage
            .as_ref()
            .zip(measured)
            .map(|(coverage, (_, sources))| Lines { coverage, sources });
        let faults = build.is_scored.then(|| build.faults());
        let covered = faults
            .as_ref()
            .zip(coverage.as_ref())
            .map(|(faults, coverage)| faults.with_coverage(coverage));
        let trial = Trial {
            suite: &suite,
            names: &names,
            evidence: Evidence {
                change: change.as_ref(),
                lines,
                texts: texts.as_deref(),
                ids: Some(&ids),
            },
            shares_text: pool.shares_text,
            rebuild: &rebuild,
            covered: covered.as_ref().unwrap_or(&suite),
            faults: faults.as_ref(),
            budget: experiment.drawings[row.cell].budget,
        };
        let configured = experiment.configured(row);
        let extent = Extent::of(self.plan, self.saves_orders);
        let outcome = trial.run(
            configured,
            learner,
            experiment.run_stream(row, build.number),
            extent,
        );
        let outcome = outcome.map_err(|cause| experiment.failure(row, build.number, cause))?;
        Ok(build.is_scored.then(|| {
            Record::Run(trial.record(self.plan, row, configured, &outcome, self.saves_orders))
        }))
    }
}

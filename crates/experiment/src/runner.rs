//! Runs whatever the journal lacks, on all threads, and journals each row as it ends.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};

use forerun_algorithms::{Evidence, Lines, Need, ORIGINAL};
use forerun_model::{History, Rng};
use forerun_store::Journal;
use forerun_store::plan::{Plan, RowId};
use forerun_store::record::Record;
use forerun_suites::{Failures, shuffled};
use rayon::prelude::*;

use crate::drawing::{Drawn, Method};
use crate::error::Error;
use crate::experiment::Experiment;
use crate::landscape;
use crate::pool::Pool;
use crate::replaying::Replaying;
use crate::trial::{Extent, Trial};

/// Computes the rows of one experiment.
pub struct Runner<'a> {
    experiment: &'a Experiment,
    journal: &'a Journal<'a>,
    plan: &'a Plan<'a>,
    saves_orders: bool,
    has_failed: AtomicBool,
}

/// The rows that one call of an algorithm gives. After the first they are copies.
type Task = Vec<RowId>;

impl<'a> Runner<'a> {
    /// A runner for the journal's plan, which must be one of this experiment.
    pub fn new(experiment: &'a Experiment, journal: &'a Journal<'a>, saves_orders: bool) -> Self {
        Self {
            experiment,
            journal,
            plan: journal.plan(),
            saves_orders,
            has_failed: AtomicBool::new(false),
        }
    }

    /// Completes the journal. `progress` is told how many more runs are finished.
    pub fn run(&self, progress: &(dyn Fn(u64) + Sync)) -> Result<(), Error> {
        let mut jobs = self.jobs();
        // In a random order, the pace so far foretells the time left.
        Rng::named(0, &[]).shuffle(&mut jobs);
        let outcome = jobs
            .into_iter()
            .par_bridge()
            .try_for_each(|job| self.run_job(job, progress));
        let ending = self.finish_commands();
        outcome.and(ending)
    }

    /// Makes each command answer once more. A process that is killed never shows that it had
    /// printed a line too many, so the rows that it left are not yet proven.
    pub fn distrust_unfinished_commands(&self) {
        let mut seen = HashSet::new();
        for row in self.plan.rows().filter(|&row| self.journal.has(row)) {
            if let Some(command) = &self.experiment.configured(row).command
                && seen.insert(std::sync::Arc::as_ptr(command))
            {
                self.journal.forget(row);
            }
        }
    }

    fn finish_commands(&self) -> Result<(), Error> {
        let mut outcome = Ok(());
        for (slot, contestant) in self.experiment.contestants.iter().enumerate() {
            for command in contestant
                .all()
                .filter_map(|configured| configured.command.as_ref())
            {
                if let Err(cause) = command.finish() {
                    let algorithm = self.plan.design.algorithms[slot].name.clone();
                    outcome = Err(Error::Algorithm {
                        algorithm,
                        suite: "one of its suites".into(),
                        cause,
                    });
                }
                if command.is_distrusted() {
                    self.journal.revoke(slot)?;
                }
            }
        }
        outcome
    }

    /// The first row of each job. A job is one suite or replay under one criterion.
    fn jobs(&self) -> Vec<RowId> {
        let mut jobs = Vec::new();
        for first in self
            .plan
            .series()
            .into_iter()
            .filter(|first| first.slot == 0)
        {
            let suites = if self.is_replay(first) {
                1
            } else {
                self.plan.design.cells[first.cell].count
            };
            jobs.extend((0..suites).map(|suite| RowId { suite, ..first }));
        }
        jobs
    }

    fn is_replay(&self, row: RowId) -> bool {
        matches!(
            self.experiment.drawings[row.cell].method,
            Method::Replay { .. }
        )
    }

    fn tasks(&self, job: RowId) -> Vec<Task> {
        let cell = &self.plan.design.cells[job.cell];
        let suites = if self.is_replay(job) {
            0..cell.count
        } else {
            job.suite..job.suite + 1
        };
        let is_pending = |&row: &RowId| {
            self.plan.has(row)
                && suites
                    .clone()
                    .any(|suite| !self.journal.has(RowId { suite, ..row }))
        };
        let mut tasks = Vec::new();
        for slot in 0..self.experiment.contestants.len() {
            let first = RowId { slot, ..job };
            let rows = (0..cell.repetitions).map(|repetition| RowId {
                repetition,
                ..first
            });
            let pending: Vec<RowId> = rows.filter(is_pending).collect();
            let is_deterministic = self
                .experiment
                .configured(first)
                .algorithm
                .nature()
                .is_deterministic();
            let copies = if is_deterministic && !self.plan.design.timing {
                usize::MAX
            } else {
                1
            };
            tasks.extend(pending.chunks(copies).map(Task::from));
        }
        tasks
    }

    fn run_job(&self, job: RowId, progress: &(dyn Fn(u64) + Sync)) -> Result<(), Error> {
        let tasks = self.tasks(job);
        if tasks.is_empty() {
            return Ok(());
        }
        let (experiment, drawing) = (self.experiment, &self.experiment.drawings[job.cell]);
        if let (&Method::Replay { skip, failures }, Some(pool)) =
            (&drawing.method, experiment.pool(job.cell))
        {
            let shuffled = shuffled(&pool.history, experiment.suite_stream(job));
            let replay = |task: &Task| self.replay(task, pool, &shuffled, skip, failures);
            return self.run_tasks(&tasks, progress, replay);
        }
        let criterion = &self.plan.design.cells[job.cell].criteria[job.criterion];
        let drawn = drawing.draw(&experiment.pools, job.suite, experiment.suite_stream(job));
        let (suite, names, texts) = (drawn.suite(criterion), drawn.names(), drawn.texts());
        let has_oracle = tasks
            .iter()
            .any(|task| experiment.configured(task[0]).needs(Need::Faults));
        let faults = (experiment.scores_faults() || has_oracle)
            .then(|| drawn.faults())
            .flatten();
        let (mut change, mut lines) = (None, None);
        if let Drawn::Members(pool, _, Some(regression)) = drawn {
            change = Some(pool.matched(&regression.change, criterion));
            lines = pool.criteria[criterion]
                .lines
                .as_ref()
                .map(|(coverage, sources)| Lines { coverage, sources });
        }
        let trial = Trial {
            suite: &suite,
            names: &names,
            evidence: Evidence {
                change: change.as_ref(),
                lines,
                texts: texts.as_deref(),
                ids: None,
            },
            shares_text: experiment
                .pool(job.cell)
                .is_some_and(|pool| pool.shares_text),
            rebuild: &|| drawn.suite(criterion),
            covered: &suite,
            faults: faults.as_ref(),
            budget: drawing.budget,
        };
        self.run_tasks(&tasks, progress, |task| self.order(task, &trial))
    }

    fn run_tasks(
        &self,
        tasks: &[Task],
        progress: &(dyn Fn(u64) + Sync),
        perform: impl Fn(&Task) -> Result<Vec<(RowId, Record)>, Error> + Sync,
    ) -> Result<(), Error> {
        tasks.par_iter().try_for_each(|task| {
            if self.has_failed.load(Ordering::Relaxed) {
                return Ok(());
            }
            let rows =
                perform(task).inspect_err(|_| self.has_failed.store(true, Ordering::Relaxed))?;
            self.journal.append(&rows)?;
            progress(
                rows.iter()
                    .filter(|(row, _)| !self.plan.is_landscape(*row))
                    .count() as u64,
            );
            Ok(())
        })
    }

    fn order(&self, task: &Task, trial: &Trial) -> Result<Vec<(RowId, Record)>, Error> {
        let (experiment, first) = (self.experiment, task[0]);
        if self.plan.is_landscape(first) {
            return Ok(vec![(
                first,
                Record::Climbs(landscape::climb(experiment, first, trial)?),
            )]);
        }
        let (configured, number) = (experiment.configured(first), first.suite + 1);
        let extent = Extent::of(self.plan, self.saves_orders);
        let outcome = trial.run(
            configured,
            None,
            experiment.run_stream(first, number),
            extent,
        );
        let outcome = outcome.map_err(|cause| experiment.failure(first, number, cause))?;
        let record = |row| {
            Record::Run(trial.record(self.plan, row, configured, &outcome, self.saves_orders))
        };
        Ok(task.iter().map(|&row| (row, record(row))).collect())
    }

    fn replay(
        &self,
        task: &Task,
        pool: &Pool,
        shuffled: &History,
        skip: usize,
        failures: Failures,
    ) -> Result<Vec<(RowId, Record)>, Error> {
        let first = task[0];
        let sees_listing = self.plan.design.algorithms[first.slot].kind == ORIGINAL;
        let history = if sees_listing {
            &pool.history
        } else {
            shuffled
        };
        let replaying = Replaying {
            experiment: self.experiment,
            plan: self.plan,
            pool,
            history,
            members: pool.members(&history.tests),
            first,
            saves_orders: self.saves_orders,
        };
        let mut rows = Vec::new();
        for (suite, record) in replaying.run(skip, failures)?.into_iter().enumerate() {
            let copies = task.iter().map(|&row| RowId { suite, ..row });
            rows.extend(
                copies
                    .filter(|&row| !self.journal.has(row))
                    .map(|row| (row, record.clone())),
            );
        }
        Ok(rows)
    }
}

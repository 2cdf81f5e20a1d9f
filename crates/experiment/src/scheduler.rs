//! Runs whatever the journal lacks, on all threads, and journals each row as it ends.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};

use forerun_algorithms::{Evidence, Failure, Lines, Need, ORIGINAL};
use forerun_model::{Features, Rng, Task};
use forerun_ordering::Replay;
use forerun_store::Journal;
use forerun_store::plan::RowId;
use forerun_store::record::Record;
use forerun_suites::{Builds, Shuffle};
use rayon::prelude::*;

use crate::error::Error;
use crate::experiment::Experiment;
use crate::landscape;
use crate::loaded_subject::LoadedSubject;
use crate::sampling::{DrawnElements, DrawnSuite, Method};
use crate::trial::{Setup, Trial};

/// Computes the rows of one experiment.
pub struct Scheduler<'a> {
    setup: Setup<'a>,
    journal: &'a Journal<'a>,
    has_failed: AtomicBool,
}

/// The rows that one call of an algorithm gives: its first repetition, and any copies of that.
type Copies = Vec<RowId>;
type Rows = Vec<(RowId, Record)>;

impl<'a> Scheduler<'a> {
    /// A scheduler for the journal's plan, which must be one of this experiment.
    pub fn new(experiment: &'a Experiment, journal: &'a Journal<'a>, saves_orders: bool) -> Self {
        let plan = journal.plan();
        Self {
            setup: Setup {
                experiment,
                plan,
                saves_orders,
            },
            journal,
            has_failed: AtomicBool::new(false),
        }
    }

    /// Completes the journal. `progress` is told how many more runs are finished.
    pub fn run(&self, progress: &(dyn Fn(u64) + Sync)) -> Result<(), Error> {
        let mut jobs = self.jobs();
        // Cheap and costly jobs are mixed, so that the estimate of the time left is fair.
        Rng::named(0, &[]).shuffle(&mut jobs);
        let outcome = jobs
            .into_iter()
            .par_bridge()
            .try_for_each(|job| self.run_job(job, progress));
        let ending = self.finish_commands();
        outcome.and(ending)
    }

    /// Forgets one resumed row of each command, so that the command runs and ends once more. Only
    /// its end shows whether it prints a line too many, which would put all its rows in doubt.
    pub fn distrust_unfinished_commands(&self) {
        let mut seen = HashSet::new();
        for row in self.setup.plan.rows().filter(|&row| self.journal.has(row)) {
            if let Some(command) = &self.setup.experiment.configuration(row).command
                && seen.insert(std::sync::Arc::as_ptr(command))
            {
                self.journal.forget(row);
            }
        }
    }

    fn finish_commands(&self) -> Result<(), Error> {
        let mut outcome = Ok(());
        for (slot, configurations) in self.setup.experiment.algorithms.iter().enumerate() {
            for command in configurations.all().flat_map(|each| &each.command) {
                if let Err(cause) = command.finish() {
                    let algorithm = self.setup.plan.design.algorithms[slot].name.clone();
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
        let (plan, mut jobs) = (self.setup.plan, Vec::new());
        for first in plan.series().into_iter().filter(|first| first.slot == 0) {
            let suites = 0..plan.design.cells[first.cell].separable_suites();
            jobs.extend(suites.map(|suite| RowId { suite, ..first }));
        }
        jobs
    }

    /// The calls that the job still needs.
    fn calls(&self, job: RowId) -> Vec<Copies> {
        let Setup {
            experiment, plan, ..
        } = self.setup;
        let cell = &plan.design.cells[job.cell];
        let suites = if cell.is_replay() {
            0..cell.count
        } else {
            job.suite..job.suite + 1
        };
        let is_pending = |&row: &RowId| {
            let is_lacking = |suite| !self.journal.has(RowId { suite, ..row });
            plan.has(row) && suites.clone().any(is_lacking)
        };
        let mut calls = Vec::new();
        for slot in 0..experiment.algorithms.len() {
            let row = |repetition| RowId {
                slot,
                repetition,
                ..job
            };
            let pending = Vec::from_iter((0..cell.repetitions).map(row).filter(is_pending));
            let nature = experiment.configuration(row(0)).algorithm.nature();
            let is_copied = nature.is_deterministic() && !plan.design.timing;
            let copies = if is_copied { usize::MAX } else { 1 };
            calls.extend(pending.chunks(copies).map(Copies::from));
        }
        calls
    }

    fn run_job(&self, job: RowId, progress: &(dyn Fn(u64) + Sync)) -> Result<(), Error> {
        let calls = self.calls(job);
        if calls.is_empty() {
            return Ok(());
        }
        let experiment = self.setup.experiment;
        experiment.host.check_running()?;
        let (sampling, rng) = (
            &experiment.samplings[job.cell],
            experiment.suite_stream(job),
        );
        if let Method::Replay {
            skip,
            failures,
            scored,
        } = sampling.method
            && let Some(subject) = experiment.subject(job.cell)
        {
            let shuffle = Shuffle::new(subject.history(), rng);
            return self.run_calls(&calls, |call| {
                let listed = Builds::new(subject.history(), skip, failures).scoring(scored);
                let builds = match &*experiment.design.algorithms[call[0].slot].kind {
                    ORIGINAL => listed,
                    _ => listed.shuffled(&shuffle),
                };
                let rows = self.replay(call, subject, builds, progress);
                rows.map_err(|(number, cause)| experiment.failure(call[0], number, cause))
            });
        }
        let criterion = experiment.criterion(job);
        let sample = sampling.draw(&experiment.subjects, job.suite, rng);
        let (suite, names, texts) = (sample.suite(criterion), sample.names(), sample.texts());
        let is_oracle = |call: &Copies| experiment.configuration(call[0]).needs(Need::Faults);
        let needs_faults = experiment.scores_faults() || calls.iter().any(is_oracle);
        let faults = needs_faults.then(|| sample.faults()).flatten();
        let (mut change, mut lines) = (None, None);
        if let DrawnSuite::Members(subject, _, Some(regression)) = sample {
            let coverage = subject.data.coverage_under(criterion);
            change = Some(subject.matched(&regression.change, coverage));
            lines = coverage.map(Lines::from);
        }
        let gets_elements = |call: &Copies| experiment.configuration(call[0]).gets_elements();
        let needs_elements = experiment.has_own_metrics() || calls.iter().any(gets_elements);
        let elements = needs_elements.then(|| sample.elements(criterion)).flatten();
        let costs = sample.costs();
        let tables = experiment
            .subject(job.cell)
            .map(|subject| &subject.data.features);
        let features = tables.and_then(|tables| Features::of(tables, None, &names));
        let others = experiment.objective_criteria();
        let other_criteria = Vec::from_iter(others.map(|other| sample.suite(&other)));
        let is_front = experiment.design.task == Task::Front;
        let failed_before = if is_front {
            sample.failed_before()
        } else {
            Vec::new()
        };
        let trial = Trial {
            setup: self.setup,
            number: job.suite + 1,
            suite: &suite,
            names: &names,
            evidence: Evidence {
                change: change.as_ref(),
                lines,
                texts: texts.as_deref(),
                costs: costs.as_deref(),
                features: features.as_ref(),
                elements: elements.as_ref().map(DrawnElements::borrowed),
                ..Evidence::default()
            },
            true_costs: costs.as_deref(),
            rebuild: &|| sample.suite(criterion),
            covered: &suite,
            other_criteria: &other_criteria,
            failed_before: &failed_before,
            faults: faults.as_ref(),
        };
        self.run_calls(&calls, |call| {
            let rows = self.solve(call, &trial);
            let rows = rows.map_err(|cause| experiment.failure(call[0], trial.number, cause))?;
            let is_run = !self.setup.plan.is_landscape(call[0]);
            progress(if is_run { rows.len() as u64 } else { 0 });
            Ok(rows)
        })
    }

    fn run_calls(
        &self,
        calls: &[Copies],
        perform: impl Fn(&Copies) -> Result<Rows, Error> + Sync,
    ) -> Result<(), Error> {
        calls.par_iter().try_for_each(|call| {
            if self.has_failed.load(Ordering::Relaxed) {
                return Ok(());
            }
            self.setup.experiment.host.check_running()?;
            let rows =
                perform(call).inspect_err(|_| self.has_failed.store(true, Ordering::Relaxed))?;
            Ok(self.journal.append(&rows)?)
        })
    }

    fn solve(&self, call: &Copies, trial: &Trial) -> Result<Rows, Failure> {
        if self.setup.plan.is_landscape(call[0]) {
            let climbs = landscape::climb(call[0], trial)?;
            return Ok(vec![(call[0], Record::Climbs(climbs))]);
        }
        let attempt = trial.run(call[0], None)?;
        let record = |&row| Ok((row, Record::Run(trial.record(row, &attempt)?)));
        call.iter().map(record).collect()
    }

    fn replay(
        &self,
        call: &Copies,
        subject: &LoadedSubject,
        builds: Builds,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Rows, (usize, Failure)> {
        let (experiment, mut suite_index) = (self.setup.experiment, 0);
        let replay = Replay {
            subject: &subject.data,
            coverage: subject.data.coverage_under(experiment.criterion(call[0])),
            checkout: &subject.checkout,
        };
        let (algorithm, mut rows) = (&experiment.configuration(call[0]).algorithm, Vec::new());
        replay.run(&**algorithm, builds, |turn, learner| {
            experiment.host.check_running()?;
            let suite = turn.suite();
            let durations = experiment
                .has_own_metrics()
                .then(|| turn.build.build.durations());
            let faults = turn.build.is_scored.then(|| turn.build.faults());
            let with_true_costs = faults.as_ref().zip(turn.evidence.lines);
            let covered =
                with_true_costs.map(|(faults, lines)| faults.with_coverage(lines.coverage));
            let trial = Trial {
                setup: self.setup,
                number: turn.build.number,
                suite: &suite,
                names: turn.names,
                evidence: turn.evidence,
                true_costs: durations.as_deref(),
                rebuild: &|| turn.suite(),
                covered: covered.as_ref().or(faults.as_ref()).unwrap_or(&suite),
                other_criteria: &[],
                failed_before: &turn.build.failed_before,
                faults: faults.as_ref(),
            };
            let attempt = trial.run(call[0], learner)?;
            if turn.build.is_scored {
                let suite = suite_index;
                let run = trial.record(RowId { suite, ..call[0] }, &attempt)?;
                let copies = call.iter().map(|&row| RowId { suite, ..row });
                let lacking = copies.filter(|&row| !self.journal.has(row));
                let earlier = rows.len();
                rows.extend(lacking.map(|row| (row, Record::Run(run.clone()))));
                progress((rows.len() - earlier) as u64);
                suite_index += 1;
            }
            Ok(())
        })?;
        Ok(rows)
    }
}

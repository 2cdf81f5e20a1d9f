//! Runs whatever the journal lacks, on all cores, and journals each run as it ends.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};

use forerun_algorithms::Nature;
use forerun_model::{Covered, Rng};
use forerun_store::design::{Cell, Place};
use forerun_store::rows::{self, number, text};
use forerun_store::{Journal, Record, Shard};
use rayon::prelude::*;

use crate::plan::{Job, PREAMBLE, Plan};
use crate::recorder::{Recorder, Texts};
use crate::run::{Bench, Drawn, Extent};
use crate::spec::Tuned;
use crate::{Error, Experiment};

/// Sets how many threads all parallel work gets: one a core, unless `count` says otherwise.
pub fn use_threads(count: Option<NonZeroUsize>) -> Result<(), String> {
    // The exact search recurses once for each test that it places.
    const STACK_BYTES: usize = 64 << 20;
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(count.map_or(0, usize::from))
        .stack_size(STACK_BYTES);
    threads
        .build_global()
        .map_err(|error| format!("cannot start the threads: {error}"))
}

pub struct Runner<'a> {
    experiment: &'a Experiment,
    plan: Plan<'a>,
    recorder: Recorder<'a>,
    has_failed: AtomicBool,
}

/// One call of an algorithm, with the repetitions that it stands for; or the landscape's climbs.
struct Task {
    slot: usize,
    repetitions: Vec<usize>,
}

impl<'a> Runner<'a> {
    pub fn new(experiment: &'a Experiment, shard: Option<Shard>, saves_orders: bool) -> Self {
        let design = &experiment.design;
        Self {
            experiment,
            plan: Plan::new(design, shard),
            recorder: Recorder::new(experiment, saves_orders),
            has_failed: AtomicBool::new(false),
        }
    }

    /// How many rows this shard has, and how many of them `journal` holds.
    pub fn count(&self, journal: Option<&Journal>) -> (u64, u64) {
        let (mut all, mut finished) = (0, 0);
        for (job, repetition) in self.plan.jobs().flat_map(|job| {
            self.plan
                .repetitions(job)
                .map(move |repetition| (job, repetition))
        }) {
            for slot in 0..self.experiment.algorithms.len() {
                all += 1;
                finished += u64::from(
                    journal
                        .is_some_and(|journal| journal.has(self.plan.rank(job, repetition, slot))),
                );
            }
        }
        (all, finished)
    }

    /// `progress` is called once for each row.
    pub fn run(&self, journal: &Journal, progress: &(dyn Fn() + Sync)) -> Result<(), Error> {
        if !journal.has(PREAMBLE) {
            journal.append(&Record {
                rank: PREAMBLE,
                texts: self.recorder.preamble(),
            })?;
        }
        // In a random order, the pace so far foretells the time left.
        let mut jobs: Vec<Job> = self.plan.jobs().collect();
        Rng::named(0, &[]).shuffle(&mut jobs);
        jobs.into_iter().par_bridge().try_for_each(|job| {
            let tasks = self.tasks(job, journal);
            if tasks.is_empty() {
                return Ok(());
            }
            let drawn = Drawn::of(self.experiment, job);
            let criterion = &self.cell(job).criteria[job.criterion];
            let faults = self
                .experiment
                .design
                .metrics
                .iter()
                .any(|metric| metric.needs_faults())
                .then(|| drawn.faults())
                .flatten();
            let bench = Bench {
                drawn: &drawn,
                criterion,
                suite: drawn.suite(criterion),
                faults,
                names: drawn.names(),
            };
            tasks
                .par_iter()
                .filter(|_| !self.has_failed.load(Ordering::Relaxed))
                .try_for_each(|task| {
                    self.perform(job, task, &bench, journal, progress)
                        .inspect_err(|_| self.has_failed.store(true, Ordering::Relaxed))
                })
        })
    }

    fn cell(&self, job: Job) -> &'a Cell {
        &self.experiment.design.cells[job.cell]
    }

    fn tasks(&self, job: Job, journal: &Journal) -> Vec<Task> {
        let pending = |slot: usize| {
            self.plan
                .repetitions(job)
                .filter(move |&repetition| !journal.has(self.plan.rank(job, repetition, slot)))
        };
        let mut tasks = Vec::new();
        for (slot, contestant) in self.experiment.algorithms.iter().enumerate() {
            let nature = contestant
                .for_group(&self.cell(job).group)
                .algorithm
                .nature();
            let can_copy = matches!(nature, Nature::Deterministic | Nature::Exact)
                && !self.experiment.design.timing;
            let repetitions: Vec<usize> = pending(slot).collect();
            tasks.extend(
                repetitions
                    .chunks(if can_copy { usize::MAX } else { 1 })
                    .map(|repetitions| Task {
                        slot,
                        repetitions: repetitions.into(),
                    }),
            );
        }
        let slot = self.experiment.algorithms.len();
        if self.experiment.climber.is_some() && job.suite == 0 && pending(slot).next() == Some(0) {
            tasks.push(Task {
                slot,
                repetitions: vec![0],
            });
        }
        tasks
    }

    fn perform(
        &self,
        job: Job,
        task: &Task,
        bench: &Bench,
        journal: &Journal,
        progress: &(dyn Fn() + Sync),
    ) -> Result<(), Error> {
        let (design, cell) = (&self.experiment.design, self.cell(job));
        let store = |repetition: usize, texts: Texts| {
            journal.append(&Record {
                rank: self.plan.rank(job, repetition, task.slot),
                texts,
            })
        };
        let Some(entry) = design.algorithms.get(task.slot) else {
            return Ok(store(
                0,
                Texts::from([(rows::LANDSCAPE.into(), self.landscape(job, bench)?)]),
            )?);
        };
        let Tuned { algorithm, budget } =
            self.experiment.algorithms[task.slot].for_group(&cell.group);
        let extent = match (design.timing, self.recorder.saves_orders) {
            (true, _) => Extent::Timed,
            (false, true) => Extent::Saved,
            (false, false) => Extent::Scored,
        };
        let rng = self.stream(job, &entry.name, task.repetitions[0]);
        let outcome = bench
            .run(&**algorithm, *budget, rng, extent)
            .map_err(|message| self.failure(job, &entry.name, message))?;
        let place = Place {
            cell,
            criterion: bench.criterion,
            algorithm: entry,
        };
        for &repetition in &task.repetitions {
            store(
                repetition,
                self.recorder.row(
                    place,
                    [job.suite, repetition],
                    bench,
                    &**algorithm,
                    &outcome,
                ),
            )?;
            progress();
        }
        Ok(())
    }

    fn stream(&self, job: Job, algorithm: &str, repetition: usize) -> Rng {
        let cell = self.cell(job);
        let (suite, repetition) = ((job.suite + 1).to_string(), (repetition + 1).to_string());
        Rng::named(
            self.experiment.design.seed,
            &[
                &cell.subject,
                &cell.suites,
                &suite,
                &cell.criteria[job.criterion],
                algorithm,
                &repetition,
            ],
        )
    }

    fn failure(&self, job: Job, algorithm: &str, message: String) -> Error {
        let cell = self.cell(job);
        let suite = format!(
            "suite {} of `{}` on `{}`, under `{}`",
            job.suite + 1,
            cell.suites,
            cell.subject,
            cell.criteria[job.criterion]
        );
        Error::Algorithm {
            algorithm: algorithm.into(),
            suite,
            message,
        }
    }

    /// Many climbs on one suite. Two tops are the same optimum if each element is first covered at
    /// the same position, however the tests that add nothing are arranged.
    fn landscape(&self, job: Job, bench: &Bench) -> Result<String, Error> {
        const NAME: &str = "[landscape]";
        let (Some(climber), Some(landscape)) =
            (&self.experiment.climber, &self.experiment.design.landscape)
        else {
            return Ok(String::new());
        };
        let (cell, mut optima, mut lines) = (self.cell(job), HashMap::new(), Vec::new());
        for climb in 0..landscape.climbs {
            let top = bench
                .run(
                    &**climber,
                    None,
                    self.stream(job, NAME, climb),
                    Extent::Scored,
                )
                .map_err(|message| self.failure(job, NAME, message))?;
            let (mut covered, mut first) = (
                Covered::nothing(&bench.suite),
                vec![0; bench.suite.weights().len()],
            );
            top.order.iter().zip(0u32..).for_each(|(&test, position)| {
                _ = covered.add_each(test, |element| first[element] = position)
            });
            let next = optima.len() + 1;
            let (score, optimum) = (
                bench.score(landscape.objective.metric(), &top.order),
                *optima.entry(first).or_insert(next),
            );
            lines.push([
                text(&cell.subject),
                text(&cell.suites),
                text(bench.criterion),
                (climb + 1).to_string(),
                number(score),
                optimum.to_string(),
            ]);
        }
        Ok(rows::csv(lines))
    }

    /// The stored files that this run will write.
    pub fn files(&self) -> Vec<String> {
        self.recorder.preamble().into_keys().collect()
    }
}

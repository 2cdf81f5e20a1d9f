//! One algorithm on one suite: its order, scores and time.

use std::time::Duration;

use cpu_time::ThreadTime;
use forerun_algorithms::{Algorithm, Context, Meter};
use forerun_model::{Covered, Matrix, Metric, Rng, Suite, Test};
use forerun_store::design::Cell;

use crate::Experiment;
use crate::plan::Job;
use crate::pool::Pool;
use crate::spec::Source;

/// A job's tests.
pub enum Drawn<'a> {
    Members(&'a Pool, Vec<Test>),
    Generated(Matrix, Option<Vec<f64>>, Vec<String>),
}

impl<'a> Drawn<'a> {
    /// The same for every criterion and algorithm, since its stream is named after the suite alone.
    pub fn of(experiment: &'a Experiment, job: Job) -> Self {
        let Cell {
            subject, suites, ..
        } = &experiment.design.cells[job.cell];
        let mut rng = Rng::named(
            experiment.design.seed,
            &[subject, suites, &(job.suite + 1).to_string()],
        );
        let pools = &experiment.pools;
        match &experiment.sources[job.cell] {
            &Source::Sampled {
                pool,
                ref adequacy,
                keeps_all,
            } => {
                let draw = if keeps_all {
                    forerun_suites::cumulative
                } else {
                    forerun_suites::additive
                };
                Self::Members(
                    &pools[pool],
                    draw(&pools[pool].criteria[adequacy].suite, &mut rng),
                )
            }
            &Source::Whole { pool } => {
                Self::Members(&pools[pool], (0..pools[pool].tests.len()).collect())
            }
            &Source::Listed { pool, ref suites } => {
                Self::Members(&pools[pool], suites[job.suite].clone())
            }
            Source::Synthetic {
                generator,
                has_random_costs,
            } => {
                let matrix = generator.generate(&mut rng);
                let costs = has_random_costs
                    .then(|| forerun_suites::random_costs(generator.tests(), &mut rng));
                Self::Generated(
                    matrix,
                    costs,
                    (1..=generator.tests())
                        .map(|test| format!("t{test}"))
                        .collect(),
                )
            }
        }
    }

    pub fn suite(&self, criterion: &str) -> Suite {
        match self {
            Self::Members(pool, members) => pool.criteria[criterion].suite.subset(members),
            Self::Generated(matrix, costs, _) => Suite::new(matrix, costs.as_deref()),
        }
    }

    pub fn faults(&self) -> Option<Suite> {
        let Self::Members(pool, members) = self else {
            return None;
        };
        Some(pool.faults.as_ref()?.suite.subset(members))
    }

    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Members(pool, members) => members
                .iter()
                .map(|&test| pool.tests[test].as_str())
                .collect(),
            Self::Generated(.., names) => names.iter().map(String::as_str).collect(),
        }
    }
}

/// A suite that is ready for the algorithms.
pub struct Bench<'a> {
    pub drawn: &'a Drawn<'a>,
    pub criterion: &'a str,
    pub suite: Suite,
    pub faults: Option<Suite>,
    pub names: Vec<&'a str>,
}

/// How much of an order is made, and how much of that is timed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// As much as the scores need.
    Scored,
    /// All of it, timed as if it were only scored.
    Saved,
    /// All of it, timed from the unmerged suite on.
    Timed,
}

pub struct Outcome {
    pub order: Vec<Test>,
    pub meter: Meter,
    pub time: Duration,
    pub evaluations: u64,
}

impl Bench<'_> {
    pub fn run(
        &self,
        algorithm: &dyn Algorithm,
        budget: Option<u64>,
        rng: Rng,
        extent: Extent,
    ) -> Result<Outcome, String> {
        let meter = Meter::new(budget);
        // A thread's CPU clock stands still while other runs have the processor.
        let clock = ThreadTime::now();
        let own = (extent == Extent::Timed).then(|| self.drawn.suite(self.criterion));
        let suite = own.as_ref().unwrap_or(&self.suite);
        let mut tests = algorithm
            .order(suite, Context::new(rng, &meter, &self.names))
            .map_err(|failure| failure.to_string())?;
        let mut is_placed = vec![false; suite.len()];
        let mut next = || match tests.next() {
            Some(test) if is_placed.get(test) == Some(&false) => {
                is_placed[test] = true;
                Ok(test)
            }
            Some(test) => Err(format!(
                "its order is no permutation: it repeats or invents test {test}"
            )),
            None => Err("its order is no permutation: it leaves tests out".to_owned()),
        };

        let mut order = Vec::new();
        let mut goals: Vec<Covered> = [suite]
            .into_iter()
            .chain(&self.faults)
            .map(Covered::nothing)
            .collect();
        while extent != Extent::Timed && goals.iter().any(|goal| !goal.is_complete()) {
            let test = next()?;
            goals.iter_mut().for_each(|goal| _ = goal.add(test));
            order.push(test);
        }
        let spent = || {
            (
                clock.elapsed() + meter.spent_elsewhere(),
                meter.evaluations(),
            )
        };
        let when_scored = spent();
        while extent != Extent::Scored && order.len() < suite.len() {
            order.push(next()?);
        }
        let (time, evaluations) = if extent == Extent::Timed {
            spent()
        } else {
            when_scored
        };
        let (least, most) = tests.size_hint();
        if !(least..=most.unwrap_or(usize::MAX)).contains(&(suite.len() - order.len())) {
            return Err("its order is no permutation: it is not as long as the suite".into());
        }
        drop(tests);
        Ok(Outcome {
            order,
            meter,
            time,
            evaluations,
        })
    }

    pub fn score(&self, metric: Metric, order: &[Test]) -> Option<f64> {
        metric.score(
            if metric.needs_faults() {
                self.faults.as_ref()?
            } else {
                &self.suite
            },
            order,
        )
    }
}

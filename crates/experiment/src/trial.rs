//! One algorithm on one suite: its solution, scores and time.

use std::time::Duration;

use cpu_time::ThreadTime;
use forerun_algorithms::{
    CheckedOrder, Context, Evidence, Failure, Learner, Meter, Nature, Need, NoPermutation, Order,
};
use forerun_model::{Budget, BudgetOf, Covered, Metric, Solution, Suite};
use forerun_store::plan::{Plan, RowId};
use forerun_store::record::{Bound, Run, SavedSolution};

use crate::curves;
use crate::experiment::Experiment;

/// What all trials of one experiment share.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub experiment: &'a Experiment,
    pub plan: &'a Plan<'a>,
    pub saves_orders: bool,
}

/// A suite that is ready for the algorithms.
pub struct Trial<'a> {
    pub setup: Setup<'a>,
    /// The number of the suite or build, from 1.
    pub number: usize,
    /// What the algorithms get.
    pub suite: &'a Suite,
    pub names: &'a [&'a str],
    pub evidence: Evidence<'a>,
    /// Makes the suite again, so that its making can be timed.
    pub rebuild: &'a (dyn Fn() -> Suite + Sync),
    /// What the metrics of coverage score. In a replay it has the true costs.
    pub covered: &'a Suite,
    /// What the metrics of faults score, and what an oracle gets.
    pub faults: Option<&'a Suite>,
}

/// A solution, and what it took to find.
pub struct Attempt {
    pub solution: Solution,
    meter: Meter,
    time: Duration,
    evaluations: u64,
}

impl Trial<'_> {
    /// Runs the row's algorithm: through its `learner`, if it has one in this replay. Only the
    /// part of an order that the scores need is made and timed, unless the spec asks for timing.
    pub fn run(
        &self,
        row: RowId,
        learner: Option<&mut (dyn Learner + '_)>,
    ) -> Result<Attempt, Failure> {
        let Setup {
            experiment, plan, ..
        } = self.setup;
        let configuration = experiment.configuration(row);
        let is_run = !plan.is_landscape(row);
        let is_timed = is_run && plan.design.timing;
        let meter = Meter::new(configuration.budget);
        let mut context = Context::new(experiment.run_stream(row, self.number), &meter, self.names);
        context.evidence = self.evidence;
        if !experiment.gets_text(row) {
            context.evidence.texts = None;
        }
        let for_oracle = self.faults.filter(|_| configuration.needs(Need::Faults));
        // The thread's CPU clock is used, since it does not count the time of other runs.
        let clock = ThreadTime::now();
        let spent = || {
            // For a command, this thread only starts the process and writes to it.
            let here = match configuration.command {
                Some(_) => Duration::ZERO,
                None => clock.elapsed(),
            };
            (here + meter.spent_elsewhere(), meter.evaluations())
        };
        let rebuilt = is_timed.then(self.rebuild);
        let suite = for_oracle.or(rebuilt.as_ref()).unwrap_or(self.suite);
        let order: Order = match learner {
            Some(learner) => Box::new(learner.order(suite, context)?.into_iter()),
            None => configuration.algorithm.order(suite, context)?,
        };
        let mut order = CheckedOrder::new(order, suite.len());
        if is_timed {
            order.by_ref().for_each(drop);
        } else {
            self.pull_until_scored(&mut order, is_run && experiment.scores_faults())?;
        }
        let (time, evaluations) = spent();
        if is_run && self.setup.saves_orders {
            order.by_ref().for_each(drop);
        }
        let solution = Solution::Order(order.finish()?);
        Ok(Attempt {
            solution,
            meter,
            time,
            evaluations,
        })
    }

    fn pull_until_scored(
        &self,
        order: &mut CheckedOrder,
        scores_faults: bool,
    ) -> Result<(), NoPermutation> {
        let mut goals = vec![Covered::nothing(self.suite)];
        goals.extend(self.faults.filter(|_| scores_faults).map(Covered::nothing));
        while goals.iter().any(|goal| !goal.is_complete()) {
            let test = order.next().ok_or(NoPermutation)?;
            for goal in &mut goals {
                goal.add(test);
            }
        }
        Ok(())
    }

    pub fn score(&self, row: RowId, metric: Metric, solution: &Solution) -> Option<f64> {
        let suite = if metric.needs_faults() {
            self.faults?
        } else {
            self.covered
        };
        let share = self.setup.experiment.samplings[row.cell].budget;
        let of = BudgetOf::Time;
        metric.score_within(Some(Budget { share, of }), suite, solution.tests()?)
    }

    /// What is stored of an attempt.
    pub fn record(&self, row: RowId, attempt: &Attempt) -> Run {
        let (plan, solution) = (self.setup.plan, &attempt.solution);
        let algorithm = &self.setup.experiment.configuration(row).algorithm;
        let score = |&metric: &Metric| self.score(row, metric, solution);
        let mut run = Run {
            tests: self.suite.len(),
            scores: plan.design.metrics.iter().map(score).collect(),
            seconds: attempt.time.as_secs_f64(),
            evaluations: attempt.evaluations,
            ..Run::default()
        };
        if let Some(metric) = plan.design.algorithms[row.slot].bounds
            && let Some((bound, tests)) = attempt.meter.bound().zip(solution.tests())
        {
            run.bound = Some(Bound {
                score: metric.score_of_loss(self.suite, bound),
                is_proven: metric.loss(self.suite, tests) == Some(bound),
            });
        }
        if let Solution::Order(order) = solution {
            if plan.is_first_run(row) {
                run.coverage = curves::coverage(self.suite, order);
            }
            if plan.is_traced(row) && algorithm.nature() == Nature::Search {
                let curve = curves::convergence(self.suite, algorithm.objective(), &attempt.meter);
                run.convergence = Some(curve);
            }
        }
        run.saved = self.setup.saves_orders.then(|| SavedSolution {
            members: self.names.iter().map(|&name| name.to_owned()).collect(),
            solution: solution.named(self.names),
        });
        run
    }
}

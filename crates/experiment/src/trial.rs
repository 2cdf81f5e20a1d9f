//! One algorithm on one suite: its order, scores and time.

use std::time::Duration;

use cpu_time::ThreadTime;
use forerun_algorithms::{
    CheckedOrder, Context, Evidence, Failure, Learner, Meter, Nature, Need, NoPermutation, Order,
};
use forerun_model::{Budget, BudgetOf, Covered, Metric, Rng, Suite, Test};
use forerun_store::plan::{Plan, RowId};
use forerun_store::record::{Bound, Run, SavedOrder};

use crate::contestant::Configured;
use crate::curves;

/// A suite that is ready for the algorithms.
pub struct Trial<'a> {
    /// What the algorithms get.
    pub suite: &'a Suite,
    pub names: &'a [&'a str],
    pub evidence: Evidence<'a>,
    /// Whether the text is for all algorithms, and not only for those that need it.
    pub shares_text: bool,
    /// Makes the suite again, so that its making can be timed.
    pub rebuild: &'a (dyn Fn() -> Suite + Sync),
    /// What the metrics of coverage score. In a replay it has the true costs.
    pub covered: &'a Suite,
    /// What the metrics of faults score, and what an oracle gets.
    pub faults: Option<&'a Suite>,
    /// The share of the time within which NAPFD counts.
    pub budget: f64,
}

/// How much of an order is made, and how much of that is timed.
#[derive(Clone, Copy)]
pub struct Extent {
    /// Whether the order goes on until every fault is detected.
    pub reaches_faults: bool,
    /// Whether it goes on to the last test. What no score needs is not timed.
    pub is_whole: bool,
    /// Whether all of it is timed, from the unmerged suite on.
    pub is_timed: bool,
}

pub struct Outcome {
    pub order: Vec<Test>,
    meter: Meter,
    time: Duration,
    evaluations: u64,
}

impl Extent {
    /// As much as the scores of coverage need.
    pub const COVERAGE: Self = Self {
        reaches_faults: false,
        is_whole: false,
        is_timed: false,
    };

    pub fn of(plan: &Plan, saves_orders: bool) -> Self {
        let design = plan.design;
        Self {
            reaches_faults: design.metrics.iter().any(|metric| metric.needs_faults()),
            is_whole: saves_orders || design.timing,
            is_timed: design.timing,
        }
    }
}

impl Trial<'_> {
    /// Orders the suite: with the `learner`, if the algorithm has one in this replay.
    pub fn run(
        &self,
        configured: &Configured,
        learner: Option<&mut (dyn Learner + '_)>,
        rng: Rng,
        extent: Extent,
    ) -> Result<Outcome, Failure> {
        let needs = configured.algorithm.needs();
        let meter = Meter::new(configured.budget);
        let mut context = Context::new(rng, &meter, self.names);
        context.evidence = self.evidence;
        if !self.shares_text && !needs.contains(&Need::Text) {
            context.evidence.texts = None;
        }
        // A thread's CPU clock stands still while other runs have the processor.
        let clock = ThreadTime::now();
        let spent = || {
            // For a command, this thread only starts the process and writes to it.
            let here = match configured.command {
                Some(_) => Duration::ZERO,
                None => clock.elapsed(),
            };
            (here + meter.spent_elsewhere(), meter.evaluations())
        };
        let rebuilt = extent.is_timed.then(self.rebuild);
        let for_oracle = self.faults.filter(|_| needs.contains(&Need::Faults));
        let suite = for_oracle.or(rebuilt.as_ref()).unwrap_or(self.suite);
        let rest: Order = match learner {
            Some(learner) => Box::new(learner.order(suite, context)?.into_iter()),
            None => configured.algorithm.order(suite, context)?,
        };
        let mut pulled = CheckedOrder::new(rest, suite.len());

        let mut goals = vec![Covered::nothing(self.suite)];
        goals.extend(
            self.faults
                .filter(|_| extent.reaches_faults)
                .map(Covered::nothing),
        );
        while !extent.is_timed && goals.iter().any(|goal| !goal.is_complete()) {
            let test = pulled.next().ok_or(NoPermutation)?;
            for goal in &mut goals {
                goal.add(test);
            }
        }
        let when_scored = spent();
        if extent.is_whole {
            pulled.by_ref().for_each(drop);
        }
        let (time, evaluations) = if extent.is_timed {
            spent()
        } else {
            when_scored
        };
        let order = pulled.finish()?;
        Ok(Outcome {
            order,
            meter,
            time,
            evaluations,
        })
    }

    pub fn score(&self, metric: Metric, order: &[Test]) -> Option<f64> {
        let suite = if metric.needs_faults() {
            self.faults?
        } else {
            self.covered
        };
        let budget = Budget {
            share: self.budget,
            of: BudgetOf::Time,
        };
        metric.score_within(Some(budget), suite, order)
    }

    /// What is stored of an outcome.
    pub fn record(
        &self,
        plan: &Plan,
        row: RowId,
        configured: &Configured,
        outcome: &Outcome,
        saves_orders: bool,
    ) -> Run {
        let (order, objective) = (&outcome.order, configured.algorithm.objective());
        let mut run = Run {
            tests: self.suite.len(),
            scores: plan
                .design
                .metrics
                .iter()
                .map(|&metric| self.score(metric, order))
                .collect(),
            seconds: outcome.time.as_secs_f64(),
            evaluations: outcome.evaluations,
            ..Run::default()
        };
        if let Some(bound) = outcome
            .meter
            .bound()
            .filter(|_| plan.design.algorithms[row.slot].bounds.is_some())
        {
            let is_proven = bound == objective.fitness(self.suite, order.iter().copied());
            run.bound = Some(Bound {
                score: objective.score(self.suite, bound),
                is_proven,
            });
        }
        if plan.is_first_run(row) {
            run.coverage = curves::coverage(self.suite, order);
        }
        if plan.is_traced(row) && configured.algorithm.nature() == Nature::Search {
            run.convergence = Some(curves::convergence(self.suite, objective, &outcome.meter));
        }
        if saves_orders {
            run.order = Some(SavedOrder {
                members: self.names.iter().map(|&name| name.to_owned()).collect(),
                order: order
                    .iter()
                    .map(|&test| self.names[test].to_owned())
                    .collect(),
            });
        }
        run
    }
}

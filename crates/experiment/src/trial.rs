//! One algorithm on one suite: its solution, scores and time.

use std::time::Duration;

use cpu_time::ThreadTime;
use forerun_algorithms::{
    CheckedOrder, Context, Evidence, Failure, Learner, Meter, Nature, Need, NoPermutation, Order,
};
use forerun_model::{
    Budget, Covered, Goal, Matrix, Measure, Metric, Objectives, Solution, Suite, Task,
    check_members, check_subset, subset_of_order,
};
use forerun_store::plan::{Plan, RowId};
use forerun_store::record::{Bound, Run, SavedSolution};

use crate::curves;
use crate::error::MetricFailure;
use crate::experiment::Experiment;
use crate::host::HostSuite;
use crate::request::{SuiteRequest, unmerged};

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
    /// What a user's own metric gets as the costs.
    pub true_costs: Option<&'a [f64]>,
    /// Makes the suite again, so that its making can be timed.
    pub rebuild: &'a (dyn Fn() -> Suite + Sync),
    /// What the metrics of coverage and time score. In a replay it has the true costs.
    pub covered: &'a Suite,
    /// What the metrics of faults score, and what an oracle gets.
    pub faults: Option<&'a Suite>,
    /// The same tests under each criterion that the objectives name.
    pub other_criteria: &'a [Suite],
    /// For each test, if the objectives need it.
    pub failed_before: &'a [bool],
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
        let (task, budget) = (plan.design.task, self.budget(row));
        let meter = Meter::new(configuration.budget);
        let mut context = self.context(row, &meter);
        if !experiment.gets_text(row) {
            context.evidence.texts = None;
        }
        let for_oracle = self.faults.filter(|_| configuration.needs(Need::Faults));
        // The thread's CPU clock is used, since it does not count the time of other runs.
        let clock = ThreadTime::now();
        let spent = || {
            // For a command or a function, this thread only hands the suite over.
            let here = match configuration.is_foreign {
                true => Duration::ZERO,
                false => clock.elapsed(),
            };
            (here + meter.spent_elsewhere(), meter.evaluations())
        };
        let rebuilt = is_timed.then(self.rebuild);
        let suite = for_oracle.or(rebuilt.as_ref()).unwrap_or(self.suite);
        let algorithm = &configuration.algorithm;
        // A learner that does not select gives only orders, and an oracle does not see what a subset must cover.
        let gives_order = learner.is_some() || for_oracle.is_some();
        let (solution, (time, evaluations)) = match task {
            Task::Subset if algorithm.selects() => {
                let selected = match learner {
                    Some(learner) => learner.select(suite, context)?,
                    None => algorithm.subset(suite, budget, context)?,
                };
                (Solution::Subset(selected), spent())
            }
            Task::Subset if !gives_order => (
                Solution::Subset(algorithm.subset(suite, budget, context)?),
                spent(),
            ),
            Task::Front if !gives_order => (
                algorithm.front(suite, &self.objectives(suite), context)?,
                spent(),
            ),
            _ => {
                let order: Order = match learner {
                    Some(learner) => Box::new(learner.order(suite, context)?.into_iter()),
                    None => algorithm.order(suite, context)?,
                };
                let mut order = CheckedOrder::new(order, suite.len());
                if is_timed || task != Task::Order || is_run && experiment.scores_whole_orders() {
                    order.by_ref().for_each(drop);
                } else {
                    self.pull_until_scored(&mut order, is_run && experiment.scores_faults())?;
                }
                let when_scored = spent();
                if is_run && (self.setup.saves_orders || experiment.has_own_metrics()) {
                    order.by_ref().for_each(drop);
                }
                let solution = match task {
                    Task::Subset => {
                        Solution::Subset(subset_of_order(self.suite, budget, order.finish()?))
                    }
                    _ => Solution::Order(order.finish()?),
                };
                (solution, when_scored)
            }
        };
        self.check(row, &solution)?;
        Ok(Attempt {
            solution,
            meter,
            time,
            evaluations,
        })
    }

    fn context<'a>(&'a self, row: RowId, meter: &'a Meter) -> Context<'a> {
        let (experiment, design) = (self.setup.experiment, self.setup.plan.design);
        let counts_budget = design.task == Task::Subset || design.metrics.contains(&Metric::Napfd);
        let mut context = Context::new(experiment.run_stream(row, self.number), meter, self.names);
        context.evidence = Evidence {
            subject: Some(&design.cells[row.cell].subject),
            budget: self.budget(row).filter(|_| counts_budget),
            ..self.evidence
        };
        context.repetition = row.repetition;
        context
    }

    fn budget(&self, row: RowId) -> Option<Budget> {
        self.setup.experiment.samplings[row.cell].budget
    }

    /// The design's objectives, with the costs and the coverage of `suite`.
    fn objectives<'a>(&'a self, suite: &'a Suite) -> Objectives<'a> {
        let mut others = self.other_criteria.iter();
        let measure = |goal: &Goal| match goal {
            Goal::Cost => Measure::cost(suite),
            Goal::Tests => Measure::tests(suite),
            Goal::Coverage => Measure::Covered(suite),
            Goal::Criterion(_) => Measure::Covered(others.next().expect("a suite for each")),
            Goal::FailedBefore => Measure::failed_before(self.failed_before.iter().copied()),
        };
        Objectives::new(
            self.setup
                .plan
                .design
                .objectives
                .iter()
                .map(measure)
                .collect(),
        )
    }

    fn check(&self, row: RowId, solution: &Solution) -> Result<(), Failure> {
        let tests = self.suite.len();
        let selects = self.setup.experiment.configuration(row).algorithm.selects();
        match (self.setup.plan.design.task, solution) {
            // Such an order was checked as it was pulled.
            (Task::Order, _) => {}
            (Task::Subset, Solution::Subset(subset)) if !selects => {
                check_subset(self.suite, self.budget(row), subset)?
            }
            (_, Solution::Order(members) | Solution::Subset(members)) => {
                check_members(members, tests)?
            }
            (_, Solution::Front(subsets)) => subsets
                .iter()
                .try_for_each(|subset| check_members(subset, tests))?,
        }
        Ok(())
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
        metric.score_within(self.budget(row), suite, solution.tests()?)
    }

    /// Scores by any metric of the design. One that is the user's own may fail.
    fn any_score(
        &self,
        row: RowId,
        metric: Metric,
        solution: &Solution,
    ) -> Result<Option<f64>, Failure> {
        let Some(own) = self.setup.experiment.host.metrics.get(metric.name()) else {
            return Ok(self.score(row, metric, solution));
        };
        let (meter, no_settings) = (Meter::new(None), serde_json::Map::new());
        let mut context = self.context(row, &meter);
        context.evidence.costs = self.true_costs;
        context.evidence.texts = None;
        let mut request = SuiteRequest::new(self.covered, context, &no_settings);
        request.task = metric.task();
        let detected =
            |faults: &Suite| Matrix::from_rows(faults.elements() as usize, unmerged(faults));
        let suite = HostSuite {
            faults: self.faults.map(detected),
            ..request.for_host()?
        };
        (own.score)(suite, solution.tests().unwrap_or_default().into()).map_err(|cause| {
            let metric = metric.name().into();
            MetricFailure { metric, cause }.into()
        })
    }

    /// What is stored of an attempt.
    pub fn record(&self, row: RowId, attempt: &Attempt) -> Result<Run, Failure> {
        let (plan, solution) = (self.setup.plan, &attempt.solution);
        let algorithm = &self.setup.experiment.configuration(row).algorithm;
        let mut run = Run {
            tests: self.suite.len(),
            seconds: attempt.time.as_secs_f64(),
            evaluations: attempt.evaluations,
            ..Run::default()
        };
        let metrics = plan.design.metrics.iter();
        let save = |solution: &Solution| SavedSolution {
            members: self.names.iter().map(|&name| name.to_owned()).collect(),
            solution: solution.named(self.names),
        };
        if plan.design.task == Task::Front {
            let front = solution.front(&self.objectives(self.covered));
            let (subsets, points): (Vec<_>, Vec<_>) = front.into_iter().unzip();
            let key = plan.key(row);
            let takes_part = key.algorithm.takes_part(&key.cell.group);
            let score = |metric: &Metric| metric.score_front(&points).filter(|_| takes_part);
            run.scores = metrics.map(score).collect();
            run.front = points.iter().map(|point| point.shares().into()).collect();
            let kept = || Solution::Front(subsets.into_iter().map(Vec::from).collect());
            run.saved = self.setup.saves_orders.then(|| save(&kept()));
            return Ok(run);
        }
        run.scores = metrics
            .map(|&metric| self.any_score(row, metric, solution))
            .collect::<Result<_, _>>()?;
        run.saved = self.setup.saves_orders.then(|| save(solution));
        if let Some(metric) = plan.key(row).bounded_metric()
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
        Ok(run)
    }
}

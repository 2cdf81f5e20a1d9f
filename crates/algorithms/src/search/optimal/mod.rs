mod bound;
mod local_search;
mod problem;
mod search;

use forerun_model::{Objective, Rng, Suite, Test};
use serde::Deserialize;

use crate::algorithm::{Algorithm, Failure, Nature, Order};
use crate::context::Context;
use crate::coverage::additional::{Additional, by_gain_per_cost};
use crate::coverage::greedy::Greedy;
use crate::coverage::lexicographic::Lexicographic;
use crate::coverage::ratio::Ratio;
use crate::coverage::restart::Restart;
use crate::coverage::two_optimal::{PairOrder, TwoOptimal};
use crate::settings::Invalid;
use problem::{Cover, Problem};

/// The best order, or the best found with a bound on how much better any could be.
///
/// - Idea: improve the best greedy order by moving and exchanging tests, then search depth first
///   for a better one. Tests that add nothing follow as in Additional or ratio greedy.
/// - Parameters: `objective`, and `work`, the most operations on 64-bit words.
/// - Cost: exponential in general, and so cut off by `work`.
/// - Source: this is min-sum set cover (Feige, Lovász and Tetali, 2004).
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Optimal {
    objective: Objective,
    work: u64,
}

impl Default for Optimal {
    fn default() -> Self {
        Self {
            objective: Objective::Apxc,
            work: 50_000_000,
        }
    }
}

/// The best cover that a greedy algorithm finds. Those whose cost can be quadratic take part only
/// where `work` allows for every pair of tests, and only until they have spent as much.
fn best_greedy_cover(problem: &Problem, work: u64) -> Result<Cover, Failure> {
    const ALWAYS_AFFORDABLE: u64 = 100_000;
    let (suite, meter, work) = (problem.suite, problem.meter, work.max(ALWAYS_AFFORDABLE));
    let algorithms: [(&dyn Algorithm, u64); 6] = [
        (&Additional::default(), u64::MAX),
        (&Ratio::default(), u64::MAX),
        (&Lexicographic::default(), work),
        (&Greedy::default(), u64::MAX),
        (&TwoOptimal::with(PairOrder::Suite), work),
        (&TwoOptimal::with(PairOrder::LargerFirst), work),
    ];
    let pairs = (suite.len() as u64).pow(2) / 2;
    let mut covers = Vec::new();
    for (algorithm, allowance) in algorithms
        .into_iter()
        .filter(|&(_, allowance)| pairs <= allowance)
    {
        let before = meter.evaluations();
        let is_affordable = || meter.evaluations() - before <= allowance;
        let order = algorithm.order(suite, Context::new(Rng::named(0, &[]), meter, &[]))?;
        let cover = problem.cover(order.take_while(|_| is_affordable()));
        covers.extend(is_affordable().then_some(cover));
    }
    Ok(covers
        .into_iter()
        .min_by_key(|cover| cover.fitness)
        .unwrap_or_default())
}

impl Algorithm for Optimal {
    fn order<'a>(&'a self, suite: &'a Suite, context: Context<'a>) -> Result<Order<'a>, Failure> {
        let (objective, meter) = (self.objective, context.meter);
        let mut problem = Problem {
            suite,
            objective,
            meter,
            work: self.work / 2,
        };
        let mut best = best_greedy_cover(&problem, self.work)?;
        local_search::improve(&mut problem, &mut best);
        problem.work += self.work / 2;
        let is_proven = search::exhaust(&mut problem, &mut best);
        meter.prove(if is_proven {
            best.fitness
        } else {
            bound::of_suite(&mut problem)
        });

        let mut is_taken = vec![false; suite.len()];
        for step in best.steps.iter() {
            is_taken[step.test] = true;
        }
        let rest = std::iter::once_with(move || {
            let others: Vec<Test> = (0..suite.len()).filter(|&test| !is_taken[test]).collect();
            let rest = suite.subset(&others);
            let order = by_gain_per_cost(
                &rest,
                objective,
                (0..rest.len()).collect(),
                Restart::NoGain,
                meter,
            );
            order.map(|position| others[position]).collect::<Vec<_>>()
        });
        Ok(Box::new(
            best.steps
                .into_iter()
                .map(|step| step.test)
                .chain(rest.flatten()),
        ))
    }

    fn nature(&self) -> Nature {
        Nature::Exact
    }

    fn objective(&self) -> Objective {
        self.objective
    }

    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_within("work", self.work, 0..=1_000_000_000_000_000)
    }
}

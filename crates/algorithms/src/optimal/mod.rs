mod bound;
mod improve;
mod search;

use std::cmp::Reverse;

use forerun_model::{Covered, Fitness, Objective, Rng, Suite, Test};
use serde::Deserialize;

use crate::additional::{Additional, by_gain_per_cost};
use crate::greedy::Greedy;
use crate::kernels::gains::Offer;
use crate::lexicographic::Lexicographic;
use crate::ratio::Ratio;
use crate::two_optimal::{PairOrder, TwoOptimal};
use crate::{Algorithm, Context, Failure, Invalid, Meter, Nature, Order};

/// The best order, or the best found with a bound on how much better any could be.
///
/// - Idea: improve the best greedy order by moving and exchanging tests, then search depth first
///   for a better one. Tests that add nothing follow as in Additional or ratio greedy.
/// - Parameters: `objective`, and `work`, the budget in operations on 64-bit words.
/// - Cost: exponential in general, and so cut off by the budget.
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

/// The part of an order up to full coverage, without the tests that add nothing.
#[derive(Clone, Default)]
struct Cover {
    steps: Vec<Offer>,
    fitness: Fitness,
}

/// A suite, what its tests cost, and the work that is left to spend on it.
struct Problem<'a> {
    suite: &'a Suite,
    objective: Objective,
    meter: &'a Meter,
    work: u64,
}

impl Problem<'_> {
    fn spend(&mut self, work: usize) {
        self.work = self.work.saturating_sub(work as u64);
    }

    fn offer(&mut self, covered: &Covered, test: Test) -> Offer {
        let gain = covered.gain(test);
        self.meter.count(1);
        self.spend(covered.words().len() + self.suite.row(test).len().min(gain as usize));
        Offer {
            gain,
            cost: self.objective.cost(self.suite, test),
            test,
        }
    }

    /// Of every test that adds something, best first.
    fn offers(&mut self, covered: &Covered) -> Vec<Offer> {
        let offers = (0..self.suite.len()).map(|test| self.offer(covered, test));
        let mut offers: Vec<Offer> = offers.filter(|offer| offer.gain > 0).collect();
        offers.sort_unstable_by_key(|&offer| Reverse(offer));
        offers
    }

    fn cover(&self, mut order: impl Iterator<Item = Test>) -> Cover {
        let mut covered = Covered::nothing(self.suite);
        let mut cover = Cover::default();
        while let missing @ 1.. = covered.missing() {
            let test = order.next().expect("an order reaches full coverage");
            let step = Offer {
                gain: covered.add(test),
                cost: self.objective.cost(self.suite, test),
                test,
            };
            if step.gain > 0 {
                cover.fitness += missing * step.cost;
                cover.steps.push(step);
            }
        }
        cover
    }

    fn best_greedy_cover(&self) -> Result<Cover, Failure> {
        let pairs =
            [PairOrder::Suite, PairOrder::LargerFirst].map(|pair_order| TwoOptimal { pair_order });
        let algorithms: [&dyn Algorithm; 6] = [
            &Additional {},
            &Ratio {},
            &Lexicographic {},
            &Greedy {},
            &pairs[0],
            &pairs[1],
        ];
        let mut covers = Vec::new();
        for algorithm in algorithms {
            covers.push(self.cover(algorithm.order(
                self.suite,
                Context::new(Rng::named(0, &[]), self.meter, &[]),
            )?));
        }
        Ok(covers
            .into_iter()
            .min_by_key(|cover| cover.fitness)
            .unwrap_or_default())
    }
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
        let mut best = problem.best_greedy_cover()?;
        improve::improve(&mut problem, &mut best);
        problem.work += self.work / 2;
        let is_proven = search::exhaust(&mut problem, &mut best);
        meter.prove(if is_proven {
            best.fitness
        } else {
            bound::of_suite(&mut problem)
        });

        let mut is_taken = vec![false; suite.len()];
        best.steps
            .iter()
            .for_each(|step| is_taken[step.test] = true);
        let rest = std::iter::once_with(move || {
            let others: Vec<Test> = (0..suite.len()).filter(|&test| !is_taken[test]).collect();
            by_gain_per_cost(&suite.subset(&others), objective, meter)
                .map(|index| others[index])
                .collect::<Vec<_>>()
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

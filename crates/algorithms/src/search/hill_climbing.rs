use forerun_model::{Fitness, Objective, Suite, Test};
use serde::Deserialize;

use crate::algorithm::{Algorithm, Failure, Nature, Order};
use crate::context::Context;
use crate::kernels::swaps;

/// Hill Climbing.
///
/// - Idea: from a random order, move to a strictly better neighbour until there is none. With a
///   budget of evaluations, climb from new starts until it is spent and keep the best top.
/// - Parameters: `ascent`, `neighbourhood`, `objective`.
/// - Cost: one pass over the coverage for each move.
/// - Source: Li, Harman and Hierons (2007), section 2.4; Williams and Kapfhammer (2010).
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HillClimbing {
    ascent: Ascent,
    neighbourhood: Neighbourhood,
    objective: Objective,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Ascent {
    /// The best neighbour, and the earliest among equals.
    #[default]
    Steepest,
    /// The first neighbour that is better.
    First,
}

/// Which test changes places with each of the others.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Neighbourhood {
    #[default]
    SwapFirst,
    SwapLast,
}

impl Algorithm for HillClimbing {
    fn order<'a>(
        &'a self,
        suite: &'a Suite,
        mut context: Context<'a>,
    ) -> Result<Order<'a>, Failure> {
        let mut best = self.climb(suite, &mut context);
        while context.meter.budget().is_some() && !context.meter.is_spent() {
            best = std::cmp::min_by_key(best, self.climb(suite, &mut context), |top| top.0);
        }
        Ok(Box::new(best.1.into_iter()))
    }

    fn nature(&self) -> Nature {
        Nature::Search
    }

    fn objective(&self) -> Objective {
        self.objective
    }
}

impl HillClimbing {
    fn climb(&self, suite: &Suite, context: &mut Context) -> (Fitness, Vec<Test>) {
        let meter = context.meter;
        let mut order = context.rng.permutation(suite.len());
        let mut fitness = self.objective.fitness(suite, order.iter().copied());
        meter.evaluated(fitness);
        while suite.len() > 1 {
            let (pivot, neighbours) = match self.neighbourhood {
                Neighbourhood::SwapFirst => (0, swaps::with_first(suite, self.objective, &order)),
                Neighbourhood::SwapLast => (
                    suite.len() - 1,
                    swaps::with_last(suite, self.objective, &order),
                ),
            };
            let mut better = neighbours
                .take_while(|_| !meter.is_spent())
                .inspect(|neighbour| _ = meter.evaluated(neighbour.fitness))
                .filter(move |neighbour| neighbour.fitness < fitness);
            let chosen = match self.ascent {
                Ascent::Steepest => better.min_by_key(|neighbour| neighbour.fitness),
                Ascent::First => better.next(),
            };
            let Some(neighbour) = chosen else { break };
            order.swap(pivot, neighbour.position);
            fitness = neighbour.fitness;
        }
        (fitness, order)
    }
}

use forerun_model::{Objective, Suite};
use serde::Deserialize;

use crate::algorithm::{Algorithm, Failure, Nature, Order};
use crate::context::Context;
use crate::kernels::first_covers::FirstCovers;
use crate::kernels::representation::Representation;
use crate::settings::Invalid;

const DEFAULT_EVALUATIONS: u64 = 10_000;

/// Simulated annealing.
///
/// - Idea: swap two random tests. Keep a swap that makes the fitness worse by the share `d` with
///   probability exp(−d / temperature), while the temperature falls geometrically.
/// - Parameters: `initial_temperature`, `final_temperature`, `objective`.
/// - Cost: one pass over the tests and elements for each evaluation.
/// - Source: Kirkpatrick, Gelatt and Vecchi (1983).
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Annealing {
    initial_temperature: f64,
    final_temperature: f64,
    objective: Objective,
}

impl Default for Annealing {
    fn default() -> Self {
        Self {
            initial_temperature: 0.01,
            final_temperature: 0.0001,
            objective: Objective::Apxc,
        }
    }
}

impl Algorithm for Annealing {
    fn order<'a>(&'a self, suite: &'a Suite, context: Context<'a>) -> Result<Order<'a>, Failure> {
        let Context {
            mut rng,
            meter,
            vectors,
            ..
        } = context;
        let mut evaluator = FirstCovers::<i32>::new(suite, self.objective, vectors);
        let mut current = evaluator.genes(&rng.permutation(suite.len()));
        let (mut proposal, mut best) = (current.clone(), current.clone());
        meter.evaluated(current.fitness);

        let steps = if suite.len() > 1 {
            meter
                .budget()
                .unwrap_or(DEFAULT_EVALUATIONS)
                .saturating_sub(1)
        } else {
            0
        };
        let cooling = libm::pow(
            self.final_temperature / self.initial_temperature,
            1.0 / steps as f64,
        );
        let mut temperature = self.initial_temperature;
        for _ in 0..steps {
            proposal.clone_from(&current);
            let (one, other) = rng.pair(suite.len());
            evaluator.swap(&mut proposal, one, other);
            if meter.evaluated(proposal.fitness) {
                best.clone_from(&proposal);
            }
            let worsening = proposal.fitness.saturating_sub(current.fitness);
            if worsening == 0
                || rng.chance(libm::exp(
                    -(worsening as f64 / current.fitness as f64) / temperature,
                ))
            {
                std::mem::swap(&mut current, &mut proposal);
            }
            temperature *= cooling;
        }
        Ok(Box::new(evaluator.order(&best).into_iter()))
    }

    fn nature(&self) -> Nature {
        Nature::Search
    }

    fn objective(&self) -> Objective {
        self.objective
    }

    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_within("initial_temperature", self.initial_temperature, 1e-12..=1e6)?;
        Invalid::unless_within(
            "final_temperature",
            self.final_temperature,
            1e-12..=self.initial_temperature,
        )
    }
}

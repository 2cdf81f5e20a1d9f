use forerun_model::Suite;
use serde::Deserialize;

use super::scored::{Score, Scored};
use crate::algorithm::{Algorithm, Failure, Learner, Nature, Order, without_history};
use crate::context::{Context, Need};
use crate::settings::Invalid;
use crate::ties::Ties;

/// Exponential decay.
///
/// - Idea: after each run, a score P becomes alpha × (1 if the test failed) + (1 − alpha) × P.
/// - Parameters: `alpha`, `per_cost`, `ties`.
/// - Cost: a sort.
/// - Source: Kim and Porter (2002).
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Decay {
    alpha: f64,
    per_cost: bool,
    ties: Ties,
}

impl Default for Decay {
    fn default() -> Self {
        Self {
            alpha: 0.8,
            per_cost: false,
            ties: Ties::default(),
        }
    }
}

#[derive(Clone)]
struct DecayingScore {
    alpha: f64,
    score: f64,
}

impl Score for DecayingScore {
    fn update(&mut self, has_failed: bool) {
        self.score = self.alpha * f64::from(has_failed) + (1.0 - self.alpha) * self.score;
    }

    fn score(&self) -> f64 {
        self.score
    }
}

impl Algorithm for Decay {
    fn order<'a>(&'a self, suite: &'a Suite, context: Context<'a>) -> Result<Order<'a>, Failure> {
        without_history(self, suite, context)
    }

    fn learner(&self) -> Option<Box<dyn Learner + '_>> {
        Scored::learner(
            DecayingScore {
                alpha: self.alpha,
                score: 0.0,
            },
            self.per_cost,
            self.ties,
        )
    }

    fn nature(&self) -> Nature {
        self.ties.nature()
    }

    fn needs(&self) -> Vec<Need> {
        Need::History.with_costs_if(self.per_cost)
    }

    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_within("alpha", self.alpha, 0.0..=1.0)
    }
}

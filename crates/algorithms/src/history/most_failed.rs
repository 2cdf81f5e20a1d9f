use forerun_model::Suite;
use serde::Deserialize;

use super::scored::{Score, Scored};
use crate::algorithm::{Algorithm, Failure, Learner, Nature, Order, without_history};
use crate::context::{Context, Need};
use crate::ties::Ties;

/// Most failed first.
///
/// - Idea: the test with the greatest share of failed runs goes first.
/// - Parameters: `per_cost`, `ties`.
/// - Cost: a sort.
/// - Source: as for `recently-failed`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MostFailed {
    per_cost: bool,
    ties: Ties,
}

#[derive(Clone, Default)]
struct FailureRate {
    runs: u32,
    failures: u32,
}

impl Score for FailureRate {
    fn update(&mut self, has_failed: bool) {
        self.runs += 1;
        self.failures += u32::from(has_failed);
    }

    fn score(&self) -> f64 {
        f64::from(self.failures) / f64::from(self.runs)
    }
}

impl Algorithm for MostFailed {
    fn order<'a>(&'a self, suite: &'a Suite, context: Context<'a>) -> Result<Order<'a>, Failure> {
        without_history(self, suite, context)
    }

    fn learner(&self) -> Option<Box<dyn Learner + '_>> {
        Scored::learner(FailureRate::default(), self.per_cost, self.ties)
    }

    fn nature(&self) -> Nature {
        self.ties.nature()
    }

    fn needs(&self) -> Vec<Need> {
        Need::History.with_costs_if(self.per_cost)
    }
}

use forerun_model::Suite;
use serde::Deserialize;

use super::scored::{Score, Scored};
use crate::algorithm::{Algorithm, Failure, Learner, Nature, Order, without_history};
use crate::context::{Context, Need};
use crate::ties::Ties;

/// Recently failed first.
///
/// - Idea: the test with the fewest runs since it last failed goes first. Its score is one over
///   one more than that number, or zero if it has never failed.
/// - Parameters: `per_cost`, `ties`.
/// - Cost: a sort.
/// - Source: Ling, Agrawal and Menzies, *How Different is Test Case Prioritization for Open and
///   Closed Source Projects?*
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RecentlyFailed {
    per_cost: bool,
    ties: Ties,
}

#[derive(Clone)]
struct RunsSinceFailure(Option<u32>);

impl Score for RunsSinceFailure {
    fn update(&mut self, has_failed: bool) {
        self.0 = if has_failed {
            Some(0)
        } else {
            self.0.map(|runs| runs + 1)
        };
    }

    fn score(&self) -> f64 {
        self.0.map_or(0.0, |runs| 1.0 / f64::from(runs + 1))
    }
}

impl Algorithm for RecentlyFailed {
    fn order<'a>(&'a self, suite: &'a Suite, context: Context<'a>) -> Result<Order<'a>, Failure> {
        without_history(self, suite, context)
    }

    fn learner(&self) -> Option<Box<dyn Learner + '_>> {
        Scored::learner(RunsSinceFailure(None), self.per_cost, self.ties)
    }

    fn nature(&self) -> Nature {
        self.ties.nature()
    }

    fn needs(&self) -> Vec<Need> {
        Need::History.with_costs_if(self.per_cost)
    }
}

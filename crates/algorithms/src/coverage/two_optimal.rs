use forerun_model::Suite;
use serde::Deserialize;

use super::restart::Restart;
use crate::algorithm::{Algorithm, Failure, Nature, Order};
use crate::context::Context;
use crate::kernels::pairs::Pairs;
use crate::ties::{Ties, covering_and_empty};

/// 2-Optimal Greedy.
///
/// - Idea: take the two tests that together add most, the first pair by precedence among equals.
///   When no test adds anything, restart.
/// - Parameters: `pair_order`, `ties`, `restart`.
/// - Cost: at worst every pair at every step; bounds rule most of them out.
/// - Source: Li, Harman and Hierons (2007), section 2.3.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TwoOptimal {
    pair_order: PairOrder,
    ties: Ties,
    restart: Restart,
}

/// Which of a pair's tests runs first. The paper does not say.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PairOrder {
    /// The one that would win a tie.
    #[default]
    Suite,
    /// The one that adds more on its own.
    LargerFirst,
}

impl TwoOptimal {
    pub fn with(pair_order: PairOrder) -> Self {
        Self {
            pair_order,
            ..Self::default()
        }
    }

    /// The next pair, or all the remaining tests once there is no more choice.
    fn step(&self, pairs: &mut Pairs) -> Vec<usize> {
        if pairs.remaining() < 2 {
            return pairs.take_rest();
        }
        if pairs.add_nothing() {
            if pairs.has_started() && !self.restart.is_due(pairs.is_all_covered()) {
                return pairs.take_rest();
            }
            pairs.restart();
        }
        let [earlier, later] = pairs.take_best();
        if self.pair_order == PairOrder::LargerFirst && later.gain > earlier.gain {
            return vec![later.test, earlier.test];
        }
        vec![earlier.test, later.test]
    }
}

impl Algorithm for TwoOptimal {
    fn order<'a>(
        &'a self,
        suite: &'a Suite,
        mut context: Context<'a>,
    ) -> Result<Order<'a>, Failure> {
        let (covering, empty) =
            covering_and_empty(suite, self.ties.precedence(suite, &mut context.rng));
        let mut pairs = Pairs::new(suite, covering, context.meter, context.vectors);
        let steps =
            std::iter::from_fn(move || (pairs.remaining() > 0).then(|| self.step(&mut pairs)));
        Ok(Box::new(steps.flatten().chain(empty)))
    }

    fn nature(&self) -> Nature {
        self.ties.nature()
    }
}

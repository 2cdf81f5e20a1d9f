use forerun_model::Suite;
use serde::Deserialize;

use crate::kernels::pairs::Pairs;
use crate::{Algorithm, Context, Failure, Nature, Order, covering_and_empty};

/// 2-Optimal Greedy.
///
/// - Idea: take the two tests that together add most, the first pair in suite order among equals.
///   When no test adds anything, forget the coverage and go on.
/// - Parameters: `pair_order`.
/// - Cost: at worst every pair at every step; bounds rule most of them out.
/// - Source: Li, Harman and Hierons (2007), section 2.3.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TwoOptimal {
    pub(crate) pair_order: PairOrder,
}

/// Which of a pair's tests runs first. The paper does not say.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum PairOrder {
    #[default]
    Suite,
    /// The one that adds more on its own.
    LargerFirst,
}

impl Algorithm for TwoOptimal {
    fn order<'a>(&'a self, suite: &'a Suite, context: Context<'a>) -> Result<Order<'a>, Failure> {
        let (covering, empty) = covering_and_empty(suite);
        let mut pairs = Pairs::new(suite, covering, context.meter);
        let steps = std::iter::from_fn(move || {
            if pairs.remaining() < 2 {
                return pairs.take_last().map(|test| vec![test]);
            }
            if pairs.add_nothing() {
                pairs.start_afresh();
            }
            let [earlier, later] = pairs.take_best();
            let turned = self.pair_order == PairOrder::LargerFirst && later.gain > earlier.gain;
            Some(if turned {
                vec![later.test, earlier.test]
            } else {
                vec![earlier.test, later.test]
            })
        });
        Ok(Box::new(steps.flatten().chain(empty)))
    }

    fn nature(&self) -> Nature {
        Nature::Deterministic
    }
}

use forerun_model::{Objective, Suite};
use serde::Deserialize;

use crate::kernels::gains::Gains;
use crate::{Algorithm, Context, Failure, Meter, Nature, Order, covering_and_empty};

/// Additional Greedy.
///
/// - Idea: take the test that adds most, the earliest among equals. When none adds anything,
///   forget the coverage and go on.
/// - Parameters: none.
/// - Cost: one pass over the remaining coverage for each fresh start.
/// - Source: Li, Harman and Hierons (2007), section 2.2.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Additional {}

impl Algorithm for Additional {
    fn order<'a>(&'a self, suite: &'a Suite, context: Context<'a>) -> Result<Order<'a>, Failure> {
        Ok(by_gain_per_cost(suite, Objective::Apxc, context.meter))
    }

    fn nature(&self) -> Nature {
        Nature::Deterministic
    }
}

/// Additional Greedy on gain per cost, where the objective says what a test costs.
pub(crate) fn by_gain_per_cost<'a>(
    suite: &'a Suite,
    objective: Objective,
    meter: &'a Meter,
) -> Order<'a> {
    let (covering, empty) = covering_and_empty(suite);
    let mut gains = Gains::new(suite, objective, &covering, meter);
    let picks = covering.into_iter().map(move |_| {
        if gains.are_all_zero() {
            gains.start_afresh();
        }
        gains.take_best()
    });
    Box::new(picks.chain(empty))
}

use forerun_model::{Objective, Suite};
use serde::Deserialize;

use crate::additional::by_gain_per_cost;
use crate::{Algorithm, Context, Failure, Nature, Order};

/// Ratio greedy.
///
/// - Idea: Additional Greedy on new elements per cost. A test that costs nothing goes first if it
///   adds anything.
/// - Parameters: none.
/// - Cost: as Additional Greedy.
/// - Source: Williams and Kapfhammer (2010), where it is GRD.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ratio {}

impl Algorithm for Ratio {
    fn order<'a>(&'a self, suite: &'a Suite, context: Context<'a>) -> Result<Order<'a>, Failure> {
        Ok(by_gain_per_cost(suite, Objective::Ce, context.meter))
    }

    fn nature(&self) -> Nature {
        Nature::Deterministic
    }
}

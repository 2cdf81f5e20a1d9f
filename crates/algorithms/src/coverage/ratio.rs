use forerun_model::{Objective, Suite};
use serde::Deserialize;

use super::additional::by_gain_per_cost;
use super::restart::Restart;
use crate::algorithm::{Algorithm, Failure, Nature, Order};
use crate::context::Context;
use crate::ties::Ties;

/// Ratio greedy.
///
/// - Idea: Additional Greedy on new elements per cost. A test that costs nothing goes first if it
///   adds anything.
/// - Parameters: `ties`, `restart`.
/// - Cost: as Additional Greedy.
/// - Source: Williams and Kapfhammer (2010), where it is GRD.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ratio {
    ties: Ties,
    restart: Restart,
}

impl Ratio {
    pub fn with(ties: Ties) -> Self {
        Self {
            ties,
            ..Self::default()
        }
    }
}

impl Algorithm for Ratio {
    fn order<'a>(
        &'a self,
        suite: &'a Suite,
        mut context: Context<'a>,
    ) -> Result<Order<'a>, Failure> {
        let precedence = self.ties.precedence(suite, &mut context.rng);
        Ok(by_gain_per_cost(
            suite,
            Objective::Ce,
            precedence,
            self.restart,
            context.meter,
        ))
    }

    fn nature(&self) -> Nature {
        self.ties.nature()
    }
}

use forerun_model::Suite;
use serde::Deserialize;

use crate::algorithm::{Algorithm, Failure, Nature, Order};
use crate::context::Context;
use crate::sorting::sort_descending;
use crate::ties::Ties;

/// Greedy.
///
/// - Idea: the tests that cover most go first, whatever the others cover.
/// - Parameters: `ties`.
/// - Cost: a sort.
/// - Source: Li, Harman and Hierons (2007), section 2.1.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Greedy {
    ties: Ties,
}

impl Algorithm for Greedy {
    fn order<'a>(
        &'a self,
        suite: &'a Suite,
        mut context: Context<'a>,
    ) -> Result<Order<'a>, Failure> {
        let mut order = self.ties.precedence(suite, &mut context.rng);
        sort_descending(&mut order, |test| suite.size(test).into());
        context.meter.count(suite.len());
        Ok(Box::new(order.into_iter()))
    }

    fn nature(&self) -> Nature {
        self.ties.nature()
    }
}

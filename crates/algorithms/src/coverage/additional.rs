use forerun_model::{Objective, Suite, Test};
use serde::Deserialize;

use super::restart::Restart;
use crate::algorithm::{Algorithm, Failure, Nature, Order};
use crate::context::Context;
use crate::kernels::gains::Gains;
use crate::meter::Meter;
use crate::ties::{Ties, covering_and_empty};

/// Additional Greedy.
///
/// - Idea: take the test that adds most. When none adds anything, restart: forget the coverage.
/// - Parameters: `ties`, `restart`.
/// - Cost: one pass over the remaining coverage for each restart.
/// - Source: Li, Harman and Hierons (2007), section 2.2.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Additional {
    ties: Ties,
    restart: Restart,
}

impl Additional {
    pub fn with(ties: Ties) -> Self {
        Self {
            ties,
            ..Self::default()
        }
    }
}

impl Algorithm for Additional {
    fn order<'a>(
        &'a self,
        suite: &'a Suite,
        mut context: Context<'a>,
    ) -> Result<Order<'a>, Failure> {
        let precedence = self.ties.precedence(suite, &mut context.rng);
        Ok(by_gain_per_cost(
            suite,
            Objective::Apxc,
            precedence,
            self.restart,
            context.meter,
        ))
    }

    fn nature(&self) -> Nature {
        self.ties.nature()
    }
}

/// Additional Greedy on gain per cost, where the objective says what a test costs. The earlier
/// test in `precedence` wins a tie.
pub fn by_gain_per_cost<'a>(
    suite: &'a Suite,
    objective: Objective,
    precedence: Vec<Test>,
    restart: Restart,
    meter: &'a Meter,
) -> Order<'a> {
    let (covering, empty) = covering_and_empty(suite, precedence);
    let mut gains = Gains::new(suite, objective, &covering, meter);
    let mut tied_rest: Option<std::vec::IntoIter<Test>> = None;
    let picks = (0..covering.len()).map_while(move |taken| {
        if gains.are_all_zero() && tied_rest.is_none() {
            if taken == 0 || restart.is_due(gains.is_all_covered()) {
                gains.restart();
            } else {
                tied_rest = Some(gains.remaining().into_iter());
            }
        }
        match &mut tied_rest {
            Some(rest) => rest.next(),
            None => Some(gains.take_best()),
        }
    });
    Box::new(picks.chain(empty))
}

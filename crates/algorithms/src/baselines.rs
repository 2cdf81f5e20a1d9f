//! The orders that others are measured against.

use forerun_model::{Objective, Suite};
use serde::Deserialize;

use crate::algorithm::{Algorithm, Failure, Nature, Order};
use crate::context::{Context, Need};
use crate::coverage::additional::by_gain_per_cost;
use crate::coverage::restart::Restart;
use crate::sorting::sort_ascending;
use crate::ties::Ties;

/// Every order is as likely as any other.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Random {}

impl Algorithm for Random {
    fn order<'a>(
        &'a self,
        suite: &'a Suite,
        mut context: Context<'a>,
    ) -> Result<Order<'a>, Failure> {
        Ok(Box::new(context.rng.permutation(suite.len()).into_iter()))
    }

    fn needs(&self) -> Vec<Need> {
        Vec::new()
    }
}

/// The suite as it is.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Original {}

impl Algorithm for Original {
    fn order<'a>(&'a self, suite: &'a Suite, _: Context<'a>) -> Result<Order<'a>, Failure> {
        Ok(Box::new(0..suite.len()))
    }

    fn nature(&self) -> Nature {
        Nature::Deterministic
    }

    fn needs(&self) -> Vec<Need> {
        Vec::new()
    }
}

/// The cheapest tests first.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Quickest {
    ties: Ties,
}

impl Algorithm for Quickest {
    fn order<'a>(
        &'a self,
        suite: &'a Suite,
        mut context: Context<'a>,
    ) -> Result<Order<'a>, Failure> {
        let mut order = self.ties.precedence(suite, &mut context.rng);
        sort_ascending(&mut order, |test| suite.costs()[test]);
        Ok(Box::new(order.into_iter()))
    }

    fn nature(&self) -> Nature {
        self.ties.nature()
    }

    fn needs(&self) -> Vec<Need> {
        vec![Need::Costs]
    }
}

/// Additional Greedy on the faults themselves, with the true costs and severities. Where each test
/// detects one fault at most, as in a replay, no order finds the faults sooner.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Oracle {
    per_cost: bool,
    ties: Ties,
}

impl Default for Oracle {
    fn default() -> Self {
        Self {
            per_cost: true,
            ties: Ties::default(),
        }
    }
}

impl Algorithm for Oracle {
    fn order<'a>(
        &'a self,
        faults: &'a Suite,
        mut context: Context<'a>,
    ) -> Result<Order<'a>, Failure> {
        let (objective, faults) = if self.per_cost {
            (Objective::Ce, faults.by_severity())
        } else {
            (Objective::Apxc, faults)
        };
        let precedence = self.ties.precedence(faults, &mut context.rng);
        Ok(by_gain_per_cost(
            faults,
            objective,
            precedence,
            Restart::NoGain,
            context.meter,
        ))
    }

    fn nature(&self) -> Nature {
        self.ties.nature()
    }

    fn needs(&self) -> Vec<Need> {
        vec![Need::Faults]
    }
}

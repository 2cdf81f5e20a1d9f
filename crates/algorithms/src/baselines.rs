//! The three orders that ignore coverage.

use forerun_model::{Suite, Test};
use serde::Deserialize;

use crate::{Algorithm, Context, Failure, Nature, Order};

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
}

/// The cheapest tests first, in suite order among equals.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Quickest {}

impl Algorithm for Quickest {
    fn order<'a>(&'a self, suite: &'a Suite, _: Context<'a>) -> Result<Order<'a>, Failure> {
        let mut order: Vec<Test> = (0..suite.len()).collect();
        order.sort_by_key(|&test| suite.costs()[test]);
        Ok(Box::new(order.into_iter()))
    }

    fn nature(&self) -> Nature {
        Nature::Deterministic
    }

    fn needs_costs(&self) -> bool {
        true
    }
}

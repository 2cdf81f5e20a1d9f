use std::cmp::Reverse;

use forerun_model::{Suite, Test};
use serde::Deserialize;

use crate::{Algorithm, Context, Failure, Nature, Order};

/// Greedy.
///
/// - Idea: the tests that cover most go first, whatever the others cover.
/// - Parameters: none.
/// - Cost: a sort.
/// - Source: Li, Harman and Hierons (2007), section 2.1.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Greedy {}

impl Algorithm for Greedy {
    fn order<'a>(&'a self, suite: &'a Suite, context: Context<'a>) -> Result<Order<'a>, Failure> {
        let mut order: Vec<Test> = (0..suite.len()).collect();
        order.sort_by_key(|&test| Reverse(suite.size(test)));
        context.meter.count(suite.len());
        Ok(Box::new(order.into_iter()))
    }

    fn nature(&self) -> Nature {
        Nature::Deterministic
    }
}

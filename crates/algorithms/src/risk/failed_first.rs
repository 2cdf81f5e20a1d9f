use forerun_model::{Suite, Test, TestRun};
use serde::Deserialize;

use super::learner::{Risk, RiskLearner};
use crate::algorithm::{Algorithm, Failure, Learner, Nature, Order, without_history};
use crate::context::{Context, Need};
use crate::sorting::sort_descending;

/// The order of `forerun test`.
///
/// - Idea: whoever has just seen a test fail waits for that one, however slow it is. So the tests
///   that failed when they last ran go first, and both they and the others are ordered by risk.
/// - Parameters: those of `risk`.
/// - Cost: that of `risk`, and one more sort.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct FailedFirst(Risk);

impl Algorithm for FailedFirst {
    fn order<'a>(&'a self, suite: &'a Suite, context: Context<'a>) -> Result<Order<'a>, Failure> {
        without_history(self, suite, context)
    }

    fn learner(&self) -> Option<Box<dyn Learner + '_>> {
        Some(Box::new(FailedFirstLearner(RiskLearner::new(&self.0))))
    }

    fn nature(&self) -> Nature {
        self.0.nature()
    }

    fn needs(&self) -> Vec<Need> {
        self.0.needs()
    }
}

struct FailedFirstLearner(RiskLearner);

impl Learner for FailedFirstLearner {
    fn order(&mut self, suite: &Suite, context: Context) -> Result<Vec<Test>, Failure> {
        let mut order = self.0.order(suite, context)?;
        sort_descending(&mut order, |test| self.0.failed_last_time(test).into());
        Ok(order)
    }

    fn learn(&mut self, results: &[TestRun]) {
        self.0.learn(results);
    }

    fn reasons(&self, test: Test) -> Vec<String> {
        self.0.reasons(test)
    }
}

use foldhash::HashMap;
use forerun_model::{Suite, Test, TestId, TestRun};
use serde::Deserialize;

use super::past::{Past, TestPast};
use super::suspicion::{Suspicion, Suspicions};
use crate::algorithm::{Algorithm, Failure, Learner, Nature, Order, without_history};
use crate::context::{Context, Need};
use crate::ties::{Ties, divisors};

/// The chance that a change breaks some test, which all tests share out among them.
const CHANCE_OF_BREAKING: f64 = 0.25;

/// Risk first.
///
/// - Idea: the test with the most chance of failing per second goes first. That chance is the sum
///   of two: one learned from earlier builds, and one from the test's nearness to the change.
/// - Parameters: `per_cost`, `ties`.
/// - Cost: two passes over the coverage, and three sorts.
#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Risk {
    per_cost: bool,
    ties: Ties,
}

impl Default for Risk {
    fn default() -> Self {
        Self {
            per_cost: true,
            ties: Ties::default(),
        }
    }
}

impl Algorithm for Risk {
    fn order<'a>(&'a self, suite: &'a Suite, context: Context<'a>) -> Result<Order<'a>, Failure> {
        without_history(self, suite, context)
    }

    fn learner(&self) -> Option<Box<dyn Learner + '_>> {
        Some(Box::new(RiskLearner::new(self)))
    }

    fn nature(&self) -> Nature {
        self.ties.nature()
    }

    fn needs(&self) -> Vec<Need> {
        Vec::new()
    }
}

pub(super) struct RiskLearner {
    settings: Risk,
    past: Past,
    grounds: Grounds,
}

/// What the last order rested on, for each of its tests.
#[derive(Default)]
struct Grounds {
    records: Vec<TestPast>,
    suspicions: Option<Suspicions>,
    costs: Vec<f64>,
}

impl Learner for RiskLearner {
    fn order(&mut self, suite: &Suite, mut context: Context) -> Result<Vec<Test>, Failure> {
        let costs = if self.settings.per_cost {
            divisors(suite)
        } else {
            vec![1.0; suite.len()]
        };
        let ids = context
            .evidence
            .ids
            .filter(|_| !self.past.is_empty())
            .unwrap_or_default();
        let records: Vec<TestPast> = ids.iter().map(|&id| self.past.record(id)).collect();
        let is_new: Vec<bool> = records.iter().map(TestPast::is_new).collect();
        let suspicions = Suspicions::of(suite, &context, &is_new);

        let mut risks = match &suspicions {
            Some(suspicions) => {
                self.risks_of_change(&suspicions.tests, &costs, suite, &mut context)
            }
            None if records.is_empty() => costs.iter().map(|cost| 1.0 / cost).collect(),
            None => vec![0.0; suite.len()],
        };
        for (test, record) in records.iter().enumerate() {
            risks[test] += self.past.chance(record, suite.len()) / costs[test];
        }
        self.grounds = Grounds {
            records,
            suspicions,
            costs,
        };
        Ok(self
            .settings
            .ties
            .descending(&risks, suite, &mut context.rng))
    }

    fn learn(&mut self, results: &[TestRun]) {
        self.past.learn(results);
    }

    fn reasons(&self, test: Test) -> Vec<String> {
        let Grounds {
            records,
            suspicions,
            costs,
        } = &self.grounds;
        let mut reasons = Vec::from_iter(records.get(test).and_then(TestPast::reason));
        reasons.extend(
            suspicions
                .iter()
                .flat_map(|suspicions| suspicions.reasons(test)),
        );
        let slower = costs.iter().filter(|&&cost| cost > costs[test]).count();
        if 2 * slower >= costs.len() {
            reasons.push(format!(
                "is quicker than {}% of the tests",
                100 * slower / costs.len()
            ));
        }
        reasons
    }
}

impl RiskLearner {
    pub(super) fn new(settings: &Risk) -> Self {
        Self {
            settings: settings.clone(),
            past: Past::default(),
            grounds: Grounds::default(),
        }
    }

    /// Whether this test of the last order failed when it last ran.
    pub(super) fn failed_last_time(&self, test: Test) -> bool {
        let record = self.grounds.records.get(test);
        record.is_some_and(TestPast::failed_last_time)
    }

    fn risks_of_change(
        &self,
        suspicions: &[Suspicion],
        costs: &[f64],
        suite: &Suite,
        context: &mut Context,
    ) -> Vec<f64> {
        let total: f64 = suspicions.iter().map(|suspicion| suspicion.weight).sum();
        let mut risks: Vec<f64> = suspicions
            .iter()
            .zip(costs)
            .map(|(suspicion, cost)| CHANCE_OF_BREAKING * suspicion.weight / total / cost)
            .collect();
        // Tests that are alike tend to fail together, so each that has passed lowers the chance of
        // the next: much for the cases of one function, and a little for the tests of one file.
        self.discount(&mut risks, suite, context, |id| id.function(), |rank| rank);
        self.discount(&mut risks, suite, context, |id| id.scope(), f64::sqrt);
        risks
    }

    /// Divides each risk by a function of its rank in its group, from 1.
    fn discount(
        &self,
        risks: &mut [f64],
        suite: &Suite,
        context: &mut Context,
        group_of: fn(TestId<'_>) -> &str,
        divisor: fn(f64) -> f64,
    ) {
        let mut ranks: HashMap<&str, f64> = HashMap::default();
        for test in self
            .settings
            .ties
            .descending(risks, suite, &mut context.rng)
        {
            let Some(name) = context.names.get(test) else {
                continue;
            };
            let rank = ranks.entry(group_of(TestId(name))).or_default();
            *rank += 1.0;
            risks[test] /= divisor(*rank);
        }
    }
}

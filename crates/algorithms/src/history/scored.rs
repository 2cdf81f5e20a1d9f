//! What the history algorithms share: each keeps a score for every test, and the highest goes first.

use forerun_model::{Suite, Test, TestRun};

use crate::algorithm::{Failure, Learner};
use crate::context::Context;
use crate::ties::{Ties, divisors};

/// What one algorithm remembers of one test.
pub trait Score: Clone {
    fn update(&mut self, has_failed: bool);
    fn score(&self) -> f64;
}

pub struct Scored<R> {
    blank: R,
    /// By the tests' numbers in the history. `None` for a test that has never run.
    records: Vec<Option<R>>,
    per_cost: bool,
    ties: Ties,
}

impl<R: Score + 'static> Scored<R> {
    pub fn learner(blank: R, per_cost: bool, ties: Ties) -> Option<Box<dyn Learner>> {
        Some(Box::new(Self {
            blank,
            records: Vec::new(),
            per_cost,
            ties,
        }))
    }
}

impl<R: Score> Learner for Scored<R> {
    /// Tests that have never run go first. Counting cost, the cheaper test wins a tie.
    fn order(&mut self, suite: &Suite, mut context: Context) -> Result<Vec<Test>, Failure> {
        let costs = if self.per_cost {
            divisors(suite)
        } else {
            vec![1.0; suite.len()]
        };
        let mut scores = vec![f64::INFINITY; suite.len()];
        for (test, &id) in context.evidence.ids.into_iter().flatten().enumerate() {
            if let Some(Some(record)) = self.records.get(id as usize) {
                scores[test] = record.score() / costs[test];
            }
        }
        let mut order = self.ties.precedence(suite, &mut context.rng);
        order.sort_by(|&a, &b| {
            scores[b]
                .total_cmp(&scores[a])
                .then(costs[a].total_cmp(&costs[b]))
        });
        Ok(order)
    }

    fn learn(&mut self, results: &[TestRun]) {
        for run in results {
            let id = run.test as usize;
            self.records.resize(self.records.len().max(id + 1), None);
            self.records[id]
                .get_or_insert_with(|| self.blank.clone())
                .update(run.has_failed);
        }
    }
}

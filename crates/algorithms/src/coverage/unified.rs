use std::cmp::Reverse;
use std::collections::BinaryHeap;

use forerun_model::{Objective, Suite, Test};
use serde::Deserialize;

use super::restart::Restart;
use crate::algorithm::{Algorithm, Failure, Nature, Order};
use crate::context::Context;
use crate::kernels::equals::queues_of_equals;
use crate::meter::Meter;
use crate::settings::Invalid;
use crate::ties::{Ties, covering_and_empty, ranks};

/// The unified greedy algorithm, which lies between Greedy and Additional Greedy.
///
/// - Idea: take the test whose elements weigh most. Then multiply the weight of each of its
///   elements by 1 − p, since it has found a fault there with the chance p.
/// - Parameters: `p`, from 0 (Greedy) to 1 (Additional Greedy); `ties`; `restart`.
/// - Cost: a pass over a test's coverage each time that it may be the best.
/// - Source: Zhang, Hao, Zhang, Rothermel and Mei (2013), the basic model.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Unified {
    p: f64,
    ties: Ties,
    restart: Restart,
}

impl Default for Unified {
    fn default() -> Self {
        Self {
            p: 0.5,
            ties: Ties::default(),
            restart: Restart::default(),
        }
    }
}

/// A queue's gain, its next test's rank, and its index. The bits of a number that is not negative
/// compare as the number does.
type Bound = (u64, Reverse<usize>, usize);

struct State<'a> {
    settings: &'a Unified,
    suite: &'a Suite,
    meter: &'a Meter,
    ranks: Vec<usize>,
    queues: Vec<Vec<Test>>,
    weights: Vec<f64>,
    /// Gains only ever fall, so an old one bounds the present one.
    bounds: BinaryHeap<Bound>,
}

impl Algorithm for Unified {
    fn order<'a>(
        &'a self,
        suite: &'a Suite,
        mut context: Context<'a>,
    ) -> Result<Order<'a>, Failure> {
        let precedence = self.ties.precedence(suite, &mut context.rng);
        let ranks = ranks(&precedence);
        let (covering, empty) = covering_and_empty(suite, precedence);
        let mut state = State {
            settings: self,
            suite,
            meter: context.meter,
            ranks,
            queues: queues_of_equals(suite, Objective::Apxc, &covering),
            weights: Vec::new(),
            bounds: BinaryHeap::new(),
        };
        state.restart();
        Ok(Box::new(
            std::iter::from_fn(move || state.take_best()).chain(empty),
        ))
    }

    fn nature(&self) -> Nature {
        self.ties.nature()
    }

    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_within("p", self.p, 0.0..=1.0)
    }
}

impl State<'_> {
    fn restart(&mut self) {
        self.weights = self
            .suite
            .weights()
            .iter()
            .copied()
            .map(f64::from)
            .collect();
        self.bounds = (0..self.queues.len())
            .filter_map(|queue| self.bound(queue))
            .collect();
    }

    fn bound(&self, queue: usize) -> Option<Bound> {
        let &test = self.queues[queue].last()?;
        let gain: f64 = self
            .suite
            .row(test)
            .iter()
            .map(|&element| self.weights[element as usize])
            .sum();
        self.meter.count(1);
        Some((gain.to_bits(), Reverse(self.ranks[test]), queue))
    }

    fn take_best(&mut self) -> Option<Test> {
        loop {
            let (_, _, queue) = self.bounds.pop()?;
            let Some(present @ (gain, ..)) = self.bound(queue) else {
                continue;
            };
            let is_best = self.bounds.peek().is_none_or(|rival| present > *rival);
            self.bounds.push(present);
            if !is_best {
                continue;
            }
            if gain == 0
                && self
                    .settings
                    .restart
                    .is_due(self.weights.iter().all(|&weight| weight == 0.0))
            {
                self.restart();
                continue;
            }
            let test = self.queues[queue].pop()?;
            // A test that adds nothing leaves every weight as it is.
            for &element in self.suite.row(test) {
                self.weights[element as usize] *= 1.0 - self.settings.p;
            }
            return Some(test);
        }
    }
}

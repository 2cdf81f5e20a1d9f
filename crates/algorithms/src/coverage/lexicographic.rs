use std::cmp::Reverse;
use std::collections::BinaryHeap;

use forerun_model::{Objective, Suite, Test};
use serde::Deserialize;

use crate::algorithm::{Algorithm, Failure, Nature, Order};
use crate::context::Context;
use crate::kernels::equals::queues_of_equals;
use crate::meter::Meter;
use crate::ties::{Ties, ranks};

/// Lexicographic Additional Greedy.
///
/// - Idea: take the test with the most elements not yet covered; among equals, the most covered
///   once, then twice, and so on. It needs no restart.
/// - Parameters: `ties`.
/// - Cost: a pass over a test's coverage each time that it may be the best.
/// - Source: Eghbali and Tahvildari (2016).
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lexicographic {
    ties: Ties,
}

/// How many of a test's elements have been covered how often, least often first.
type Profile = Vec<(Reverse<u32>, u32)>;

struct State<'a> {
    suite: &'a Suite,
    ranks: Vec<usize>,
    queues: Vec<Vec<Test>>,
    times_covered: Vec<u32>,
    /// All zeros, except while a profile is made.
    tally: Vec<u32>,
    /// Each queue's profile, its next test's rank and its index. Profiles only ever fall, so an old
    /// one bounds the present one.
    bounds: BinaryHeap<(Profile, Reverse<usize>, usize)>,
}

impl Algorithm for Lexicographic {
    fn order<'a>(
        &'a self,
        suite: &'a Suite,
        mut context: Context<'a>,
    ) -> Result<Order<'a>, Failure> {
        let precedence = self.ties.precedence(suite, &mut context.rng);
        let mut state = State {
            suite,
            ranks: ranks(&precedence),
            queues: queues_of_equals(suite, Objective::Apxc, &precedence),
            times_covered: vec![0; suite.weights().len()],
            tally: vec![0; suite.len() + 1],
            bounds: BinaryHeap::new(),
        };
        for queue in 0..state.queues.len() {
            let profile = state.profile(state.queues[queue][0]);
            state.push_bound(queue, profile);
        }
        Ok(Box::new(std::iter::from_fn(move || {
            state.take_best(context.meter)
        })))
    }

    fn nature(&self) -> Nature {
        self.ties.nature()
    }
}

impl State<'_> {
    fn push_bound(&mut self, queue: usize, profile: Profile) {
        if let Some(&test) = self.queues[queue].last() {
            self.bounds
                .push((profile, Reverse(self.ranks[test]), queue));
        }
    }

    fn take_best(&mut self, meter: &Meter) -> Option<Test> {
        loop {
            let (_, rank, queue) = self.bounds.pop()?;
            let present = (self.profile(self.queues[queue][0]), rank, queue);
            meter.count(1);
            if self.bounds.peek().is_some_and(|rival| *rival > present) {
                self.bounds.push(present);
                continue;
            }
            let test = self.queues[queue].pop()?;
            for &element in self.suite.row(test) {
                self.times_covered[element as usize] += 1;
            }
            self.push_bound(queue, present.0);
            return Some(test);
        }
    }

    fn profile(&mut self, test: Test) -> Profile {
        let mut levels = Vec::new();
        for &element in self.suite.row(test) {
            let times = self.times_covered[element as usize];
            if self.tally[times as usize] == 0 {
                levels.push(times);
            }
            self.tally[times as usize] += self.suite.weights()[element as usize];
        }
        levels.sort_unstable();
        let count = |times: u32| {
            (
                Reverse(times),
                std::mem::take(&mut self.tally[times as usize]),
            )
        };
        levels.into_iter().map(count).collect()
    }
}

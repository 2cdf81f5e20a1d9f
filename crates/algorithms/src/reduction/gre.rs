use std::cmp::Reverse;
use std::collections::BinaryHeap;

use forerun_model::{Budget, Matrix, Suite, Task, Test, subset_of_order};
use serde::Deserialize;

use crate::algorithm::{Algorithm, Failure, Nature};
use crate::context::Context;
use crate::kernels::supersets::Supersets;
use crate::ties::Ties;

/// GRE: greedy, redundant and essential.
///
/// - Idea: take the essential tests, which alone cover some element. Then drop each test that is
///   1-to-1 redundant, as another adds all that it adds, and take those that have become essential.
///   Only if there is none, take the test that adds most. Repeat.
/// - Parameters: `ties`.
/// - Cost: whenever a test loses an element, it is compared with the tests of its rarest one. That
///   is quadratic where all elements have many tests, though 64 are then compared at once.
/// - Source: Chen and Lau (1998).
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Gre {
    ties: Ties,
}

impl Algorithm for Gre {
    fn subset(
        &self,
        suite: &Suite,
        budget: Option<Budget>,
        mut context: Context,
    ) -> Result<Vec<Test>, Failure> {
        let precedence = self.ties.precedence(suite, &mut context.rng);
        let holders = suite.holders_among(&precedence);
        let mut state = State::new(suite, &precedence, &holders);
        state.take_essential();
        while state.missing > 0 {
            state.drop_redundant();
            if !state.take_essential() {
                state.take_greedily();
            }
        }
        Ok(subset_of_order(suite, budget, state.picks))
    }

    fn solves(&self, task: Task) -> bool {
        task == Task::Subset
    }

    fn nature(&self) -> Nature {
        self.ties.nature()
    }
}

/// Tests are numbered by their precedence, so the lower number wins a tie.
struct State<'a> {
    suite: &'a Suite,
    precedence: &'a [Test],
    holders: &'a Matrix,
    supersets: Supersets<'a>,
    /// What each test adds. That is 0 once it is taken or dropped.
    gains: Vec<u32>,
    /// Holds each test with a gain that it once had.
    queue: BinaryHeap<(u32, Reverse<usize>)>,
    /// For each element, how many tests would add it.
    counts: Vec<usize>,
    /// The elements whose count has fallen to 1.
    lone: Vec<usize>,
    /// The tests that have lost an element since they were last compared with the others.
    shrunk: Vec<usize>,
    is_shrunk: Vec<bool>,
    missing: u64,
    picks: Vec<Test>,
}

impl<'a> State<'a> {
    fn new(suite: &'a Suite, precedence: &'a [Test], holders: &'a Matrix) -> Self {
        let gains = Vec::from_iter(precedence.iter().map(|&test| suite.size(test)));
        let counts = Vec::from_iter(holders.rows().map(<[u32]>::len));
        Self {
            suite,
            precedence,
            holders,
            supersets: Supersets::new(suite, precedence, holders),
            queue: gains.iter().copied().zip((0..).map(Reverse)).collect(),
            gains,
            lone: (0..counts.len())
                .filter(|&element| counts[element] == 1)
                .collect(),
            counts,
            shrunk: (0..suite.len()).collect(),
            is_shrunk: vec![true; suite.len()],
            missing: suite.elements(),
            picks: Vec::new(),
        }
    }

    fn additions(&self, test: usize) -> Vec<usize> {
        let row = self.suite.row(self.precedence[test]);
        let mut additions = Vec::from_iter(row.iter().map(|&at| at as usize));
        additions.retain(|&element| self.counts[element] > 0);
        additions
    }

    fn open_holders(&self, element: usize) -> impl Iterator<Item = usize> {
        let holders = self.holders.row(element).iter().map(|&test| test as usize);
        holders.filter(|&test| self.gains[test] > 0)
    }

    /// Says whether there was any.
    fn take_essential(&mut self) -> bool {
        let lone = std::mem::take(&mut self.lone);
        let mut essential =
            Vec::from_iter(lone.iter().flat_map(|&element| self.open_holders(element)));
        essential.sort_unstable();
        essential.dedup();
        for &test in &essential {
            self.take(test);
        }
        !essential.is_empty()
    }

    fn take_greedily(&mut self) {
        while let Some((gain, Reverse(test))) = self.queue.pop() {
            if gain == self.gains[test] {
                return self.take(test);
            } else if self.gains[test] > 0 {
                self.queue.push((self.gains[test], Reverse(test)));
            }
        }
    }

    fn take(&mut self, test: usize) {
        self.picks.push(self.precedence[test]);
        for element in self.additions(test) {
            let weight = self.suite.weights()[element];
            self.counts[element] = 0;
            self.missing -= u64::from(weight);
            for holder in self.holders.row(element).iter().map(|&test| test as usize) {
                self.gains[holder] = self.gains[holder].saturating_sub(weight);
                if !std::mem::replace(&mut self.is_shrunk[holder], true) {
                    self.shrunk.push(holder);
                }
            }
        }
    }

    fn drop_redundant(&mut self) {
        while let Some(test) = self.shrunk.pop() {
            self.is_shrunk[test] = false;
            if self.gains[test] == 0 {
                continue;
            }
            let mut additions = self.additions(test);
            if self.is_redundant(test, &mut additions) {
                self.gains[test] = 0;
                for element in additions {
                    self.counts[element] -= 1;
                    self.lone
                        .extend((self.counts[element] == 1).then_some(element));
                }
            }
        }
    }

    /// Of two tests that add the same, the later is redundant.
    fn is_redundant(&self, test: usize, additions: &mut [usize]) -> bool {
        additions.sort_unstable_by_key(|&element| self.counts[element]);
        let merit = |test: usize| (self.gains[test], Reverse(test));
        self.supersets
            .any(additions, |other| merit(other) > merit(test))
    }
}

//! Finds the pair of tests that adds most, without trying every pair.
//!
//! For any set R of elements, a pair adds at most R and what each test adds outside R. With R as
//! what a good pair has in common, that bound is exact for it and rules out nearly all others.

use std::cmp::Reverse;
use std::ops::Range;

use forerun_model::{Objective, Suite, Test};

use super::equals::queues_of_equals;
use super::masked_sum::masked_sum;
use super::vector::Vectors;
use crate::meter::Meter;
use crate::ties::ranks;

/// A remaining test, with the elements that it still adds.
#[derive(Clone)]
pub struct Candidate {
    pub test: Test,
    pub gain: u32,
    cells: Range<usize>,
}

/// A joint gain and two candidates, the earlier first. The greater pair wins.
type Pair = (u32, Reverse<(usize, usize)>);

fn pair(gain: u32, one: usize, other: usize) -> Pair {
    (gain, Reverse((one.min(other), one.max(other))))
}

pub struct Pairs<'a> {
    suite: &'a Suite,
    meter: &'a Meter,
    remaining: Vec<Test>,
    ranks: Vec<usize>,
    /// For each test, the first that has the same row.
    first_equal: Vec<Test>,
    /// In order of precedence. Of the tests that add nothing, only the earliest can be in the best pair.
    candidates: Vec<Candidate>,
    cells: Vec<u32>,
    /// Each element's weight, or zero once it is covered. Zeros fill up the last 64.
    open: Vec<u32>,
    vectors: Vectors,
}

impl<'a> Pairs<'a> {
    /// `tests` are all those that cover something, in order of precedence.
    /// The first pair needs a restart too.
    pub fn new(suite: &'a Suite, tests: Vec<Test>, meter: &'a Meter, vectors: Vectors) -> Self {
        let mut first_equal = vec![0; suite.len()];
        for queue in queues_of_equals(suite, Objective::Apxc, &tests) {
            for &test in queue.iter() {
                first_equal[test] = queue[queue.len() - 1];
            }
        }
        Self {
            suite,
            meter,
            ranks: ranks(&tests),
            remaining: tests,
            first_equal,
            candidates: Vec::new(),
            cells: Vec::new(),
            open: Vec::new(),
            vectors,
        }
    }

    pub fn remaining(&self) -> usize {
        self.remaining.len()
    }

    pub fn take_rest(&mut self) -> Vec<Test> {
        std::mem::take(&mut self.remaining)
    }

    /// Whether nothing is left to cover in this round. It is also true before the first round.
    pub fn is_all_covered(&self) -> bool {
        self.open.iter().all(|&weight| weight == 0)
    }

    pub fn has_started(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn add_nothing(&self) -> bool {
        self.candidates.iter().all(|candidate| candidate.gain == 0)
    }

    pub fn restart(&mut self) {
        self.open = self.suite.weights().to_vec();
        self.open.resize(self.open.len().next_multiple_of(64), 0);
        self.cells.clear();
        self.candidates.clear();
        let mut equals_seen = vec![0u32; self.suite.len()];
        for &test in &self.remaining {
            // A pair has at most two equal tests, and further copies add nothing in this round.
            equals_seen[self.first_equal[test]] += 1;
            if equals_seen[self.first_equal[test]] > 2 {
                continue;
            }
            let start = self.cells.len();
            self.cells.extend_from_slice(self.suite.row(test));
            self.candidates.push(Candidate {
                test,
                gain: self.suite.size(test),
                cells: start..self.cells.len(),
            });
        }
    }

    /// Takes the best pair, in order of precedence.
    pub fn take_best(&mut self) -> [Candidate; 2] {
        let (_, Reverse((earlier, later))) = self.best_pair();
        let taken = [earlier, later].map(|index| self.candidates[index].clone());
        for index in [later, earlier] {
            self.set_aside(index);
            let test = self.candidates.remove(index).test;
            let position = self
                .remaining
                .partition_point(|&other| self.ranks[other] < self.ranks[test]);
            self.remaining.remove(position);
        }
        self.shrink();
        taken
    }

    fn best_pair(&mut self) -> Pair {
        let all = 0..self.candidates.len();
        let largest = all
            .clone()
            .min_by_key(|&index| Reverse(self.candidates[index].gain))
            .expect("two tests");
        self.set_aside(largest);
        let gain = self.candidates[largest].gain;
        let mut best = pair(0, usize::MAX, usize::MAX);
        for other in all.clone().filter(|&other| other != largest) {
            if pair(gain + self.candidates[other].gain, largest, other) > best {
                best = best.max(pair(gain + self.adds(other), largest, other));
            }
        }
        self.restore(largest);

        let (joint, Reverse((one, other))) = best;
        let common = self.candidates[one].gain + self.candidates[other].gain - joint;
        let shared: Vec<u32> = self
            .row(one)
            .iter()
            .copied()
            .filter(|element| self.row(other).binary_search(element).is_ok())
            .collect();
        for &element in shared.iter() {
            self.open[element as usize] = 0;
        }
        let beyond = |index: usize| {
            if shared.is_empty() {
                self.candidates[index].gain
            } else {
                self.adds(index)
            }
        };
        let mut ranked: Vec<(u32, usize)> = all
            .filter(|&index| self.candidates[index].gain + gain >= joint)
            .map(|index| (beyond(index), index))
            .collect();
        self.restore(one);
        let most = ranked.iter().map(|entry| entry.0).max().unwrap_or(0);
        ranked.retain(|&(beyond, _)| common + beyond + most >= joint);
        ranked.sort_unstable_by_key(|&(beyond, index)| (Reverse(beyond), index));

        for (at, &(own_beyond, one)) in ranked.iter().enumerate() {
            let gain = self.candidates[one].gain;
            let mut is_set_aside = false;
            for &(other_beyond, other) in &ranked[at + 1..] {
                if pair(common + own_beyond + other_beyond, one, other) <= best {
                    break;
                }
                if pair(gain + self.candidates[other].gain, one, other) > best {
                    if !std::mem::replace(&mut is_set_aside, true) {
                        self.set_aside(one);
                    }
                    best = best.max(pair(gain + self.adds(other), one, other));
                }
            }
            if is_set_aside {
                self.restore(one);
            }
        }
        best
    }

    fn row(&self, index: usize) -> &[u32] {
        &self.cells[self.candidates[index].cells.clone()]
    }

    fn adds(&self, index: usize) -> u32 {
        self.meter.count(1);
        let row = self.row(index);
        match self.suite.bits() {
            Some(bits) if row.len() > 8 * bits.words() => masked_sum(
                self.vectors,
                bits.row(self.candidates[index].test),
                &self.open,
            ),
            _ => row.iter().map(|&element| self.open[element as usize]).sum(),
        }
    }

    fn set_aside(&mut self, index: usize) {
        for &element in self.cells[self.candidates[index].cells.clone()].iter() {
            self.open[element as usize] = 0;
        }
    }

    fn restore(&mut self, index: usize) {
        for &element in &self.cells[self.candidates[index].cells.clone()] {
            self.open[element as usize] = self.suite.weights()[element as usize];
        }
    }

    /// Drops covered elements from the rows, and the candidates that this leaves without a chance.
    fn shrink(&mut self) {
        let (cells, open) = (self.cells.as_mut_slice(), self.open.as_slice());
        let (mut end, mut has_idle) = (0, false);
        self.candidates.retain_mut(|candidate| {
            let (start, mut gain) = (end, 0);
            for at in candidate.cells.clone() {
                let element = cells[at];
                let weight = open[element as usize];
                cells[end] = element;
                end += usize::from(weight > 0);
                gain += weight;
            }
            (candidate.gain, candidate.cells) = (gain, start..end);
            gain > 0 || !std::mem::replace(&mut has_idle, true)
        });
    }
}

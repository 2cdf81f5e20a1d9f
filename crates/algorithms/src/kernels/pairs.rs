//! Finds the pair of tests that adds most, without trying every pair.
//!
//! For any set R of elements, a pair adds at most R and what each test adds outside R. With R as
//! what a good pair has in common, that bound is exact for it and rules out nearly all others.

use std::cmp::Reverse;

use forerun_model::{Objective, Suite, Test};

use super::equals::queues_of_equals;
use super::round::Round;
use super::vector::Vectors;
use crate::meter::Meter;
use crate::ties::ranks;

/// A test of the best pair, with what it adds on its own.
pub struct Taken {
    pub test: Test,
    pub gain: u32,
}

/// A joint gain and two candidates, the earlier first. The greater pair wins.
type Pair = (u32, Reverse<(usize, usize)>);

fn pair(gain: u32, one: usize, other: usize) -> Pair {
    (gain, Reverse((one.min(other), one.max(other))))
}

/// What every pair with this gain beats.
fn last_pair(gain: u32) -> Pair {
    pair(gain, usize::MAX, usize::MAX)
}

pub struct Pairs<'a> {
    meter: &'a Meter,
    remaining: Vec<Test>,
    ranks: Vec<usize>,
    /// For each test, the first that has the same row.
    first_equal: Vec<Test>,
    round: Round<'a>,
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
            meter,
            ranks: ranks(&tests),
            remaining: tests,
            first_equal,
            round: Round::new(suite, vectors),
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
        self.round.is_all_covered()
    }

    pub fn has_started(&self) -> bool {
        self.round.has_started()
    }

    pub fn add_nothing(&self) -> bool {
        self.round.greatest_gain() == 0
    }

    pub fn restart(&mut self) {
        let mut equals_seen = vec![0u32; self.first_equal.len()];
        let mut candidates = self.remaining.clone();
        // A pair has at most two equal tests, and further copies add nothing in this round.
        candidates.retain(|&test| {
            equals_seen[self.first_equal[test]] += 1;
            equals_seen[self.first_equal[test]] <= 2
        });
        self.round.restart(&candidates);
    }

    /// Takes the best pair, in order of precedence.
    pub fn take_best(&mut self) -> [Taken; 2] {
        let (_, Reverse((earlier, later))) = self.best_pair();
        let taken = [earlier, later].map(|index| Taken {
            test: self.round.test(index),
            gain: self.round.gain(index),
        });
        for &Taken { test, .. } in &taken {
            let position = self
                .remaining
                .partition_point(|&other| self.ranks[other] < self.ranks[test]);
            self.remaining.remove(position);
        }
        self.round.take([earlier, later]);
        taken
    }

    fn best_pair(&mut self) -> Pair {
        let greatest = self.round.greatest_gain();
        let largest = self.round.find(0, |gain, _| gain >= greatest);
        let largest = largest.expect("some test has the greatest gain");
        let mut best = self.best_pair_with(largest);

        let (joint, Reverse((one, other))) = best;
        let common = self.round.gain(one) + self.round.gain(other) - joint;
        let ranked = self.contenders(largest, best, common);
        for (at, &(own_beyond, one)) in ranked.iter().enumerate() {
            let gain = self.round.gain(one);
            let mut is_set_aside = false;
            for &(other_beyond, other) in &ranked[at + 1..] {
                if pair(common + own_beyond + other_beyond, one, other) <= best {
                    break;
                }
                if pair(gain + self.round.gain(other), one, other) > best {
                    if !std::mem::replace(&mut is_set_aside, true) {
                        self.round.set_aside(one);
                    }
                    best = best.max(pair(gain + self.adds(other), one, other));
                }
            }
            if is_set_aside {
                self.round.restore(one);
            }
        }
        best
    }

    fn best_pair_with(&mut self, one: usize) -> Pair {
        let (mut best, mut next) = (last_pair(0), 0);
        self.round.set_aside(one);
        while let Some(other) = self.next_partner(one, next, best) {
            if other != one {
                best = best.max(pair(self.round.gain(one) + self.adds(other), one, other));
            }
            next = other + 1;
        }
        self.round.restore(one);
        best
    }

    /// The first candidate from `next` on that would beat `rival` if it shared nothing with `one`.
    fn next_partner(&self, one: usize, next: usize, rival: Pair) -> Option<usize> {
        let own = self.round.gain(one);
        let beats = |gain, other| pair(own + gain, one, other) > rival;
        self.round.find(next, beats)
    }

    /// The candidates that may be in a pair that beats `good`, each with what it adds beyond the
    /// `common` part of that pair. Those that add most come first.
    fn contenders(&mut self, largest: usize, good: Pair, common: u32) -> Vec<(u32, usize)> {
        let (joint, Reverse((one, other))) = good;
        let mut rival = good;
        if common > 0 {
            rival = last_pair(joint);
            self.round.set_aside_shared(one, other);
        }
        let (mut ranked, mut next, mut has_idle) = (Vec::new(), 0, false);
        while let Some(index) = self.next_partner(largest, next, rival) {
            next = index + 1;
            let gain = self.round.gain(index);
            // Of those that add nothing, only the earliest can be in the best pair.
            if gain > 0 || !std::mem::replace(&mut has_idle, true) {
                ranked.push((if common > 0 { self.adds(index) } else { gain }, index));
            }
        }
        self.round.restore(one);
        let most = ranked.iter().map(|entry| entry.0).max().unwrap_or(0);
        ranked.retain(|&(beyond, _)| common + beyond + most >= joint);
        ranked.sort_unstable_by_key(|&(beyond, index)| (Reverse(beyond), index));
        ranked
    }

    #[inline]
    fn adds(&self, index: usize) -> u32 {
        self.meter.count(1);
        self.round.adds(index)
    }
}

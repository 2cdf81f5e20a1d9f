//! What each remaining test would add, kept exact through an inverted index.
//!
//! Covering an element lowers the gain of each test that holds it, so a round from one fresh start
//! to the next reads the remaining coverage once. The best test is found through a heap of blocks
//! of tests, each filed under the best offer that it last had.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use forerun_model::{Matrix, Objective, Suite, Test};

use super::equals::queues_of_equals;
use crate::Meter;

const BLOCK: usize = 32;

/// A test with what it adds and costs. The greater has more gain per cost, or is earlier.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Offer {
    pub gain: u64,
    pub cost: u64,
    pub test: Test,
}

impl Offer {
    #[inline]
    pub fn compare_ratio(&self, other: &Self) -> Ordering {
        (self.gain * other.cost).cmp(&(other.gain * self.cost))
    }
}

impl Ord for Offer {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.compare_ratio(other).then(other.test.cmp(&self.test))
    }
}

impl PartialOrd for Offer {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

pub struct Gains<'a> {
    suite: &'a Suite,
    objective: Objective,
    meter: &'a Meter,
    /// The remaining tests of each distinct row.
    queues: Vec<Vec<Test>>,
    emptied_queues: usize,
    /// The cost and position of each queue's next test, in this round.
    heads: Vec<(u64, Test)>,
    /// By queue. An emptied queue starts a round at zero and goes below.
    gains: Vec<i32>,
    blocks: BinaryHeap<(Offer, usize)>,
    queues_by_element: Matrix,
    /// How many queues that still have tests cover each element.
    holders: Vec<u32>,
    round: u32,
    covered_in_round: Vec<u32>,
    /// The elements that the remaining tests cover, and those of them still open in this round.
    coverable: u64,
    open: u64,
}

impl<'a> Gains<'a> {
    /// `tests` are all those that cover something. The first round needs a fresh start too.
    pub fn new(suite: &'a Suite, objective: Objective, tests: &[Test], meter: &'a Meter) -> Self {
        let queues = queues_of_equals(suite, objective, tests);
        let queues_by_element = Matrix::columns_of(
            suite.weights().len(),
            queues.iter().map(|queue| suite.row(queue[0])),
        );
        Self {
            suite,
            objective,
            meter,
            queues,
            emptied_queues: 0,
            heads: Vec::new(),
            gains: Vec::new(),
            blocks: BinaryHeap::new(),
            holders: queues_by_element
                .rows()
                .map(|queues| queues.len() as u32)
                .collect(),
            queues_by_element,
            round: 0,
            covered_in_round: vec![0; suite.weights().len()],
            coverable: suite.elements(),
            open: 0,
        }
    }

    pub fn are_all_zero(&self) -> bool {
        self.open == 0
    }

    pub fn start_afresh(&mut self) {
        if self.emptied_queues * 3 > self.queues.len() {
            self.drop_emptied_queues();
        }
        self.round += 1;
        self.open = self.coverable;
        let heads = self.queues.iter().map(|queue| queue.last().copied());
        self.gains.clear();
        self.gains.extend(
            heads
                .clone()
                .map(|head| head.map_or(0, |test| self.suite.size(test) as i32)),
        );
        self.heads.clear();
        self.heads.extend(
            heads.map(|head| {
                head.map_or((0, 0), |test| (self.objective.cost(self.suite, test), test))
            }),
        );
        self.blocks = (0..self.queues.len().div_ceil(BLOCK))
            .filter_map(|block| self.best_in(block))
            .collect();
    }

    fn drop_emptied_queues(&mut self) {
        let mut next = 0..;
        let number = |queue: &Vec<Test>| {
            queue
                .first()
                .and_then(|_| next.next())
                .unwrap_or(Matrix::DROPPED)
        };
        let numbers: Vec<u32> = self.queues.iter().map(number).collect();
        self.queues.retain(|queue| !queue.is_empty());
        self.queues_by_element =
            Matrix::renumbered(self.queues_by_element.rows(), &numbers, self.queues.len());
        self.emptied_queues = 0;
    }

    /// Takes the best offer. Some gain must be above zero.
    pub fn take_best(&mut self) -> Test {
        loop {
            let (_, filed) = self.blocks.pop().expect("an open element has a test");
            let Some((offer, queue)) = self.best_in(filed / BLOCK) else {
                continue;
            };
            let is_best = self.blocks.peek().is_none_or(|(rival, _)| offer > *rival);
            self.blocks.push((offer, queue));
            if is_best {
                self.take(offer, queue);
                return offer.test;
            }
        }
    }

    fn best_in(&self, block: usize) -> Option<(Offer, usize)> {
        let queues = block * BLOCK..self.gains.len().min((block + 1) * BLOCK);
        self.meter.count(queues.len());
        let mut best: Option<(Offer, usize)> = None;
        for queue in queues.filter(|&queue| self.gains[queue] > 0) {
            let (cost, test) = self.heads[queue];
            let offer = Offer {
                gain: self.gains[queue] as u64,
                cost,
                test,
            };
            if best.is_none_or(|(leader, _)| offer > leader) {
                best = Some((offer, queue));
            }
        }
        best
    }

    fn take(&mut self, offer: Offer, queue: usize) {
        self.queues[queue].pop();
        let is_emptied = self.queues[queue].is_empty();
        self.emptied_queues += usize::from(is_emptied);
        self.open -= offer.gain;
        for element in self
            .suite
            .row(offer.test)
            .iter()
            .map(|&element| element as usize)
        {
            let weight = self.suite.weights()[element];
            self.holders[element] -= u32::from(is_emptied);
            if self.holders[element] == 0 {
                self.coverable -= u64::from(weight);
            }
            // A round's last test leaves gains that nobody will read.
            if self.open > 0 && self.covered_in_round[element] != self.round {
                self.covered_in_round[element] = self.round;
                let gains = self.gains.as_mut_slice();
                self.queues_by_element
                    .row(element)
                    .iter()
                    .for_each(|&holder| gains[holder as usize] -= weight as i32);
            }
        }
    }
}

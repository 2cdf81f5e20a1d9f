//! What each remaining test would add, kept exact through an inverted index.
//!
//! Covering an element lowers the gain of each test that holds it, so a round from one restart
//! to the next reads the remaining coverage once. The best test is found through a heap of blocks
//! of tests, each filed under the best candidate that it last had.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use forerun_model::{Matrix, Objective, Suite, Test};

use super::columns::{Columns, ROWS};
use super::equals::queues_of_equals;
use crate::meter::Meter;
use crate::sorting::sort_ascending;
use crate::ties::ranks;

const BLOCK: usize = 32;

/// A test with what it adds and costs. The greater has more gain per cost, or is earlier.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Candidate {
    pub gain: u64,
    pub cost: u64,
    pub test: Test,
}

impl Candidate {
    #[inline]
    pub fn compare_ratio(&self, other: &Self) -> Ordering {
        (self.gain * other.cost).cmp(&(other.gain * self.cost))
    }
}

impl Ord for Candidate {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.compare_ratio(other).then(other.test.cmp(&self.test))
    }
}

impl PartialOrd for Candidate {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The queues that cover each element.
enum Index<'a> {
    Lists(Matrix),
    Bits(Columns<'a>),
}

impl<'a> Index<'a> {
    fn of(suite: &'a Suite, queues: &[Vec<Test>]) -> Self {
        let tests = Vec::from_iter(queues.iter().map(|queue| queue[0]));
        match Columns::of(suite, &tests) {
            Some(columns) => Self::Bits(columns),
            None => Self::Lists(suite.holders_among(&tests)),
        }
    }

    fn holders(&self, element: usize) -> u32 {
        match self {
            Self::Lists(lists) => lists.row(element).len() as u32,
            Self::Bits(columns) => columns.holders(element),
        }
    }
}

pub struct Gains<'a> {
    suite: &'a Suite,
    objective: Objective,
    meter: &'a Meter,
    /// The remaining tests of each distinct row.
    queues: Vec<Vec<Test>>,
    emptied_queues: usize,
    /// All tests, each before those against which it wins a tie, and each one's position there.
    precedence: Vec<Test>,
    ranks: Vec<usize>,
    /// The cost and rank of each queue's next test. The candidates here hold ranks in place of tests.
    heads: Vec<(u64, Test)>,
    /// By queue. An emptied queue starts a round at zero and goes below.
    gains: Vec<i32>,
    /// The gains at the start of a round.
    sizes: Vec<i32>,
    blocks: BinaryHeap<(Candidate, usize)>,
    index: Index<'a>,
    /// The elements that the latest test was the first to cover.
    newly_covered: Vec<usize>,
    /// How many queues that still have tests cover each element.
    holders: Vec<u32>,
    round: u32,
    covered_in_round: Vec<u32>,
    /// The elements that the remaining tests cover, and those of them still open in this round.
    coverable: u64,
    open: u64,
    /// Whether this round's tests can cover all that the suite does.
    is_round_complete: bool,
}

impl<'a> Gains<'a> {
    /// `tests` are all those that cover something, in order of precedence.
    /// The first round needs a restart too.
    pub fn new(suite: &'a Suite, objective: Objective, tests: &[Test], meter: &'a Meter) -> Self {
        let queues = queues_of_equals(suite, objective, tests);
        let index = Index::of(suite, &queues);
        let mut gains = Self {
            suite,
            objective,
            meter,
            queues,
            emptied_queues: 0,
            heads: Vec::new(),
            gains: Vec::new(),
            sizes: Vec::new(),
            blocks: BinaryHeap::new(),
            holders: (0..suite.weights().len())
                .map(|element| index.holders(element))
                .collect(),
            index,
            newly_covered: Vec::new(),
            round: 0,
            covered_in_round: vec![0; suite.weights().len()],
            coverable: suite.elements(),
            open: 0,
            is_round_complete: true,
            precedence: tests.to_vec(),
            ranks: ranks(tests),
        };
        gains.note_all_heads();
        gains
    }

    fn note_all_heads(&mut self) {
        (self.heads, self.sizes) = (0..self.queues.len()).map(|queue| self.head(queue)).unzip();
        self.sizes
            .resize(self.queues.len().next_multiple_of(ROWS), 0);
    }

    /// A queue's entries in `heads` and in `sizes`.
    fn head(&self, queue: usize) -> ((u64, Test), i32) {
        let Some(&test) = self.queues[queue].last() else {
            return ((0, 0), 0);
        };
        (
            (self.objective.cost(self.suite, test), self.ranks[test]),
            self.suite.size(test) as i32,
        )
    }

    pub fn are_all_zero(&self) -> bool {
        self.open == 0
    }

    pub fn is_all_covered(&self) -> bool {
        self.open == 0 && self.is_round_complete
    }

    /// The tests that are not taken, in order of precedence.
    pub fn remaining(&self) -> Vec<Test> {
        let mut tests = self.queues.concat();
        sort_ascending(&mut tests, |test| self.ranks[test] as u64);
        tests
    }

    pub fn restart(&mut self) {
        if self.emptied_queues * 3 > self.queues.len() {
            self.drop_emptied_queues();
        }
        self.round += 1;
        self.open = self.coverable;
        self.is_round_complete = self.coverable == self.suite.elements();
        self.gains.clone_from(&self.sizes);
        let blocks = 0..self.queues.len().div_ceil(BLOCK);
        self.blocks = blocks.filter_map(|block| self.best_in(block)).collect();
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
        self.index = match &self.index {
            Index::Lists(lists) => Index::Lists(Matrix::renumbered(
                lists.rows(),
                &numbers,
                self.queues.len(),
            )),
            Index::Bits(_) => Index::of(self.suite, &self.queues),
        };
        self.emptied_queues = 0;
        self.note_all_heads();
    }

    /// Takes the best candidate. Some gain must be above zero.
    pub fn take_best(&mut self) -> Test {
        loop {
            let (_, filed) = self.blocks.pop().expect("an open element has a test");
            let Some((candidate, queue)) = self.best_in(filed / BLOCK) else {
                continue;
            };
            let is_best = self
                .blocks
                .peek()
                .is_none_or(|(rival, _)| candidate > *rival);
            self.blocks.push((candidate, queue));
            if is_best {
                let test = self.precedence[candidate.test];
                self.take(Candidate { test, ..candidate }, queue);
                return test;
            }
        }
    }

    fn best_in(&self, block: usize) -> Option<(Candidate, usize)> {
        let queues = block * BLOCK..self.queues.len().min((block + 1) * BLOCK);
        self.meter.count(queues.len());
        let mut best: Option<(Candidate, usize)> = None;
        // Where all tests cost the same, only those with the greatest gain can be best.
        let greatest = self.gains[queues.clone()].iter().copied().fold(1, i32::max);
        let least = if self.objective == Objective::Apxc {
            greatest
        } else {
            1
        };
        for queue in queues.filter(|&queue| self.gains[queue] >= least) {
            let (cost, test) = self.heads[queue];
            let candidate = Candidate {
                gain: self.gains[queue] as u64,
                cost,
                test,
            };
            if best.is_none_or(|(leader, _)| candidate > leader) {
                best = Some((candidate, queue));
            }
        }
        best
    }

    fn take(&mut self, candidate: Candidate, queue: usize) {
        self.queues[queue].pop();
        (self.heads[queue], self.sizes[queue]) = self.head(queue);
        let is_emptied = self.queues[queue].is_empty();
        self.emptied_queues += usize::from(is_emptied);
        self.open -= candidate.gain;
        self.newly_covered.clear();
        for element in self
            .suite
            .row(candidate.test)
            .iter()
            .map(|&element| element as usize)
        {
            let weight = self.suite.weights()[element];
            self.holders[element] -= u32::from(is_emptied);
            if self.holders[element] == 0 {
                self.coverable -= u64::from(weight);
            }
            // After a round's last test the gains are reset, so they need no update.
            if self.open > 0 && self.covered_in_round[element] != self.round {
                self.covered_in_round[element] = self.round;
                self.newly_covered.push(element);
            }
        }
        let gains = self.gains.as_mut_slice();
        match &self.index {
            Index::Bits(columns) => columns.subtract(&mut self.newly_covered, gains),
            Index::Lists(lists) => {
                for &element in &self.newly_covered {
                    let weight = self.suite.weights()[element] as i32;
                    for &holder in lists.row(element) {
                        gains[holder as usize] -= weight;
                    }
                }
            }
        }
    }
}

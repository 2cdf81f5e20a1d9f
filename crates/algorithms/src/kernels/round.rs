//! What each test still adds, from one restart of 2-Optimal to the next.
//!
//! While each step covers much, one pass drops the covered elements from all rows. Once a step
//! covers little, an inverted index lowers only the gains that change.

use std::ops::Range;

use forerun_model::{Matrix, Suite, Test};

use super::masked_sum::masked_sum;
use super::vector::Vectors;

const BLOCK: usize = 64;

struct Candidate {
    test: Test,
    cells: Range<usize>,
    is_taken: bool,
}

/// Candidates are known by their index, which follows precedence and holds until some are taken.
pub struct Round<'a> {
    suite: &'a Suite,
    vectors: Vectors,
    candidates: Vec<Candidate>,
    gains: Vec<u32>,
    /// The greatest gain in each block of candidates.
    peaks: Vec<u32>,
    /// The candidates' rows. They hold covered elements only while there are `holders`.
    cells: Vec<u32>,
    uncovered_cells: usize,
    holders: Option<Matrix>,
    /// Each element's weight, or zero once it is covered.
    uncovered: Vec<u32>,
    /// The same, and zero too while it is set aside. Zeros fill up the last 64.
    open: Vec<u32>,
}

impl<'a> Round<'a> {
    /// The state before the first restart, in which nothing is left to cover.
    pub fn new(suite: &'a Suite, vectors: Vectors) -> Self {
        Self {
            suite,
            vectors,
            candidates: Vec::new(),
            gains: Vec::new(),
            peaks: Vec::new(),
            cells: Vec::new(),
            uncovered_cells: 0,
            holders: None,
            uncovered: Vec::new(),
            open: Vec::new(),
        }
    }

    pub fn restart(&mut self, tests: &[Test]) {
        self.suite.weights().clone_into(&mut self.uncovered);
        self.open.clone_from(&self.uncovered);
        self.open.resize(self.open.len().next_multiple_of(64), 0);
        self.candidates.clear();
        self.gains.clear();
        self.cells.clear();
        for &test in tests {
            let start = self.cells.len();
            self.cells.extend_from_slice(self.suite.row(test));
            self.gains.push(self.suite.size(test));
            self.candidates.push(Candidate {
                test,
                cells: start..self.cells.len(),
                is_taken: false,
            });
        }
        self.holders = None;
        self.find_peaks();
    }

    pub fn has_started(&self) -> bool {
        !self.uncovered.is_empty()
    }

    pub fn is_all_covered(&self) -> bool {
        self.uncovered.iter().all(|&weight| weight == 0)
    }

    pub fn test(&self, index: usize) -> Test {
        self.candidates[index].test
    }

    pub fn gain(&self, index: usize) -> u32 {
        self.gains[index]
    }

    pub fn greatest_gain(&self) -> u32 {
        self.peaks.iter().copied().max().unwrap_or(0)
    }

    /// The first candidate from `index` on whose gain and index `suffice`. So must any greater
    /// gain, and any earlier index.
    pub fn find(&self, mut index: usize, suffice: impl Fn(u32, usize) -> bool) -> Option<usize> {
        while index < self.gains.len() {
            if index.is_multiple_of(BLOCK) && !suffice(self.peaks[index / BLOCK], index) {
                index += BLOCK;
            } else if suffice(self.gains[index], index) && !self.candidates[index].is_taken {
                return Some(index);
            } else {
                index += 1;
            }
        }
        None
    }

    fn row(&self, index: usize) -> &[u32] {
        &self.cells[self.candidates[index].cells.clone()]
    }

    /// What a candidate adds beyond the elements that are set aside.
    #[inline]
    pub fn adds(&self, index: usize) -> u32 {
        let row = self.row(index);
        match self.suite.bits() {
            Some(bits) if row.len() > 8 * bits.words() => {
                masked_sum(self.vectors, bits.row(self.test(index)), &self.open)
            }
            _ => row.iter().map(|&element| self.open[element as usize]).sum(),
        }
    }

    pub fn set_aside(&mut self, index: usize) {
        for &element in &self.cells[self.candidates[index].cells.clone()] {
            self.open[element as usize] = 0;
        }
    }

    /// Sets aside what two candidates have in common. Restoring either of them undoes that.
    pub fn set_aside_shared(&mut self, one: usize, other: usize) {
        for &element in &self.cells[self.candidates[one].cells.clone()] {
            if self.suite.covers(self.test(other), element as usize) {
                self.open[element as usize] = 0;
            }
        }
    }

    pub fn restore(&mut self, index: usize) {
        for &element in &self.cells[self.candidates[index].cells.clone()] {
            self.open[element as usize] = self.uncovered[element as usize];
        }
    }

    pub fn take(&mut self, pair: [usize; 2]) {
        for index in pair {
            self.cover(index);
        }
        // Shorter rows make `adds` quicker, so they shrink from time to time even with an index.
        if self.holders.is_none() || 4 * self.uncovered_cells < self.cells.len() {
            let before = self.cells.len();
            self.shrink();
            let has_covered_little = 8 * self.cells.len() > 7 * before;
            let rows = (0..self.candidates.len()).map(|index| self.row(index));
            self.holders =
                has_covered_little.then(|| Matrix::columns_of(self.uncovered.len(), rows));
            self.uncovered_cells = self.cells.len();
        }
        self.find_peaks();
    }

    fn cover(&mut self, index: usize) {
        self.candidates[index].is_taken = true;
        for &element in &self.cells[self.candidates[index].cells.clone()] {
            let element = element as usize;
            self.open[element] = 0;
            let weight = std::mem::take(&mut self.uncovered[element]);
            if let Some(holders) = self.holders.as_ref().filter(|_| weight > 0) {
                self.uncovered_cells -= holders.row(element).len();
                for &holder in holders.row(element) {
                    self.gains[holder as usize] -= weight;
                }
            }
        }
    }

    /// Drops covered elements from the rows, and the candidates that this leaves without a chance.
    /// Of those that add nothing, only the earliest can be in the best pair.
    fn shrink(&mut self) {
        let (cells, uncovered) = (self.cells.as_mut_slice(), self.uncovered.as_slice());
        let (mut end, mut has_idle) = (0, false);
        self.gains.clear();
        self.candidates.retain_mut(|candidate| {
            let (start, mut gain) = (end, 0);
            for at in candidate.cells.clone() {
                let element = cells[at];
                let weight = uncovered[element as usize];
                cells[end] = element;
                end += usize::from(weight > 0);
                gain += weight;
            }
            candidate.cells = start..end;
            let stays = gain > 0 || !candidate.is_taken && !std::mem::replace(&mut has_idle, true);
            self.gains.extend(stays.then_some(gain));
            stays
        });
        self.cells.truncate(end);
    }

    fn find_peaks(&mut self) {
        let peak = |block: &[u32]| block.iter().copied().fold(0, u32::max);
        self.peaks.clear();
        self.peaks.extend(self.gains.chunks(BLOCK).map(peak));
    }
}

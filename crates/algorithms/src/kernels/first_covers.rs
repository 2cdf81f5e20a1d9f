//! An order as the position of each test and of each element's first cover, so that a change
//! rescans almost no coverage.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use forerun_model::{Fitness, Objective, Suite, Test, ones};

use super::changes::Changes;
use super::crossover::{Crossover, Parents};
use super::position::{Lines, Position, lanes_of, load, mask};
use super::representation::Representation;
use super::slots::Slots;
use super::vector::Vectors;

/// An order, with its first covers and its fitness.
pub struct Positions<P> {
    /// The tests' positions and then the slots', each padded with zeros to whole lines.
    lines: Lines<P>,
    pub fitness: Fitness,
}

impl<P: Position> Clone for Positions<P> {
    fn clone(&self) -> Self {
        Self {
            lines: self.lines.clone(),
            fitness: self.fitness,
        }
    }

    #[inline]
    fn clone_from(&mut self, other: &Self) {
        self.lines.copy_from_slice(&other.lines);
        self.fitness = other.fitness;
    }
}

/// Makes, changes and scores the orders of one suite.
pub struct FirstCovers<'a, P> {
    suite: &'a Suite,
    /// `None` where every test takes one tick.
    costs: Option<&'a [u64]>,
    vectors: Vectors,
    /// Where the slots start among an order's positions.
    slots_from: usize,
    slots: Slots<'a>,
    row_buffer: Vec<u64>,
    /// By slot.
    weights: Lines<P>,
    finish: Vec<u64>,
    /// For each of two children.
    changes: [Changes; 2],
    crossover: Crossover<P>,
}

impl<'a, P: Position> FirstCovers<'a, P> {
    pub fn new(suite: &'a Suite, objective: Objective, vectors: Vectors) -> Self {
        let slots = Slots::new(suite);
        let mut weights = Lines::zeros(slots.elements().len());
        for (slot, &element) in slots.elements().iter().enumerate() {
            weights[slot] = P::of(suite.weights()[element] as usize);
        }
        let has_costs = objective == Objective::Ce && suite.costs().iter().any(|&cost| cost != 1);
        Self {
            suite,
            costs: has_costs.then(|| suite.costs()),
            vectors,
            slots_from: suite.len().next_multiple_of(P::LANES),
            slots,
            row_buffer: Vec::new(),
            weights,
            finish: vec![0; suite.len()],
            changes: [(); 2].map(|()| Changes::new(suite.len().div_ceil(P::LANES))),
            crossover: Crossover::new(suite.len()),
        }
    }

    #[inline(always)]
    fn find_positions<S: Simd>(&self, simd: S, order: &[Test], positions: &mut [P]) {
        /// These first tests cover the common elements. The others have few tests to look through.
        const FIRST_TESTS: usize = 128;
        let (of_tests, of_slots) = positions.split_at_mut(self.slots_from);
        for (position, &test) in order.iter().enumerate() {
            of_tests[test] = P::of(position);
        }
        for (line, firsts) in of_slots.chunks_exact_mut(P::LANES).enumerate() {
            let slots = P::LANES.min(self.slots.elements().len() - line * P::LANES);
            let mut open = (1 << slots) - 1;
            if let Some(rows) = self.slots.rows() {
                let mut waited = load(simd, firsts);
                for &test in order.iter().take(FIRST_TESTS) {
                    open &= !lanes_of::<P>(rows.row(test), line);
                    if open == 0 {
                        break;
                    }
                    waited -= mask::<P, S>(simd, open).to_vector();
                }
                waited.store_slice(firsts);
            }
            for lane in ones(0, open) {
                let slot = line * P::LANES + lane;
                firsts[lane] = self
                    .slots
                    .first_cover(simd, slot, of_tests, P::of(order.len()));
            }
        }
    }

    #[inline(always)]
    fn cross_and_score<S: Simd>(
        &mut self,
        simd: S,
        parents: [&Positions<P>; 2],
        cut: usize,
        children: [&mut Positions<P>; 2],
    ) {
        let cuts = [P::of(cut), P::of(self.suite.len() - cut)];
        let lines = [&parents[0].lines[..], &parents[1].lines[..]];
        let of_tests = [&lines[0][..self.slots_from], &lines[1][..self.slots_from]];
        Changes::find(simd, of_tests, cuts, &mut self.changes);
        for (side, child) in children.into_iter().enumerate() {
            let crossed = Parents {
                head: lines[side],
                tail: lines[1 - side],
                cut: cuts[side],
            };
            let end = self
                .crossover
                .cross(simd, crossed, &self.changes[side], &mut child.lines);
            let changed = self.slots_from..end;
            child.fitness = if self.costs.is_some() {
                self.score(simd, &child.lines)
            } else {
                let (old, new) = (&crossed.head[changed.clone()], &child.lines[changed]);
                parents[side]
                    .fitness
                    .wrapping_add_signed(P::weighted_change(simd, old, new, &self.weights))
            };
        }
    }

    #[inline(always)]
    fn swap_and_repair<S: Simd>(&mut self, simd: S, positions: &mut [P], early: P, late: P) {
        let (of_tests, of_slots) = positions.split_at_mut(self.slots_from);
        let leaving = test_at(simd, of_tests, early);
        let coming = test_at(simd, of_tests, late);
        of_tests.swap(leaving, coming);

        let unsettled = unsettled(simd, of_slots, early);
        if unsettled == 0 {
            return;
        }
        let row = self.slots.row(coming, &mut self.row_buffer);
        for (line, firsts) in of_slots[..unsettled].chunks_exact_mut(P::LANES).enumerate() {
            let (old, covered) = (load(simd, firsts), lanes_of::<P>(row, line));
            let is_covered = mask::<P, S>(simd, covered);
            is_covered.select(old.min(early), old).store_slice(firsts);
            // These were first covered by the leaving test, and the coming one does not cover them.
            for lane in ones(0, old.simd_eq(early).to_bitmask() & !covered) {
                let slot = line * P::LANES + lane;
                if slot < self.slots.elements().len() {
                    firsts[lane] = self.slots.first_cover(simd, slot, of_tests, late);
                }
            }
        }
    }

    #[inline(always)]
    fn score<S: Simd>(&mut self, simd: S, positions: &[P]) -> Fitness {
        let (of_tests, of_slots) = positions.split_at(self.slots_from);
        let Some(costs) = self.costs else {
            return P::weighted_sum(simd, of_slots, &self.weights) + self.suite.elements();
        };
        for (position, &cost) in of_tests.iter().zip(costs) {
            self.finish[position.index()] = cost;
        }
        for position in 1..costs.len() {
            self.finish[position] += self.finish[position - 1];
        }
        let mut fitness = 0;
        for (position, weight) in of_slots.iter().zip(self.weights.iter()) {
            fitness += self.finish[position.index()] * weight.index() as u64;
        }
        fitness
    }
}

impl<P: Position> Representation for FirstCovers<'_, P> {
    type Genes = Positions<P>;

    fn genes(&mut self, order: &[Test]) -> Positions<P> {
        let mut lines = Lines::zeros(self.slots_from + self.weights.len());
        let fitness = dispatch!(self.vectors.0, simd => {
            self.find_positions(simd, order, &mut lines);
            self.score(simd, &lines)
        });
        Positions { lines, fitness }
    }

    #[inline]
    fn cross(&mut self, parents: [&Positions<P>; 2], cut: usize, children: [&mut Positions<P>; 2]) {
        dispatch!(self.vectors.0, simd => self.cross_and_score(simd, parents, cut, children));
    }

    fn swap(&mut self, genes: &mut Positions<P>, one: usize, other: usize) {
        let (early, late) = (P::of(one.min(other)), P::of(one.max(other)));
        genes.fitness = dispatch!(self.vectors.0, simd => {
            self.swap_and_repair(simd, &mut genes.lines, early, late);
            self.score(simd, &genes.lines)
        });
    }

    #[inline]
    fn fitness(&mut self, genes: &Positions<P>) -> Fitness {
        genes.fitness
    }

    fn order(&self, genes: &Positions<P>) -> Vec<Test> {
        let mut order = vec![0; self.suite.len()];
        for (test, position) in genes.lines[..self.suite.len()].iter().enumerate() {
            order[position.index()] = test;
        }
        order
    }
}

#[inline(always)]
fn test_at<P: Position, S: Simd>(simd: S, of_tests: &[P], position: P) -> Test {
    for (line, positions) in of_tests.chunks_exact(P::LANES).enumerate() {
        let is_there = load(simd, positions).simd_eq(position);
        if is_there.any_true() {
            return line * P::LANES + is_there.to_bitmask().trailing_zeros() as usize;
        }
    }
    unreachable!("every position has a test")
}

/// The end of the last line that has a position from `first` on.
#[inline(always)]
fn unsettled<P: Position, S: Simd>(simd: S, positions: &[P], first: P) -> usize {
    let mut end = positions.len();
    for line in positions.rchunks_exact(P::LANES) {
        if !load(simd, line).simd_lt(first).all_true() {
            break;
        }
        end -= P::LANES;
    }
    end
}

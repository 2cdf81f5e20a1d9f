//! A suite's elements, the rarest first. Rare elements are covered last, so a change late in an
//! order touches only the first few slots.

use fearless_simd::prelude::*;
use forerun_model::{BitRows, Matrix, Suite, Test};

use super::position::{Position, lanes_of, load, mask};
use crate::sorting::sort_ascending;

pub struct Slots<'a> {
    suite: &'a Suite,
    element_in_slot: Vec<usize>,
    slot_of_element: Vec<u32>,
    /// The tests of the first slots. Those of the others are found sooner in the bit sets.
    listed: Matrix,
    bits: Option<Bits>,
}

/// The coverage as bit sets, where the suite can afford them.
struct Bits {
    tests_by_slot: BitRows,
    slots_by_test: BitRows,
}

impl<'a> Slots<'a> {
    pub fn new(suite: &'a Suite) -> Self {
        let (element_in_slot, listed, bits) = match suite.bits() {
            Some(rows) => {
                let columns = rows.transposed();
                let holders =
                    Vec::from_iter((0..suite.weights().len()).map(|at| columns.count(at)));
                let mut elements = Vec::from_iter(0..holders.len());
                sort_ascending(&mut elements, |element| holders[element] as u64);
                // A line of 32 tests costs as much as two that are looked up one by one.
                let rare = elements.partition_point(|&at| holders[at] + 16 <= suite.len() / 16);
                let tests_by_slot = columns.select(elements.iter().copied());
                let listed = tests_by_slot.select(0..rare).to_matrix();
                let bits = Bits {
                    slots_by_test: tests_by_slot.transposed(),
                    tests_by_slot,
                };
                (elements, listed, Some(bits))
            }
            None => {
                let holders = suite.tests_by_element();
                let elements = holders.shortest_first();
                let listed = holders.select(&elements);
                (elements, listed, None)
            }
        };
        let mut slot_of_element = vec![0; element_in_slot.len()];
        for (slot, &element) in element_in_slot.iter().enumerate() {
            slot_of_element[element] = slot as u32;
        }
        Self {
            suite,
            element_in_slot,
            slot_of_element,
            listed,
            bits,
        }
    }

    /// The element in each slot.
    pub fn elements(&self) -> &[usize] {
        &self.element_in_slot
    }

    /// Each test's slots as a bit set, where the suite can afford that.
    #[inline]
    pub fn rows(&self) -> Option<&BitRows> {
        self.bits.as_ref().map(|bits| &bits.slots_by_test)
    }

    /// One test's slots as a bit set, made in `buffer` if need be.
    #[inline]
    pub fn row<'b>(&'b self, test: Test, buffer: &'b mut Vec<u64>) -> &'b [u64] {
        if let Some(rows) = self.rows() {
            return rows.row(test);
        }
        buffer.clear();
        buffer.resize(self.element_in_slot.len().div_ceil(64), 0);
        for &element in self.suite.row(test) {
            let slot = self.slot_of_element[element as usize] as usize;
            buffer[slot / 64] |= 1 << (slot % 64);
        }
        buffer
    }

    /// The earliest position of a test that covers the slot's element, or `latest`.
    #[inline(always)]
    pub fn first_cover<P: Position, S: Simd>(
        &self,
        simd: S,
        slot: usize,
        of_tests: &[P],
        latest: P,
    ) -> P {
        let Some(bits) = self.bits.as_ref().filter(|_| slot >= self.listed.height()) else {
            return self
                .listed
                .row(slot)
                .iter()
                .fold(latest, |first, &test| first.min(of_tests[test as usize]));
        };
        let (holders, latest) = (bits.tests_by_slot.row(slot), P::Vector::splat(simd, latest));
        let mut firsts = latest;
        for (line, positions) in of_tests.chunks_exact(P::LANES).enumerate() {
            let is_holder = mask::<P, S>(simd, lanes_of::<P>(holders, line));
            firsts = firsts.min(is_holder.select(load(simd, positions), latest));
        }
        firsts.reduce_min()
    }
}

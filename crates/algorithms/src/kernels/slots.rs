//! A suite's elements, the rarest first. Rare elements are covered last, so a change late in an
//! order touches only the first few slots.

use std::marker::PhantomData;

use forerun_model::{Matrix, Suite, Test};

use super::position::Position;

pub struct Slots<'a, P> {
    suite: &'a Suite,
    element_in_slot: Vec<u32>,
    slot_of_element: Vec<u32>,
    tests_by_element: Matrix,
    /// Rows as a bit for each slot, a line of positions to a word, made when they are first needed.
    rows: Vec<u32>,
    /// The test of each of those rows. A sparse suite has room for one.
    owners: Vec<Option<Test>>,
    position: PhantomData<P>,
}

impl<'a, P: Position> Slots<'a, P> {
    pub fn new(suite: &'a Suite) -> Self {
        let tests_by_element = suite.tests_by_element();
        let mut element_in_slot = Vec::from_iter(0..suite.weights().len() as u32);
        element_in_slot.sort_by_key(|&element| tests_by_element.row(element as usize).len());
        let mut slot_of_element = vec![0; element_in_slot.len()];
        for (slot, &element) in element_in_slot.iter().enumerate() {
            slot_of_element[element as usize] = slot as u32;
        }
        let room = if suite.bits().is_some() {
            suite.len()
        } else {
            1
        };
        Self {
            suite,
            rows: vec![0; room * element_in_slot.len().div_ceil(P::LANES)],
            owners: vec![None; room],
            element_in_slot,
            slot_of_element,
            tests_by_element,
            position: PhantomData,
        }
    }

    /// The element in each slot.
    pub fn elements(&self) -> &[u32] {
        &self.element_in_slot
    }

    #[inline]
    pub fn of(&self, element: usize) -> usize {
        self.slot_of_element[element] as usize
    }

    /// The earliest position of a test that covers the slot's element, or `latest`.
    #[inline(always)]
    pub fn first_cover(&self, slot: usize, of_tests: &[P], latest: P) -> P {
        let mut first = latest;
        for &test in self
            .tests_by_element
            .row(self.element_in_slot[slot] as usize)
        {
            first = first.min(of_tests[test as usize]);
        }
        first
    }

    /// Makes [`Self::row`] ready for this test.
    #[inline]
    pub fn prepare(&mut self, test: Test) {
        let (entry, lines) = self.place(test);
        if self.owners[entry].replace(test) == Some(test) {
            return;
        }
        let (row, slots) = (
            &mut self.rows[entry * lines..][..lines],
            self.slot_of_element.as_slice(),
        );
        row.fill(0);
        for &element in self.suite.row(test) {
            let slot = slots[element as usize] as usize;
            row[slot / P::LANES] |= 1 << (slot % P::LANES);
        }
    }

    /// For each line of slots, the lanes that the test covers.
    #[inline]
    pub fn row(&self, test: Test) -> &[u32] {
        let (entry, lines) = self.place(test);
        debug_assert_eq!(self.owners[entry], Some(test));
        &self.rows[entry * lines..][..lines]
    }

    #[inline]
    fn place(&self, test: Test) -> (usize, usize) {
        (
            test.min(self.owners.len() - 1),
            self.element_in_slot.len().div_ceil(P::LANES),
        )
    }
}

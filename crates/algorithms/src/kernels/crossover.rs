//! Order crossover in portable code, which is also the model for the vector versions.
//!
//! An element that the kept prefix covers keeps its position. Any other is first covered by the
//! same test as in the other parent, so only that test's new position is needed.

use super::candidate::{Candidate, LANES, Position};

pub struct Crossing<'a, P> {
    pub head: &'a Candidate<P>,
    pub tail: &'a Candidate<P>,
    /// How many tests of `head` the child keeps: at least one.
    pub keep: usize,
    pub tests: usize,
    pub weights: &'a [u32],
    pub child: &'a mut Candidate<P>,
    pub scratch: &'a mut Scratch,
}

pub struct Scratch {
    /// One for a marked test. All zero between crossings.
    pub(super) marks: Vec<u8>,
    /// The child's position for each position of the tail parent.
    pub(super) moved: Vec<u32>,
}

impl Scratch {
    pub fn new(tests: usize) -> Self {
        let padded = tests.next_multiple_of(2 * LANES);
        Self { marks: vec![0; padded], moved: vec![0; padded] }
    }
}

impl<P: Position> Crossing<'_, P> {
    /// Copies the prefix, and marks its tests or all the others, whichever are fewer. Returns
    /// whether the marked tests are the prefix's.
    #[inline(always)]
    pub(super) fn keep_prefix(&mut self) -> bool {
        let (prefix, others) = self.head.genes[..self.tests].split_at(self.keep);
        self.child.genes[..self.keep].copy_from_slice(prefix);
        let marks_prefix = prefix.len() <= others.len();
        let marks = self.scratch.marks.as_mut_slice();
        let (eights, rest) = if marks_prefix { prefix } else { others }.as_chunks::<8>();
        eights.iter().for_each(|tests| tests.iter().for_each(|test| marks[test.index()] = 1));
        rest.iter().for_each(|test| marks[test.index()] = 1);
        marks_prefix
    }

    /// Appends the tail parent's free tests from position `from` on, at position `end`, and then
    /// derives the child's first covers.
    #[inline(always)]
    pub(super) fn finish(&mut self, marks_prefix: bool, from: usize, mut end: usize) {
        let (marks, moved) = (self.scratch.marks.as_mut_slice(), self.scratch.moved.as_mut_slice());
        let genes = self.child.genes.as_mut_slice();
        for (&test, moved) in self.tail.genes[from..self.tests].iter().zip(&mut moved[from..]) {
            genes[end] = test;
            *moved = end as u32;
            end += usize::from(marks[test.index()] ^ u8::from(marks_prefix));
        }
        marks.fill(0);
        let first = self.child.first.as_mut_slice();
        first.iter_mut().zip(&self.tail.first).for_each(|(own, tail)| *own = P::of(moved[tail.index()] as usize));
        let keep = P::of(self.keep);
        first.iter_mut().zip(&self.head.first).for_each(|(own, &head)| *own = if head < keep { head } else { *own });
    }
}

#[inline(always)]
pub fn cross<P: Position>(crossing: &mut Crossing<P>) {
    let marks_prefix = crossing.keep_prefix();
    crossing.finish(marks_prefix, 0, crossing.keep);
}

/// The compiler turns this into the vector code of whichever function it is inlined in.
#[inline(always)]
pub fn weighted_sum(first: &[u16], weights: &[u32]) -> u32 {
    first
        .iter()
        .zip(weights)
        .fold(0, |sum, (&position, &weight)| sum.wrapping_add(weight.wrapping_mul(position.into())))
}

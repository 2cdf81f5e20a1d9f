//! Order crossover on positions, which treats a test and an element's first cover alike.
//!
//! What the head parent has before the cut keeps its position. Anything else has its position in
//! the tail parent, shifted by the tests that the parents have on different sides of the cut. Once
//! a population has begun to converge, those are a handful.

use fearless_simd::prelude::*;

use super::changes::Changes;
use super::listing::{Listing, MOST_LISTED};
use super::position::{Position, is_one_vector, load};
use super::renumbering::Renumbering;
use super::shuffles::Shuffles;

/// Two orders' positions: whole lines of tests, then of elements. The cut is at least 1, which
/// keeps the child's padding zero.
#[derive(Clone, Copy)]
pub struct Parents<'a, P> {
    pub head: &'a [P],
    pub tail: &'a [P],
    pub cut: P,
}

impl<'a, P: Position> Parents<'a, P> {
    /// The positions must have 16 bits already.
    #[inline(always)]
    fn in_sixteen_bits(self) -> Parents<'a, i16> {
        Parents {
            head: bytemuck::cast_slice(self.head),
            tail: bytemuck::cast_slice(self.tail),
            cut: bytemuck::cast(self.cut),
        }
    }

    #[inline(always)]
    fn part(self, start: usize, end: usize) -> Self {
        Self {
            head: &self.head[start..end],
            tail: &self.tail[start..end],
            cut: self.cut,
        }
    }
}

/// Buffers for crossing the orders of one suite.
pub struct Crossover<P> {
    elements_from: usize,
    listing: Listing<P>,
    renumbering: Renumbering<P>,
    shuffles: Shuffles,
}

impl<P: Position> Crossover<P> {
    pub fn new(tests: usize) -> Self {
        Self {
            elements_from: tests.next_multiple_of(P::LANES),
            listing: Listing::new(),
            renumbering: Renumbering::new(tests),
            shuffles: Shuffles::new(tests),
        }
    }

    /// Returns the index from which the child's positions are the head parent's.
    #[inline(always)]
    pub fn cross<S: Simd>(
        &mut self,
        simd: S,
        parents: Parents<P>,
        changes: &Changes,
        child: &mut [P],
    ) -> usize {
        let end = self.copy_settled(simd, parents, child);
        let (parents, child) = (parents.part(0, end), &mut child[..end]);
        match changes.each_way {
            0 => shift(simd, parents, &[], child),
            _ if const { is_one_vector::<P, S>() } && self.shuffles.suits(changes) => {
                let child = bytemuck::cast_slice_mut(child);
                self.shuffles
                    .cross(simd, parents.in_sixteen_bits(), changes, child);
            }
            1..=MOST_LISTED => self.compare(simd, parents, changes, child),
            _ => self.look_up(simd, parents, changes, child),
        }
        end
    }

    /// Copies the last lines of elements, as far as the head parent covers them all before the cut.
    /// Finding that point first and then copying would read them twice.
    #[inline(always)]
    fn copy_settled<S: Simd>(&self, simd: S, parents: Parents<P>, child: &mut [P]) -> usize {
        let mut end = child.len();
        let heads = parents.head[self.elements_from..].rchunks_exact(P::LANES);
        for (child, head) in child.rchunks_exact_mut(P::LANES).zip(heads) {
            let head = load(simd, head);
            if !head.simd_lt(parents.cut).all_true() {
                break;
            }
            head.store_slice(child);
            end -= P::LANES;
        }
        end
    }

    /// Shifts each position by comparing it with those of the tests that change sides.
    #[inline(always)]
    fn compare<S: Simd>(
        &mut self,
        simd: S,
        parents: Parents<P>,
        changes: &Changes,
        child: &mut [P],
    ) {
        let (Parents { tail, cut, .. }, listing) = (parents, &mut self.listing);
        listing.fill(changes, tail, cut);
        let promoted = &listing.promoted[..changes.each_way];
        let demoted = &listing.demoted[..changes.each_way];

        let (tests, elements) = child.split_at_mut(self.elements_from);
        let of_elements = parents.part(self.elements_from, tail.len());
        shift_elements(simd, of_elements, promoted, demoted, elements);

        let (of_tests, overtaking) = (parents.part(0, self.elements_from), &listing.overtaking);
        // Each length has its own code, so that its loop is unrolled.
        match listing.overtaking_count {
            0 => shift(simd, of_tests, &[], tests),
            1 => shift(simd, of_tests, &overtaking[..1], tests),
            2 => shift(simd, of_tests, &overtaking[..2], tests),
            3 => shift(simd, of_tests, &overtaking[..3], tests),
            4 => shift(simd, of_tests, &overtaking[..4], tests),
            5..=6 => shift(simd, of_tests, &overtaking[..6], tests),
            7..=9 => shift(simd, of_tests, &overtaking[..9], tests),
            10..=14 => shift(simd, of_tests, &overtaking[..14], tests),
            _ => shift(simd, of_tests, &overtaking[..MOST_LISTED], tests),
        }
        for (&test, &position) in listing.demoted_tests.iter().zip(demoted) {
            let mut earlier = 0;
            for others in listing.demoted.chunks_exact(P::LANES) {
                earlier += P::negative_lanes(simd, load(simd, others) - position).count_ones();
            }
            tests[test as usize] = cut + P::of(earlier as usize);
        }
    }

    /// Looks each position up in a table, which is faster where many tests change sides.
    #[inline(always)]
    fn look_up<S: Simd>(
        &mut self,
        simd: S,
        parents: Parents<P>,
        changes: &Changes,
        child: &mut [P],
    ) {
        let Parents { head, tail, cut } = parents;
        let is_behind = self.renumbering.keep_from(cut.index());
        for line in changes.lines() {
            let (first_test, mut lanes) = (line.first_test as usize, line.lanes);
            let head = &head[first_test..][..P::LANES];
            let tail = &tail[first_test..][..P::LANES];
            while lanes != 0 {
                // Taking four lanes at a time saves mispredicted branches. Once none is left,
                // the line's first test is written again, which changes nothing.
                for _ in 0..4 {
                    let lane = lanes.trailing_zeros() as usize % P::LANES;
                    is_behind[tail[lane].index()] = u8::from(head[lane] >= cut);
                    lanes &= lanes.wrapping_sub(1);
                }
            }
        }
        let moved = self.renumbering.numbers_from(simd, cut);
        // Masking an index is quicker than checking it.
        let last = moved.len() - 1;
        let moved = &moved[..=last];
        let both = head.chunks_exact(P::LANES).zip(tail.chunks_exact(P::LANES));
        for (child, (head, tail)) in child.chunks_exact_mut(P::LANES).zip(both) {
            let looked_up = P::Vector::from_fn(simd, |lane| moved[tail[lane].index() & last]);
            let head = load(simd, head);
            head.simd_lt(cut).select(head, looked_up).store_slice(child);
        }
    }
}

/// Each test behind the cut moves back by one for each test that overtakes it. That is right for
/// all but the demoted tests. A true comparison is −1.
#[inline(always)]
fn shift<P: Position, S: Simd>(simd: S, parents: Parents<P>, overtaking: &[P], child: &mut [P]) {
    let both = parents
        .head
        .chunks_exact(P::LANES)
        .zip(parents.tail.chunks_exact(P::LANES));
    for (child, (head, tail)) in child.chunks_exact_mut(P::LANES).zip(both) {
        let (head, tail) = (load(simd, head), load(simd, tail));
        let mut moved = tail;
        for &position in overtaking {
            moved -= tail.simd_lt(position).to_vector();
        }
        head.simd_lt(parents.cut)
            .select(head, moved)
            .store_slice(child);
    }
}

/// As [`shift`], and right for what a demoted test covers first too.
#[inline(always)]
fn shift_elements<P: Position, S: Simd>(
    simd: S,
    parents: Parents<P>,
    promoted: &[P],
    demoted: &[P],
    child: &mut [P],
) {
    let both = parents
        .head
        .chunks_exact(P::LANES)
        .zip(parents.tail.chunks_exact(P::LANES));
    for (child, (head, tail)) in child.chunks_exact_mut(P::LANES).zip(both) {
        let (head, tail) = (load(simd, head), load(simd, tail));
        let mut moved = tail.max(parents.cut) - P::of(demoted.len());
        for (&overtaking, &leading) in promoted.iter().zip(demoted) {
            moved -= tail.simd_lt(overtaking).to_vector();
            moved -= tail.simd_gt(leading).to_vector();
        }
        head.simd_lt(parents.cut)
            .select(head, moved)
            .store_slice(child);
    }
}

//! The tests that two parents have on different sides of a cut.
//!
//! Such a test is promoted if the child has it before the cut, and demoted if behind. As many go
//! each way.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;

use super::position::{Position, load};

/// A line of tests in which some change sides.
#[derive(Clone, Copy, Default)]
pub struct ChangedLine {
    pub first_test: u32,
    pub lanes: u32,
}

pub struct Changes {
    /// Room for every line and one more. The first `line_count` hold changes.
    lines: Vec<ChangedLine>,
    line_count: usize,
    pub each_way: usize,
}

impl Changes {
    pub fn new(lines: usize) -> Self {
        Self {
            lines: vec![ChangedLine::default(); lines + 1],
            line_count: 0,
            each_way: 0,
        }
    }

    /// Finds the changes at two cuts, in one pass over the positions of the parents' tests.
    #[inline(always)]
    pub fn find<P: Position, S: Simd>(
        simd: S,
        [one, other]: [&[P]; 2],
        cuts: [P; 2],
        found: &mut [Self; 2],
    ) {
        let last_kept = [
            P::Vector::splat(simd, cuts[0] - P::of(1)),
            P::Vector::splat(simd, cuts[1] - P::of(1)),
        ];
        let [first, second] = found;
        let lines = [first.lines.as_mut_slice(), second.lines.as_mut_slice()];
        let (mut line_counts, mut test_counts) = ([0; 2], [0; 2]);
        let both = one.chunks_exact(P::LANES).zip(other.chunks_exact(P::LANES));
        for (line, (one, other)) in both.enumerate() {
            let (one, other, first_test) =
                (load(simd, one), load(simd, other), (line * P::LANES) as u32);
            for cut in 0..2 {
                let lanes =
                    P::negative_lanes(simd, (last_kept[cut] - one) ^ (last_kept[cut] - other));
                // Writing every line spares a branch that nothing could predict.
                lines[cut][line_counts[cut]] = ChangedLine { first_test, lanes };
                line_counts[cut] += usize::from(lanes != 0);
                test_counts[cut] += lanes.count_ones() as usize;
            }
        }
        (first.line_count, first.each_way) = (line_counts[0], test_counts[0] / 2);
        (second.line_count, second.each_way) = (line_counts[1], test_counts[1] / 2);
    }

    #[inline(always)]
    pub fn lines(&self) -> &[ChangedLine] {
        &self.lines[..self.line_count]
    }

    /// The tests, from one loop that has no branch but its end.
    #[inline(always)]
    pub fn tests(&self) -> impl Iterator<Item = u32> {
        let (mut line, mut lanes) = (0, self.lines[0].lanes);
        (0..2 * self.each_way).map(move |_| {
            let test = self.lines[line].first_test + lanes.trailing_zeros();
            lanes &= lanes - 1;
            let next_lanes = self.lines[line + 1].lanes;
            line += usize::from(lanes == 0);
            lanes = select_unpredictable(lanes == 0, next_lanes, lanes);
            test
        })
    }
}

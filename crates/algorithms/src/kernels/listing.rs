//! A few tests that change sides, by their positions in the tail parent.

use super::changes::Changes;
use super::position::Position;

/// The most promoted tests that can be listed.
pub const MOST_LISTED: usize = 22;
/// More than that, in whole lines.
const ROOM: usize = 32;

pub struct Listing<P> {
    changed: [(u32, P); 2 * ROOM],
    pub promoted: [P; ROOM],
    /// Filled up with the cut.
    pub demoted: [P; ROOM],
    pub demoted_tests: [u32; ROOM],
    /// The promoted tests without those right behind the cut, which overtake no test that stays
    /// behind it. Filled up with positions that overtake none either.
    pub overtaking: [P; ROOM],
    pub overtaking_count: usize,
}

impl<P: Position> Listing<P> {
    pub fn new() -> Self {
        Self {
            changed: [(0, P::of(0)); _],
            promoted: [P::of(0); _],
            demoted: [P::of(0); _],
            demoted_tests: [0; _],
            overtaking: [P::of(0); _],
            overtaking_count: 0,
        }
    }

    /// Each loop writes every test and counts only the right ones, since no branch could be predicted.
    #[inline(always)]
    pub fn fill(&mut self, changes: &Changes, tail: &[P], cut: P) {
        let each_way = changes.each_way;
        let changed = &mut self.changed[..2 * each_way];
        for (changed, test) in changed.iter_mut().zip(changes.tests()) {
            *changed = (test, tail[test as usize]);
        }

        self.demoted.fill(cut);
        let (mut demoted_count, mut promoted_near_cut) = (0, 0_u64);
        for (seen, &(test, position)) in changed.iter().enumerate() {
            self.promoted[seen - demoted_count] = position;
            self.demoted[demoted_count] = position;
            self.demoted_tests[demoted_count] = test;
            demoted_count += usize::from(position < cut);
            promoted_near_cut |= 1_u64.unbounded_shl((position - cut).index() as u32);
        }
        self.demoted[each_way] = cut;

        self.overtaking.fill(cut);
        let first_staying = cut + P::of(promoted_near_cut.trailing_ones() as usize);
        let mut count = 0;
        for &position in &self.promoted[..each_way] {
            self.overtaking[count] = position;
            count += usize::from(position > first_staying);
        }
        self.overtaking_count = count;
    }
}

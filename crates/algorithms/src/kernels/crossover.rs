//! Order crossover on positions, which treats a test and an element's first cover alike.
//!
//! What the head parent has before the cut keeps its position. Anything else has its position in
//! the tail parent, shifted by the tests that the parents have on different sides of the cut. Once
//! a population has begun to converge, those are a handful.

use fearless_simd::prelude::*;
use forerun_model::ones;

use super::position::{Position, load};

/// Room for a vector of positions, and one more.
const LISTED: usize = 33;

/// Two individuals' positions. The cut is at least 1, which keeps the child's padding zero.
#[derive(Clone, Copy)]
pub struct Parents<'a, P> {
    pub head: &'a [P],
    pub tail: &'a [P],
    pub cut: P,
}

/// Buffers for crossing the individuals of one suite.
pub struct Crossover<P> {
    /// The lines of tests in which some change sides, and their lanes.
    changed_lines: Vec<(usize, u64)>,
    changed_tests: Vec<u32>,
    /// The child's position for each position of the tail parent.
    moved: Vec<P>,
}

impl<P: Position> Crossover<P> {
    pub fn new(tests: usize) -> Self {
        let changed_lines = vec![(0, 0); tests.div_ceil(P::LANES)];
        Self {
            changed_lines,
            changed_tests: vec![0; tests],
            moved: vec![P::of(0); tests],
        }
    }

    #[inline(always)]
    pub fn cross<S: Simd>(&mut self, simd: S, parents: Parents<P>, child: &mut [P]) {
        let (Parents { tail, cut, .. }, count) = (parents, self.find_changes(simd, parents));
        let changed = self.changed_tests[..count]
            .iter()
            .map(|&test| (test, tail[test as usize]));
        // Past a vector's worth each way, a table is faster than comparing with each.
        if count > 2 * P::LANES {
            fill_table(&mut self.moved, cut, changed.map(|(_, position)| position));
            return look_up(simd, parents, &self.moved, child);
        }
        // As many go each way. Writing each to all lists spares a branch that nothing could predict.
        let (mut promoted, mut demoted, mut demoted_tests, mut each_way) =
            ([cut; LISTED], [cut; LISTED], [0; LISTED], 0);
        for (seen, (test, position)) in changed.enumerate() {
            (
                promoted[seen - each_way],
                demoted[each_way],
                demoted_tests[each_way],
            ) = (position, position, test);
            each_way += usize::from(position < cut);
        }
        let split = self.changed_lines.len() * P::LANES;
        // The usual counts are spelled out, so that their loops are unrolled.
        match each_way {
            0 => shift_all(simd, parents, split, [&promoted[..0], &demoted[..0]], child),
            1 => shift_all(simd, parents, split, [&promoted[..1], &demoted[..1]], child),
            2 => shift_all(simd, parents, split, [&promoted[..2], &demoted[..2]], child),
            3 => shift_all(simd, parents, split, [&promoted[..3], &demoted[..3]], child),
            4 => shift_all(simd, parents, split, [&promoted[..4], &demoted[..4]], child),
            more => shift_all(
                simd,
                parents,
                split,
                [&promoted[..more], &demoted[..more]],
                child,
            ),
        }
        let all_demoted = load(simd, &demoted[..P::LANES]);
        for (&test, &position) in demoted_tests.iter().zip(&demoted[..each_way]) {
            child[test as usize] =
                cut + P::of(all_demoted.simd_lt(position).to_bitmask().count_ones() as usize);
        }
    }

    /// Lists the tests that change sides, and returns how many there are.
    #[inline(always)]
    fn find_changes<S: Simd>(&mut self, simd: S, Parents { head, tail, cut }: Parents<P>) -> usize {
        let (lines, tests) = (
            self.changed_lines.as_mut_slice(),
            self.changed_tests.as_mut_slice(),
        );
        let both = head[..lines.len() * P::LANES]
            .chunks_exact(P::LANES)
            .zip(tail.chunks_exact(P::LANES));
        let (mut changed, mut count) = (0, 0);
        for (line, (head, tail)) in both.enumerate() {
            let lanes =
                (load(simd, head).simd_lt(cut) ^ load(simd, tail).simd_lt(cut)).to_bitmask();
            lines[changed] = (line, lanes);
            changed += usize::from(lanes != 0);
        }
        for &(line, lanes) in &lines[..changed] {
            for lane in ones(0, lanes) {
                tests[count] = (line * P::LANES + lane) as u32;
                count += 1;
            }
        }
        count
    }
}

/// Leaves out the demoted tests themselves, which are few and known. The elements start at `split`.
#[inline(always)]
fn shift_all<P: Position, S: Simd>(
    simd: S,
    parents: Parents<P>,
    split: usize,
    changes: [&[P]; 2],
    child: &mut [P],
) {
    let (Parents { head, tail, cut }, [promoted, demoted]) = (parents, changes);
    shift(simd, parents, promoted, &[], &mut child[..split]);
    shift(
        simd,
        Parents {
            head: &head[split..],
            tail: &tail[split..],
            cut,
        },
        promoted,
        demoted,
        &mut child[split..],
    );
}

/// `promoted` and `demoted` are the tail parent's positions of the tests that move before the cut,
/// and behind it. A true comparison is −1.
#[inline(always)]
fn shift<P: Position, S: Simd>(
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
        for &overtaking in promoted {
            moved -= tail.simd_lt(overtaking).to_vector();
        }
        for &leading in demoted {
            moved -= tail.simd_gt(leading).to_vector();
        }
        head.simd_lt(parents.cut)
            .select(head, moved)
            .store_slice(child);
    }
}

/// Numbers the tail parent's positions that the child has behind the cut.
#[inline(always)]
fn fill_table<P: Position>(moved: &mut [P], cut: P, changed: impl Iterator<Item = P>) {
    moved[..cut.index()].fill(P::from(false));
    moved[cut.index()..].fill(P::from(true));
    for position in changed {
        moved[position.index()] = P::from(position < cut);
    }
    moved.iter_mut().fold(cut, |next, is_behind| {
        next + std::mem::replace(is_behind, next)
    });
}

#[inline(always)]
fn look_up<P: Position, S: Simd>(simd: S, parents: Parents<P>, moved: &[P], child: &mut [P]) {
    for (child, tail) in child
        .chunks_exact_mut(P::LANES)
        .zip(parents.tail.chunks_exact(P::LANES))
    {
        for (child, tail) in child.iter_mut().zip(tail) {
            *child = moved[tail.index()];
        }
    }
    for (child, head) in child
        .chunks_exact_mut(P::LANES)
        .zip(parents.head.chunks_exact(P::LANES))
    {
        let head = load(simd, head);
        head.simd_lt(parents.cut)
            .select(head, load(simd, child))
            .store_slice(child);
    }
}

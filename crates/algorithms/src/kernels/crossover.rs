//! Order crossover on positions, which treats a test and an element's first cover alike.
//!
//! What the head parent has before the cut keeps its position. Anything else has its position in
//! the tail parent, shifted by the tests that the parents have on different sides of the cut. Once
//! a population has begun to converge, those are a handful.

use forerun_model::ones;

use super::position::{LANES, Position};
use super::vector::Vectors;

/// Past this many tests that change sides, a table is faster than comparing with each.
const MOST_COMPARED: usize = 40;

/// Buffers for crossing candidates of one suite.
pub struct Crossover<P> {
    tests: usize,
    /// The blocks of tests in which some change sides, and their lanes.
    changes: Vec<(usize, u64)>,
    /// The tail parent's positions of the tests that change sides, in no order.
    promoted: Vec<P>,
    demoted: Vec<P>,
    demoted_tests: Vec<usize>,
    /// The child's position for each position of the tail parent.
    moved: Vec<P>,
}

impl<P: Position> Crossover<P> {
    pub fn new(tests: usize) -> Self {
        Self {
            tests,
            changes: vec![(0, 0); tests.div_ceil(LANES)],
            promoted: vec![P::default(); tests],
            demoted: vec![P::default(); tests],
            demoted_tests: vec![0; tests],
            moved: vec![P::default(); tests],
        }
    }

    /// Each slice is a candidate's positions. `cut` is at least 1, which keeps the padding zero.
    #[inline(always)]
    pub fn cross(&mut self, head: &[P], tail: &[P], cut: P, child: &mut [P], vectors: Vectors) {
        let count = self.find_changes(head, tail, cut, vectors);
        if count > MOST_COMPARED {
            return self.cross_by_table(head, tail, cut, count, child);
        }
        let (promoted, demoted) = (&self.promoted[..count], &self.demoted[..count]);
        let split = self.changes.len() * LANES;
        let (of_tests, of_elements) = child.split_at_mut(split);
        Shift { head: &head[split..], tail: &tail[split..], cut, child: of_elements }.apply::<true>(promoted, demoted);
        // Among the tests, the demoted are few and known, so they are placed one by one.
        Shift { head, tail, cut, child: of_tests }.apply::<false>(promoted, demoted);
        for (&test, &position) in self.demoted_tests.iter().zip(demoted) {
            child[test] = demoted.iter().fold(cut, |moved, &other| moved + P::from(other < position));
        }
    }

    /// Lists the tests that change sides, and returns how many go each way.
    #[inline(always)]
    fn find_changes(&mut self, head: &[P], tail: &[P], cut: P, vectors: Vectors) -> usize {
        let changes = self.changes.as_mut_slice();
        let blocks = head.as_chunks().0.iter().zip(tail.as_chunks().0).take(changes.len());
        let mut changed = 0;
        for (block, (head, tail)) in blocks.enumerate() {
            changes[changed] = (block, P::below(head, cut, vectors) ^ P::below(tail, cut, vectors));
            changed += usize::from(changes[changed].1 != 0);
        }
        // Writing each test to both lists spares a branch that no processor could predict.
        let (mut promoted, mut demoted) = (0, 0);
        for &(block, lanes) in &changes[..changed] {
            for test in ones(block, lanes) {
                let position = tail[test];
                (self.promoted[promoted], self.demoted[demoted], self.demoted_tests[demoted]) =
                    (position, position, test);
                promoted += usize::from(position >= cut);
                demoted += usize::from(position < cut);
            }
        }
        promoted
    }

    #[inline(always)]
    fn cross_by_table(&mut self, head: &[P], tail: &[P], cut: P, count: usize, child: &mut [P]) {
        let moved = &mut self.moved[..self.tests];
        moved[..cut.index()].fill(P::from(false));
        moved[cut.index()..].fill(P::from(true));
        self.demoted[..count].iter().for_each(|position| moved[position.index()] = P::from(true));
        self.promoted[..count].iter().for_each(|position| moved[position.index()] = P::from(false));
        moved.iter_mut().fold(cut, |next, is_free| next + std::mem::replace(is_free, next));
        for (child, tail) in child.as_chunks_mut::<8>().0.iter_mut().zip(tail.as_chunks::<8>().0) {
            child.iter_mut().zip(tail).for_each(|(child, tail)| *child = moved[tail.index()]);
        }
        child.iter_mut().zip(head).for_each(|(child, &head)| *child = if head < cut { head } else { *child });
    }
}

/// A stretch of a child and its parents. Its loops are flat, so that the compiler vectorises them.
struct Shift<'a, P> {
    head: &'a [P],
    tail: &'a [P],
    cut: P,
    child: &'a mut [P],
}

impl<P: Position> Shift<'_, P> {
    /// Takes the tests that change sides a few at a time.
    #[inline(always)]
    fn apply<const DEMOTES: bool>(&mut self, promoted: &[P], demoted: &[P]) {
        let first = promoted.len() % 4;
        match first {
            0 if promoted.is_empty() => self.pass::<0, true, DEMOTES>(promoted, demoted),
            0 => self.pass::<4, true, DEMOTES>(promoted, demoted),
            1 => self.pass::<1, true, DEMOTES>(promoted, demoted),
            2 => self.pass::<2, true, DEMOTES>(promoted, demoted),
            _ => self.pass::<3, true, DEMOTES>(promoted, demoted),
        }
        for done in (if first == 0 { 4 } else { first }..promoted.len()).step_by(4) {
            self.pass::<4, false, DEMOTES>(&promoted[done..], &demoted[done..]);
        }
    }

    #[inline(always)]
    fn pass<const COUNT: usize, const IS_FIRST: bool, const DEMOTES: bool>(&mut self, promoted: &[P], demoted: &[P]) {
        let changes: [(P, P); COUNT] = std::array::from_fn(|change| (promoted[change], demoted[change]));
        let cut = self.cut;
        for ((child, &head), &tail) in self.child.iter_mut().zip(self.head).zip(self.tail) {
            let mut moved = if IS_FIRST { tail.max(cut) } else { *child };
            for (promoted, demoted) in changes {
                moved = moved + P::from(promoted > tail) - P::from(DEMOTES && demoted >= tail);
            }
            *child = if head < cut { head } else { moved };
        }
    }
}

//! An order that carries each element's first cover, so that a change rescans no coverage.

use forerun_model::{Covered, Fitness, Objective, Suite, Test};

use super::crossover::{self, Crossing, Scratch};
use super::vector::Vectors;

/// Buffers are padded to whole vectors of this many 16-bit lanes.
pub const LANES: usize = 32;

/// An integer that holds a test or a position.
pub trait Position: Copy + Ord + Default {
    fn of(index: usize) -> Self;
    fn index(self) -> usize;
    /// Fills the child, and returns the weighted sum of its first-cover positions.
    fn cross(crossing: Crossing<Self>, vectors: Vectors) -> u64;
    fn weighted_sum(first: &[Self], weights: &[u32], vectors: Vectors) -> u64;
}

/// Whether positions fit 16 bits, and their weighted sum 32.
pub fn fits_sixteen_bits(suite: &Suite) -> bool {
    suite.len() <= usize::from(u16::MAX) && suite.elements() * suite.len() as u64 <= u64::from(u32::MAX)
}

impl Position for u16 {
    #[inline]
    fn of(index: usize) -> Self {
        index as Self
    }

    #[inline]
    fn index(self) -> usize {
        self.into()
    }

    #[inline]
    fn cross(crossing: Crossing<Self>, vectors: Vectors) -> u64 {
        vectors.cross(crossing).into()
    }

    #[inline]
    fn weighted_sum(first: &[Self], weights: &[u32], vectors: Vectors) -> u64 {
        vectors.weighted_sum(first, weights).into()
    }
}

impl Position for u32 {
    #[inline]
    fn of(index: usize) -> Self {
        index as Self
    }

    #[inline]
    fn index(self) -> usize {
        self as usize
    }

    fn cross(mut crossing: Crossing<Self>, vectors: Vectors) -> u64 {
        crossover::cross(&mut crossing);
        Self::weighted_sum(&crossing.child.first, crossing.weights, vectors)
    }

    fn weighted_sum(first: &[Self], weights: &[u32], _: Vectors) -> u64 {
        first.iter().zip(weights).map(|(&position, &weight)| u64::from(position) * u64::from(weight)).sum()
    }
}

#[derive(Clone)]
pub struct Candidate<P> {
    /// The tests in order, then padding with room for one more vector.
    pub(super) genes: Vec<P>,
    /// The position of each element's first cover, then zeros.
    pub(super) first: Vec<P>,
    pub fitness: Fitness,
}

impl<P: Position> Candidate<P> {
    #[inline]
    pub fn copy(&mut self, other: &Self) {
        self.genes.copy_from_slice(&other.genes);
        self.first.copy_from_slice(&other.first);
        self.fitness = other.fitness;
    }

    /// Leaves the first covers and the fitness stale.
    pub fn swap_unscored(&mut self, (one, other): (usize, usize)) {
        self.genes.swap(one, other);
    }
}

/// Makes, changes and scores the candidates of one suite.
pub struct Judge<'a> {
    suite: &'a Suite,
    /// `None` where every test takes one tick.
    costs: Option<&'a [u64]>,
    vectors: Vectors,
    padded_weights: Vec<u32>,
    finish: Vec<u64>,
    scratch: Scratch,
}

impl<'a> Judge<'a> {
    pub fn new(suite: &'a Suite, objective: Objective, vectors: Vectors) -> Self {
        let mut padded_weights = suite.weights().to_vec();
        padded_weights.resize(padded_weights.len().next_multiple_of(LANES), 0);
        let has_costs = objective == Objective::Ce && suite.costs().iter().any(|&cost| cost != 1);
        let costs = has_costs.then(|| suite.costs());
        Self { suite, costs, vectors, padded_weights, finish: Vec::new(), scratch: Scratch::new(suite.len()) }
    }

    /// The number of tests.
    pub fn len(&self) -> usize {
        self.suite.len()
    }

    pub fn candidate<P: Position>(&mut self, order: &[Test]) -> Candidate<P> {
        let mut genes = vec![P::default(); order.len().next_multiple_of(LANES) + LANES];
        genes.iter_mut().zip(order).for_each(|(gene, &test)| *gene = P::of(test));
        let mut candidate = Candidate { genes, first: vec![P::default(); self.padded_weights.len()], fitness: 0 };
        self.rescore(&mut candidate);
        candidate
    }

    pub fn tests<P: Position>(&self, candidate: &Candidate<P>) -> Vec<Test> {
        candidate.genes[..self.len()].iter().map(|gene| gene.index()).collect()
    }

    /// The order of a candidate whose genes are the tests' positions.
    pub fn tests_by_position<P: Position>(&self, candidate: &Candidate<P>) -> Vec<Test> {
        let mut order = vec![0; self.len()];
        candidate.genes[..self.len()].iter().zip(0..).for_each(|(gene, test)| order[gene.index()] = test);
        order
    }

    pub fn rescore<P: Position>(&mut self, candidate: &mut Candidate<P>) {
        let mut covered = Covered::nothing(self.suite);
        for (position, test) in candidate.genes[..self.len()].iter().enumerate() {
            if covered.is_complete() {
                break;
            }
            covered.add_each(test.index(), |element| candidate.first[element] = P::of(position));
        }
        self.total(candidate);
    }

    /// Scores genes that are positions. Only the fitness is of use afterwards.
    pub fn rescore_as_positions<P: Position>(&self, candidate: &mut Candidate<P>) {
        let objective = if self.costs.is_some() { Objective::Ce } else { Objective::Apxc };
        candidate.fitness = objective.fitness(self.suite, self.tests_by_position(candidate));
    }

    /// Makes `child` of the first `keep` tests of `head`, then the others as `tail` orders them.
    #[inline]
    pub fn cross<P: Position>(
        &mut self,
        head: &Candidate<P>,
        tail: &Candidate<P>,
        keep: usize,
        child: &mut Candidate<P>,
    ) {
        let (tests, weights, scratch) = (self.suite.len(), &self.padded_weights, &mut self.scratch);
        let positions = P::cross(Crossing { head, tail, keep, tests, weights, child, scratch }, self.vectors);
        child.fitness = match self.costs {
            None => positions + self.suite.elements(),
            Some(costs) => self.finishing_times(child, costs),
        };
    }

    /// Swaps the tests at two positions, and repairs the first covers between them.
    pub fn swap<P: Position>(&mut self, candidate: &mut Candidate<P>, (early, late): (usize, usize)) {
        let (genes, first) = (candidate.genes.as_mut_slice(), candidate.first.as_mut_slice());
        genes.swap(early, late);
        for element in self.suite.row(genes[late].index()).iter().map(|&element| element as usize) {
            if first[element] == P::of(early) {
                let next = (early..late).find(|&position| self.suite.covers(genes[position].index(), element));
                first[element] = P::of(next.unwrap_or(late));
            }
        }
        for &element in self.suite.row(genes[early].index()) {
            first[element as usize] = first[element as usize].min(P::of(early));
        }
        self.total(candidate);
    }

    fn total<P: Position>(&mut self, candidate: &mut Candidate<P>) {
        candidate.fitness = match self.costs {
            None => P::weighted_sum(&candidate.first, &self.padded_weights, self.vectors) + self.suite.elements(),
            Some(costs) => self.finishing_times(candidate, costs),
        };
    }

    fn finishing_times<P: Position>(&mut self, candidate: &Candidate<P>, costs: &[u64]) -> Fitness {
        let mut time = 0;
        self.finish.clear();
        self.finish.extend(candidate.genes[..costs.len()].iter().map(|test| {
            time += costs[test.index()];
            time
        }));
        let elements = candidate.first.iter().zip(self.suite.weights());
        elements.map(|(position, &weight)| self.finish[position.index()] * u64::from(weight)).sum()
    }
}

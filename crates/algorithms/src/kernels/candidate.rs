//! An order as the position of each test and of each element's first cover, so that a change
//! rescans almost no coverage.

use forerun_model::{Covered, Fitness, Matrix, Objective, Suite, Test, ones};

use super::crossover::Crossover;
use super::position::{LANES, Position};
use super::vector::Vectors;

#[derive(Clone)]
pub struct Candidate<P> {
    /// The tests' positions and then the elements', each padded with zeros to whole blocks.
    positions: Vec<P>,
    pub fitness: Fitness,
}

impl<P: Position> Candidate<P> {
    #[inline]
    pub fn copy(&mut self, other: &Self) {
        self.positions.copy_from_slice(&other.positions);
        self.fitness = other.fitness;
    }
}

/// Makes, changes and scores the candidates of one suite.
pub struct Judge<'a, P> {
    suite: &'a Suite,
    /// `None` where every test takes one tick.
    costs: Option<&'a [u64]>,
    vectors: Vectors,
    /// Where the elements start among a candidate's positions.
    elements_from: usize,
    padded_weights: Vec<u32>,
    tests_by_element: Matrix,
    finish: Vec<u64>,
    crossover: Crossover<P>,
}

impl<'a, P: Position> Judge<'a, P> {
    pub fn new(suite: &'a Suite, objective: Objective, vectors: Vectors) -> Self {
        let mut padded_weights = suite.weights().to_vec();
        padded_weights.resize(padded_weights.len().next_multiple_of(LANES), 0);
        let has_costs = objective == Objective::Ce && suite.costs().iter().any(|&cost| cost != 1);
        Self {
            suite,
            costs: has_costs.then(|| suite.costs()),
            vectors,
            elements_from: suite.len().next_multiple_of(LANES),
            padded_weights,
            tests_by_element: Matrix::columns_of(suite.weights().len(), (0..suite.len()).map(|test| suite.row(test))),
            finish: vec![0; suite.len()],
            crossover: Crossover::new(suite.len()),
        }
    }

    /// The number of tests.
    pub fn len(&self) -> usize {
        self.suite.len()
    }

    pub fn candidate(&mut self, order: &[Test]) -> Candidate<P> {
        let mut positions = vec![P::default(); self.elements_from + self.padded_weights.len()];
        let (of_tests, of_elements) = positions.split_at_mut(self.elements_from);
        let mut covered = Covered::nothing(self.suite);
        for (position, &test) in order.iter().enumerate() {
            of_tests[test] = P::of(position);
            if !covered.is_complete() {
                covered.add_each(test, |element| of_elements[element] = P::of(position));
            }
        }
        Candidate { fitness: self.fitness(&positions), positions }
    }

    pub fn order(&self, candidate: &Candidate<P>) -> Vec<Test> {
        let mut order = vec![0; self.len()];
        self.positions(candidate).zip(0..).for_each(|(position, test)| order[position] = test);
        order
    }

    /// Each test's position.
    pub fn positions(&self, candidate: &Candidate<P>) -> impl Iterator<Item = usize> {
        candidate.positions[..self.len()].iter().map(|position| position.index())
    }

    /// Makes `child` of the first `keep` tests of `head`, then the others as `tail` orders them.
    pub fn cross(&mut self, head: &Candidate<P>, tail: &Candidate<P>, keep: usize, child: &mut Candidate<P>) {
        self.vectors.run(
            #[inline(always)]
            |vectors| {
                self.crossover.cross(&head.positions, &tail.positions, P::of(keep), &mut child.positions, vectors);
                child.fitness = self.fitness(&child.positions);
            },
        );
    }

    /// Swaps the tests at two positions, and repairs the first covers that this changes.
    pub fn swap(&mut self, candidate: &mut Candidate<P>, (early, late): (usize, usize)) {
        let (early, late) = (P::of(early), P::of(late));
        self.vectors.run(
            #[inline(always)]
            |vectors| {
                let (of_tests, of_elements) = candidate.positions.split_at_mut(self.elements_from);
                let (leaving, coming) = (find(of_tests, early, vectors), find(of_tests, late, vectors));
                of_tests.swap(leaving, coming);
                for (block, lanes) in of_elements.as_chunks_mut().0.iter_mut().enumerate() {
                    let lost = ones(block, equal(lanes, early, vectors));
                    for element in lost.take_while(|&element| element < self.tests_by_element.height()) {
                        let holders = self.tests_by_element.row(element).iter();
                        lanes[element % LANES] = holders.fold(late, |first, &test| first.min(of_tests[test as usize]));
                    }
                }
                for &element in self.suite.row(coming) {
                    of_elements[element as usize] = of_elements[element as usize].min(early);
                }
                candidate.fitness = self.fitness(&candidate.positions);
            },
        );
    }

    #[inline(always)]
    fn fitness(&mut self, positions: &[P]) -> Fitness {
        let (of_tests, of_elements) = positions.split_at(self.elements_from);
        let Some(costs) = self.costs else {
            return P::weighted_sum(of_elements, &self.padded_weights) + self.suite.elements();
        };
        of_tests.iter().zip(costs).for_each(|(position, &cost)| self.finish[position.index()] = cost);
        (1..costs.len()).for_each(|position| self.finish[position] += self.finish[position - 1]);
        let elements = of_elements.iter().zip(self.suite.weights());
        elements.map(|(position, &weight)| self.finish[position.index()] * u64::from(weight)).sum()
    }
}

#[inline(always)]
fn equal<P: Position>(lanes: &[P; LANES], position: P, vectors: Vectors) -> u64 {
    P::below(lanes, position + P::of(1), vectors) ^ P::below(lanes, position, vectors)
}

#[inline(always)]
fn find<P: Position>(of_tests: &[P], position: P, vectors: Vectors) -> Test {
    for (block, lanes) in of_tests.as_chunks().0.iter().enumerate() {
        if let Some(test) = ones(block, equal(lanes, position, vectors)).next() {
            return test;
        }
    }
    unreachable!("every position has a test")
}

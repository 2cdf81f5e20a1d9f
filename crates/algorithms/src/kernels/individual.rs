//! An order as the position of each test and of each element's first cover, so that a change
//! rescans almost no coverage.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use forerun_model::{Covered, Fitness, Matrix, Objective, Suite, Test, ones};

use super::crossover::{Crossover, Parents};
use super::position::{Lines, Position, load};
use super::vector::Vectors;

#[derive(Clone)]
pub struct Individual<P> {
    /// The tests' positions and then the elements', each padded with zeros to whole lines.
    positions: Lines<P>,
    pub fitness: Fitness,
}

impl<P: Position> Individual<P> {
    #[inline]
    pub fn copy(&mut self, other: &Self) {
        self.positions.copy_from_slice(&other.positions);
        self.fitness = other.fitness;
    }
}

/// Makes, changes and scores the individuals of one suite.
pub struct Evaluator<'a, P> {
    suite: &'a Suite,
    /// `None` where every test takes one tick.
    costs: Option<&'a [u64]>,
    vectors: Vectors,
    /// Where the elements start among an individual's positions.
    elements_from: usize,
    weights: Lines<P>,
    tests_by_element: Matrix,
    finish: Vec<u64>,
    crossover: Crossover<P>,
}

impl<'a, P: Position> Evaluator<'a, P> {
    pub fn new(suite: &'a Suite, objective: Objective, vectors: Vectors) -> Self {
        let mut weights = Lines::zeros(suite.weights().len());
        for (narrow, &weight) in weights.iter_mut().zip(suite.weights()) {
            *narrow = P::of(weight as usize);
        }
        let has_costs = objective == Objective::Ce && suite.costs().iter().any(|&cost| cost != 1);
        Self {
            suite,
            costs: has_costs.then(|| suite.costs()),
            vectors,
            elements_from: suite.len().next_multiple_of(P::LANES),
            weights,
            tests_by_element: suite.tests_by_element(),
            finish: vec![0; suite.len()],
            crossover: Crossover::new(suite.len()),
        }
    }

    /// The number of tests.
    pub fn len(&self) -> usize {
        self.suite.len()
    }

    pub fn individual(&mut self, order: &[Test]) -> Individual<P> {
        let mut positions = Lines::zeros(self.elements_from + self.weights.len());
        let (of_tests, of_elements) = positions.split_at_mut(self.elements_from);
        let mut covered = Covered::nothing(self.suite);
        for (position, &test) in order.iter().enumerate() {
            of_tests[test] = P::of(position);
            if !covered.is_complete() {
                covered.add_each(test, |element| of_elements[element] = P::of(position));
            }
        }
        Individual {
            fitness: dispatch!(self.vectors.0, simd => self.fitness(simd, &positions)),
            positions,
        }
    }

    pub fn order(&self, individual: &Individual<P>) -> Vec<Test> {
        let mut order = vec![0; self.len()];
        for (position, test) in self.positions(individual).zip(0..) {
            order[position] = test;
        }
        order
    }

    /// Each test's position.
    pub fn positions(&self, individual: &Individual<P>) -> impl Iterator<Item = usize> {
        individual.positions[..self.len()]
            .iter()
            .map(|position| position.index())
    }

    /// Makes `child` of the first `keep` tests of `head`, then the others as `tail` orders them.
    pub fn cross(
        &mut self,
        head: &Individual<P>,
        tail: &Individual<P>,
        keep: usize,
        child: &mut Individual<P>,
    ) {
        let parents = Parents {
            head: &head.positions,
            tail: &tail.positions,
            cut: P::of(keep),
        };
        child.fitness = dispatch!(self.vectors.0, simd => {
            self.crossover.cross(simd, parents, &mut child.positions);
            self.fitness(simd, &child.positions)
        });
    }

    /// Swaps the tests at two positions, the earlier first.
    pub fn swap(&mut self, individual: &mut Individual<P>, (early, late): (usize, usize)) {
        individual.fitness = dispatch!(self.vectors.0, simd => {
            self.swap_and_repair(simd, &mut individual.positions, P::of(early), P::of(late));
            self.fitness(simd, &individual.positions)
        });
    }

    #[inline(always)]
    fn swap_and_repair<S: Simd>(&self, simd: S, positions: &mut [P], early: P, late: P) {
        let (of_tests, of_elements) = positions.split_at_mut(self.elements_from);
        let (leaving, coming) = (
            test_at(simd, of_tests, early),
            test_at(simd, of_tests, late),
        );
        of_tests.swap(leaving, coming);
        for (line, firsts) in of_elements.chunks_exact_mut(P::LANES).enumerate() {
            let lost = ones(0, load(simd, firsts).simd_eq(early).to_bitmask())
                .map(|lane| line * P::LANES + lane);
            for element in lost.take_while(|&element| element < self.tests_by_element.height()) {
                let holders = self.tests_by_element.row(element).iter();
                firsts[element % P::LANES] =
                    holders.fold(late, |first, &test| first.min(of_tests[test as usize]));
            }
        }
        for &element in self.suite.row(coming) {
            of_elements[element as usize] = of_elements[element as usize].min(early);
        }
    }

    #[inline(always)]
    fn fitness<S: Simd>(&mut self, simd: S, positions: &[P]) -> Fitness {
        let (of_tests, of_elements) = positions.split_at(self.elements_from);
        let Some(costs) = self.costs else {
            return P::weighted_sum(simd, of_elements, &self.weights) + self.suite.elements();
        };
        for (position, &cost) in of_tests.iter().zip(costs) {
            self.finish[position.index()] = cost;
        }
        for position in 1..costs.len() {
            self.finish[position] += self.finish[position - 1];
        }
        let elements = of_elements.iter().zip(self.suite.weights());
        elements
            .map(|(position, &weight)| self.finish[position.index()] * u64::from(weight))
            .sum()
    }
}

#[inline(always)]
fn test_at<P: Position, S: Simd>(simd: S, of_tests: &[P], position: P) -> Test {
    for (line, positions) in of_tests.chunks_exact(P::LANES).enumerate() {
        if let Some(lane) = ones(0, load(simd, positions).simd_eq(position).to_bitmask()).next() {
            return line * P::LANES + lane;
        }
    }
    unreachable!("every position has a test")
}

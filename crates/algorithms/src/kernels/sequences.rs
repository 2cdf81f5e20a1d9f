//! Genes as a plain sequence, for the variants in which a child has little in common with the
//! orders of its parents, and so is scored from the start.

use forerun_model::{Fitness, Objective, Suite, Test};
use serde::Deserialize;

use super::digits::Digits;
use super::representation::Representation;
use super::vector::Vectors;

/// What a gene means.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Encoding {
    /// Gene i is the test at position i.
    Sequence,
    /// Gene i is the position of test i.
    Positions,
}

pub struct Sequences<'a> {
    suite: &'a Suite,
    objective: Objective,
    encoding: Encoding,
    digits: Option<Digits>,
    /// By gene, while a child is made.
    is_left: Vec<bool>,
    inverse: Vec<u32>,
}

impl<'a> Sequences<'a> {
    pub fn new(
        suite: &'a Suite,
        objective: Objective,
        encoding: Encoding,
        vectors: Vectors,
    ) -> Self {
        let counts_tests = objective == Objective::Apxc;
        Self {
            suite,
            objective,
            encoding,
            digits: (counts_tests && suite.bits().is_some()).then(|| Digits::new(suite, vectors)),
            is_left: vec![false; suite.len()],
            inverse: vec![0; suite.len()],
        }
    }

    fn make_child(&mut self, head: &[u32], tail: &[u32], keep: usize, child: &mut [u32]) {
        let (kept, left) = head.split_at(keep);
        let is_left = self.is_left.as_mut_slice();
        let keeps_most = kept.len() > left.len();
        is_left.fill(!keeps_most);
        for &gene in if keeps_most { left } else { kept } {
            is_left[gene as usize] = keeps_most;
        }

        let (start, rest) = child.split_at_mut(keep);
        start.copy_from_slice(kept);
        let mut filled = 0;
        for &gene in tail {
            let Some(slot) = rest.get_mut(filled) else {
                break;
            };
            // Writing every gene spares a branch that nothing could predict.
            *slot = gene;
            filled += usize::from(is_left[gene as usize]);
        }
    }
}

impl Representation for Sequences<'_> {
    type Genes = Vec<u32>;

    fn genes(&mut self, permutation: &[usize]) -> Vec<u32> {
        permutation.iter().map(|&gene| gene as u32).collect()
    }

    fn cross(
        &mut self,
        [one, other]: [&Vec<u32>; 2],
        cut: usize,
        [first, second]: [&mut Vec<u32>; 2],
    ) {
        self.make_child(one, other, cut, first);
        self.make_child(other, one, one.len() - cut, second);
    }

    #[inline]
    fn swap(&mut self, genes: &mut Vec<u32>, one: usize, other: usize) {
        genes.swap(one, other);
    }

    fn fitness(&mut self, genes: &Vec<u32>) -> Fitness {
        let order = decode(self.encoding, genes, &mut self.inverse);
        match &self.digits {
            Some(digits) => digits.fitness(order),
            None => self
                .objective
                .fitness(self.suite, order.iter().map(|&test| test as Test)),
        }
    }

    fn order(&self, genes: &Vec<u32>) -> Vec<Test> {
        let mut inverse = vec![0; genes.len()];
        let order = decode(self.encoding, genes, &mut inverse);
        order.iter().map(|&test| test as Test).collect()
    }
}

fn decode<'a>(encoding: Encoding, genes: &'a [u32], inverse: &'a mut [u32]) -> &'a [u32] {
    if encoding == Encoding::Sequence {
        return genes;
    }
    for (test, &position) in genes.iter().enumerate() {
        inverse[position as usize] = test as u32;
    }
    inverse
}

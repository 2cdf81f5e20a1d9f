//! How the Genetic Algorithm holds, changes and scores its individuals.

use forerun_model::{Fitness, Test};

/// The operators on the genes of one suite. Genes are a permutation of the suite's positions.
pub trait Representation {
    type Genes: Clone;

    fn genes(&mut self, permutation: &[usize]) -> Self::Genes;

    /// The first child keeps the first parent's genes up to `cut`, and has the others in the second
    /// parent's order. The second child keeps as many of the second parent's as lie behind `cut`.
    fn cross(&mut self, parents: [&Self::Genes; 2], cut: usize, children: [&mut Self::Genes; 2]);

    /// Swaps two different genes.
    fn swap(&mut self, genes: &mut Self::Genes, one: usize, other: usize);

    fn fitness(&mut self, genes: &Self::Genes) -> Fitness;

    /// The order that the genes stand for.
    fn order(&self, genes: &Self::Genes) -> Vec<Test>;
}

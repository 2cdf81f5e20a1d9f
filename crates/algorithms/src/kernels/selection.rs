//! Baker's linear ranking with stochastic universal sampling.

use forerun_model::Rng;

use super::individual::Individual;

pub struct Selection {
    /// The expected number of children of each rank and all those below it.
    reach: Vec<f64>,
    /// The inverted fitness above the individual's index, ascending: the worst first.
    keys: Vec<u128>,
    parents: Vec<usize>,
}

impl Selection {
    pub fn new(size: usize, pressure: f64) -> Self {
        let expected = |rank: usize| {
            2.0 - pressure + 2.0 * (pressure - 1.0) * rank as f64 / (size - 1).max(1) as f64
        };
        let mut reach: Vec<f64> = (0..size)
            .scan(0.0, |sum, rank| {
                *sum += expected(rank);
                Some(*sum)
            })
            .collect();
        reach[size - 1] = size as f64;
        Self {
            reach,
            keys: Vec::with_capacity(size),
            parents: vec![0; size + 3],
        }
    }

    /// Among equals, the earlier individual ranks lower.
    pub fn rank<P>(&mut self, population: &[Individual<P>]) {
        self.keys.clear();
        self.keys.extend(
            population
                .iter()
                .zip(0..)
                .map(|(individual, index)| u128::from(!individual.fitness) << 64 | index),
        );
        self.keys.sort_unstable();
    }

    pub fn worst_first(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.keys.iter().map(|&key| key as usize)
    }

    /// As many parents as there are individuals, in random order.
    pub fn sample(&mut self, rng: &mut Rng) -> &[usize] {
        let (first_pointer, size) = (rng.unit(), self.keys.len());
        let mut filled = 0;
        for (&key, reach) in self.keys.iter().zip(&self.reach) {
            // No rank gets more than three pointers. Later ranks overwrite the excess.
            self.parents[filled..filled + 3].fill(key as usize);
            filled = ((reach - first_pointer + 1.0) as usize).min(size);
        }
        rng.shuffle(&mut self.parents[..size]);
        &self.parents[..size]
    }
}

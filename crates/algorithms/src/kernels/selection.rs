//! Baker's linear ranking with stochastic universal sampling.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, i32x16};
use forerun_model::{Fitness, Rng};

use super::gene_pool::Handle;
use super::vector::Vectors;

/// Up to this size, counting each individual's betters is faster than sorting.
const MOST_COUNTED: usize = 256;
const LANES: usize = 16;

pub struct Selection {
    /// The expected number of children of each rank and all those below it.
    reach: Vec<f64>,
    worst_first: Vec<usize>,
    keys: Vec<i32>,
    parents: Vec<Handle>,
    vectors: Vectors,
}

impl Selection {
    pub fn new(size: usize, pressure: f64, vectors: Vectors) -> Self {
        let (mut reach, mut sum) = (Vec::with_capacity(size), 0.0);
        for rank in 0..size {
            sum += 2.0 - pressure + 2.0 * (pressure - 1.0) * rank as f64 / (size - 1).max(1) as f64;
            reach.push(sum);
        }
        reach[size - 1] = size as f64;
        Self {
            reach,
            worst_first: Vec::from_iter(0..size),
            keys: vec![0; size.next_multiple_of(LANES)],
            parents: vec![0; size + 3],
            vectors,
        }
    }

    /// The individuals' indices, the worst first. Among equals, the earlier ranks lower.
    pub fn rank(&mut self, population: &[Handle], fitness: &[Fitness]) -> &[usize] {
        let (mut least, mut most) = (Fitness::MAX, 0);
        for &individual in population {
            (least, most) = (
                least.min(fitness[individual]),
                most.max(fitness[individual]),
            );
        }
        if population.len() <= MOST_COUNTED && most - least < i32::MAX as u64 / MOST_COUNTED as u64
        {
            for (index, (key, &individual)) in self.keys.iter_mut().zip(population).enumerate() {
                *key = ((most - fitness[individual]) as usize * MOST_COUNTED + index) as i32;
            }
            dispatch!(self.vectors.0, simd => self.rank_by_counting(simd));
        } else {
            self.worst_first
                .sort_unstable_by_key(|&index| (!fitness[population[index]], index));
        }
        &self.worst_first
    }

    #[inline(always)]
    fn rank_by_counting<S: Simd>(&mut self, simd: S) {
        let size = self.worst_first.len();
        for (line, keys) in self.keys.chunks_exact(LANES).enumerate() {
            let (keys, mut ranks) = (i32x16::from_slice(simd, keys), i32x16::splat(simd, 0));
            for &other in &self.keys[..size] {
                ranks -= keys.simd_gt(other).to_vector();
            }
            for (index, &rank) in (line * LANES..size).zip(ranks.as_slice()) {
                self.worst_first[rank as usize] = index;
            }
        }
    }

    /// As many parents as the ranked population has individuals, in random order.
    pub fn sample(&mut self, population: &[Handle], rng: &mut Rng) -> &[Handle] {
        let (first_pointer, size) = (rng.unit(), self.worst_first.len());
        let mut filled = 0;
        for (&index, reach) in self.worst_first.iter().zip(&self.reach) {
            // No rank gets more than three pointers. Later ranks overwrite the excess.
            self.parents[filled..filled + 3].fill(population[index]);
            filled = ((reach - first_pointer + 1.0) as u32 as usize).min(size);
        }
        rng.shuffle(&mut self.parents[..size]);
        &self.parents[..size]
    }
}

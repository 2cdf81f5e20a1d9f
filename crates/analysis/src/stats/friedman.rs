//! Friedman's test of several paired samples, and Nemenyi's of their mean ranks.

use super::distributions::{chi_squared_tail, quantile, range_tail};
use super::level::ALPHA;
use super::ranks::{Ranks, tolerance};

/// Friedman's test, corrected for ties.
pub struct Friedman {
    /// The highest value of a block has rank 1.
    pub mean_ranks: Vec<f64>,
    /// `None` where every block is one tie.
    pub statistic: Option<f64>,
    /// The chance of so great a statistic, if the samples do not differ.
    pub p: f64,
}

impl Friedman {
    /// Takes two or more samples, with a value for each block.
    pub fn of(samples: &[Vec<f64>]) -> Self {
        let mut sums = vec![0.0; samples.len()];
        let mut all_ties = 0.0;
        for block in 0..samples[0].len() {
            let negated: Vec<f64> = samples.iter().map(|sample| -sample[block]).collect();
            let Ranks { ranks, ties } = Ranks::of(&negated, tolerance(&negated));
            for (sum, rank) in sums.iter_mut().zip(ranks) {
                *sum += rank;
            }
            all_ties += ties;
        }
        let (count, blocks) = (samples.len() as f64, samples[0].len() as f64);
        let expected_sum = blocks * (count + 1.0) / 2.0;
        let spread: f64 = sums.iter().map(|sum| (sum - expected_sum).powi(2)).sum();
        let scale = blocks * count * (count + 1.0) - all_ties / (count - 1.0);
        let statistic = (scale > 0.0).then(|| 12.0 * spread / scale);
        let p = statistic.map_or(1.0, |statistic| chi_squared_tail(statistic, count - 1.0));
        Self {
            mean_ranks: sums.iter().map(|sum| sum / blocks).collect(),
            statistic,
            p,
        }
    }
}

/// Nemenyi's least significant difference between the mean ranks of `count` samples.
pub fn critical_difference(count: usize, blocks: usize) -> f64 {
    let range = quantile(ALPHA, |range| range_tail(range, count));
    range * ((count * (count + 1)) as f64 / (12 * blocks) as f64).sqrt()
}

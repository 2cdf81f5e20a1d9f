//! Tests and effect sizes that rest on ranks.

use super::ALPHA;
use super::describe::{settled, sorted};
use super::distributions::{chi_squared_tail, normal_tails, quantile, range_tail};

/// Ranks from 1, with ties sharing their mean, and the sum of t³ − t over ties of t values.
fn ranks(values: &[f64]) -> (Vec<f64>, f64) {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut ranks, mut below, mut ties) = (vec![0.0; values.len()], 0.0, 0.0);
    for tied in order.chunk_by(|&a, &b| values[a] == values[b]) {
        let size = tied.len() as f64;
        tied.iter()
            .for_each(|&position| ranks[position] = below + (size + 1.0) / 2.0);
        below += size;
        ties += size.powi(3) - size;
    }
    (ranks, ties)
}

/// The two-sided p of Wilcoxon's signed-rank test, without the zero differences. As in scipy, it
/// is exact up to 50 pairs, or up to 13 with ties or zeros, and otherwise from the normal curve.
pub fn wilcoxon(a: &[f64], b: &[f64]) -> f64 {
    let differences = a.iter().zip(b).map(|(a, b)| settled(a - b));
    let differences: Vec<f64> = differences
        .filter(|&difference| difference != 0.0)
        .collect();
    if differences.is_empty() {
        return 1.0;
    }
    let (ranks, ties) = ranks(
        &differences
            .iter()
            .map(|difference| difference.abs())
            .collect::<Vec<_>>(),
    );
    let positive: f64 = ranks
        .iter()
        .zip(&differences)
        .filter(|pair| *pair.1 > 0.0)
        .map(|pair| pair.0)
        .sum();
    let count = differences.len() as f64;
    let total = count * (count + 1.0) / 2.0;
    if a.len() <= 13 || (a.len() <= 50 && ties == 0.0 && differences.len() == a.len()) {
        return (2.0 * chance_of_at_most(&ranks, positive.min(total - positive))).min(1.0);
    }
    normal_tails(
        (positive - total / 2.0) / ((2.0 * total * (2.0 * count + 1.0) - ties / 2.0) / 24.0).sqrt(),
    )
}

/// The chance that ranks, each kept on the toss of a coin, add up to at most `sum`.
fn chance_of_at_most(ranks: &[f64], sum: f64) -> f64 {
    let halves = |value: f64| (2.0 * value) as usize;
    let mut ways = vec![0.0; halves(sum) + 1];
    ways[0] = 1.0;
    for rank in ranks.iter().map(|&rank| halves(rank)) {
        (rank..ways.len())
            .rev()
            .for_each(|sum| ways[sum] += ways[sum - rank]);
    }
    ways.iter().sum::<f64>() / 2f64.powi(ranks.len() as i32)
}

/// Holm's correction of a family of p values.
pub fn holm(ps: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..ps.len()).collect();
    order.sort_by(|&a, &b| ps[a].total_cmp(&ps[b]));
    let (mut corrected, mut highest) = (vec![0.0; ps.len()], 0f64);
    for (smaller, position) in order.into_iter().enumerate() {
        highest = highest.max(ps[position] * (ps.len() - smaller) as f64);
        corrected[position] = highest.min(1.0);
    }
    corrected
}

/// Vargha and Delaney's A12: the chance that a value of `a` exceeds one of `b`, ties counting half.
pub fn a12(a: &[f64], b: &[f64]) -> f64 {
    let b = sorted(b.to_vec());
    let halves = |&value: &f64| {
        b.partition_point(|&other| other < value) + b.partition_point(|&other| other <= value)
    };
    a.iter().map(halves).sum::<usize>() as f64 / (2 * a.len() * b.len()) as f64
}

/// Friedman's test, corrected for ties.
pub struct Friedman {
    /// The highest value of a block has rank 1.
    pub mean_ranks: Vec<f64>,
    /// `None` where every block is one tie.
    pub statistic: Option<f64>,
    pub p: f64,
}

impl Friedman {
    /// Takes two or more samples, with a value for each block.
    pub fn of(samples: &[Vec<f64>]) -> Self {
        let (mut sums, mut all_ties) = (vec![0.0; samples.len()], 0.0);
        for block in 0..samples[0].len() {
            let (ranks, ties) = ranks(
                &samples
                    .iter()
                    .map(|sample| -sample[block])
                    .collect::<Vec<_>>(),
            );
            sums.iter_mut()
                .zip(ranks)
                .for_each(|(sum, rank)| *sum += rank);
            all_ties += ties;
        }
        let (count, blocks) = (samples.len() as f64, samples[0].len() as f64);
        let spread: f64 = sums
            .iter()
            .map(|sum| (sum - blocks * (count + 1.0) / 2.0).powi(2))
            .sum();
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
    quantile(ALPHA, |range| range_tail(range, count))
        * ((count * (count + 1)) as f64 / (12 * blocks) as f64).sqrt()
}

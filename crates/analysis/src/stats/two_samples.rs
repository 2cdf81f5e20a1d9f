//! Tests and effect sizes that compare two samples by ranks. Every test is two-sided.

use std::sync::OnceLock;

use super::distributions::normal_tails;
use super::ranks::{Ranks, tolerance};

/// As in scipy, the most pairs for which Wilcoxon's test is exact.
const MOST_EXACT_PAIRS: usize = 50;
/// The most differing pairs for which it is exact despite ties or zeros. scipy counts the equal
/// pairs too, and so finds four wins significant if ten equal pairs stand beside them.
const MOST_EXACT_TIED_PAIRS: usize = 13;
/// As in scipy, Mann and Whitney's test is exact if a sample is no larger, and there are no ties.
const MOST_EXACT_VALUES: usize = 8;

/// The outcome of a test of `a` against `b`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RankTest {
    /// The chance of so great an effect, if the samples do not differ.
    pub p: f64,
    /// The least p that samples of this size can give.
    pub least_p: f64,
    /// The rank-biserial correlation: 1 where `a` is always greater, and −1 where `b` is.
    pub effect: f64,
    /// In paired samples, how often `a` is greater.
    pub wins: u32,
    /// And how often `b` is.
    pub losses: u32,
}

impl RankTest {
    /// The outcome of `b` against `a`.
    pub fn reversed(self) -> Self {
        Self {
            effect: -self.effect,
            wins: self.losses,
            losses: self.wins,
            ..self
        }
    }
}

/// Wilcoxon's signed-rank test, without the zero differences.
pub fn wilcoxon(a: &[f64], b: &[f64]) -> RankTest {
    let tolerance = tolerance(a.iter().chain(b));
    let differences = a.iter().zip(b).map(|(a, b)| a - b);
    let differences: Vec<f64> = differences
        .filter(|difference| difference.abs() > tolerance)
        .collect();
    let sizes: Vec<f64> = differences
        .iter()
        .map(|difference| difference.abs())
        .collect();
    let Ranks { ranks, ties } = Ranks::of(&sizes, tolerance);
    let (mut positive, mut wins) = (0.0, 0);
    for (rank, _) in ranks
        .iter()
        .zip(&differences)
        .filter(|(_, difference)| **difference > 0.0)
    {
        positive += rank;
        wins += 1;
    }
    let count = differences.len() as f64;
    let total = count * (count + 1.0) / 2.0;
    let smaller = positive.min(total - positive);
    let p = if differences.is_empty() {
        1.0
    } else if a.len() <= MOST_EXACT_PAIRS && ties == 0.0 && differences.len() == a.len() {
        2.0 * untied_distribution(a.len())[(2.0 * smaller) as usize]
    } else if differences.len() <= MOST_EXACT_TIED_PAIRS {
        2.0 * signed_rank_distribution(&ranks, smaller)[(2.0 * smaller) as usize]
    } else {
        let variance = (2.0 * total * (2.0 * count + 1.0) - ties / 2.0) / 24.0;
        normal_tails((positive - total / 2.0) / variance.sqrt())
    };
    RankTest {
        p: p.min(1.0),
        least_p: 2.0 * 0.5f64.powi(a.len().min(1000) as i32),
        effect: (2.0 * positive - total) / total.max(1.0),
        wins,
        losses: differences.len() as u32 - wins,
    }
}

/// For each sum in halves up to `most`, the chance that ranks, each kept on the toss of a coin,
/// add up to no more.
fn signed_rank_distribution(ranks: &[f64], most: f64) -> Vec<f64> {
    let halves = |value: f64| (2.0 * value) as usize;
    let mut chances = vec![0.0; halves(most) + 1];
    chances[0] = 0.5f64.powi(ranks.len() as i32);
    for rank in ranks.iter().map(|&rank| halves(rank)) {
        for sum in (rank..chances.len()).rev() {
            chances[sum] += chances[sum - rank];
        }
    }
    for sum in 1..chances.len() {
        chances[sum] += chances[sum - 1];
    }
    chances
}

fn untied_distribution(pairs: usize) -> &'static [f64] {
    static KNOWN: [OnceLock<Vec<f64>>; MOST_EXACT_PAIRS + 1] =
        [const { OnceLock::new() }; MOST_EXACT_PAIRS + 1];
    KNOWN[pairs].get_or_init(|| {
        let ranks: Vec<f64> = (1..=pairs).map(|rank| rank as f64).collect();
        signed_rank_distribution(&ranks, ranks.iter().sum())
    })
}

/// Mann and Whitney's U test of two samples that are not paired, with the continuity correction.
pub fn mann_whitney(a: &[f64], b: &[f64]) -> RankTest {
    let both = [a, b].concat();
    let Ranks { ranks, ties } = Ranks::of(&both, tolerance(&both));
    let (size_a, size_b, size) = (a.len() as f64, b.len() as f64, both.len() as f64);
    let u = ranks[..a.len()].iter().sum::<f64>() - size_a * (size_a + 1.0) / 2.0;
    let all_pairs = size_a * size_b;
    let arrangements: f64 = (1..=a.len())
        .map(|chosen| (size_b + chosen as f64) / chosen as f64)
        .product();
    let variance = all_pairs / 12.0 * (size + 1.0 - ties / (size * (size - 1.0)));
    let p = if ties == 0.0 && a.len().min(b.len()) <= MOST_EXACT_VALUES {
        2.0 * arrangements_up_to(a.len(), b.len(), u.min(all_pairs - u) as usize) / arrangements
    } else if variance > 0.0 {
        normal_tails(((u - all_pairs / 2.0).abs() - 0.5).max(0.0) / variance.sqrt())
    } else {
        1.0
    };
    RankTest {
        p: p.min(1.0),
        least_p: 2.0 / arrangements,
        effect: 2.0 * u / all_pairs - 1.0,
        wins: 0,
        losses: 0,
    }
}

/// How many arrangements of two samples give a U of at most `most`. They are the coefficients of
/// the Gaussian binomial, the product of (1 − q^(larger + i)) / (1 − q^i) up to the smaller size.
fn arrangements_up_to(size_a: usize, size_b: usize, most: usize) -> f64 {
    let (smaller, larger) = (size_a.min(size_b), size_a.max(size_b));
    let mut ways = vec![0.0; most + 1];
    ways[0] = 1.0;
    for step in 1..=smaller {
        for u in (larger + step..=most).rev() {
            ways[u] -= ways[u - larger - step];
        }
        for u in step..=most {
            ways[u] += ways[u - step];
        }
    }
    ways.iter().sum()
}

/// Vargha and Delaney's A12: the chance that a value of `a` exceeds one of `b`, ties counting half.
pub fn a12_of_sorted(a: &[f64], b: &[f64]) -> f64 {
    let tolerance = tolerance([a.first(), a.last()].into_iter().flatten());
    let (mut below, mut not_above, mut halves) = (0, 0, 0);
    for value in a {
        while b.get(below).is_some_and(|other| value - other > tolerance) {
            below += 1;
        }
        while b
            .get(not_above)
            .is_some_and(|other| other - value <= tolerance)
        {
            not_above += 1;
        }
        halves += below + not_above;
    }
    halves as f64 / (2 * a.len() * b.len()) as f64
}

//! Tie-breaking: which of several equally good tests goes first.

use forerun_model::{Rng, Suite, Test};
use serde::Deserialize;

use crate::algorithm::Nature;
use crate::sorting::sort_descending;

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ties {
    /// The earliest in the suite.
    #[default]
    First,
    Random,
    /// The one that covers most, and then the earliest.
    Largest,
    LargestThenRandom,
}

impl Ties {
    pub fn nature(self) -> Nature {
        match self {
            Self::First | Self::Largest => Nature::Deterministic,
            Self::Random | Self::LargestThenRandom => Nature::Random,
        }
    }

    /// All tests, each before those against which it wins a tie. A random order is drawn once.
    pub fn precedence(self, suite: &Suite, rng: &mut Rng) -> Vec<Test> {
        let mut tests = match self {
            Self::First | Self::Largest => (0..suite.len()).collect(),
            Self::Random | Self::LargestThenRandom => rng.permutation(suite.len()),
        };
        if matches!(self, Self::Largest | Self::LargestThenRandom) {
            sort_descending(&mut tests, |test| suite.size(test).into());
        }
        tests
    }

    /// The tests from the highest score to the lowest.
    pub fn descending(self, scores: &[f64], suite: &Suite, rng: &mut Rng) -> Vec<Test> {
        let mut tests = self.precedence(suite, rng);
        tests.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        tests
    }
}

/// For each test, its position in `precedence`. The lower rank wins a tie.
pub fn ranks(precedence: &[Test]) -> Vec<usize> {
    let mut ranks = vec![0; precedence.iter().max().map_or(0, |last| last + 1)];
    for (rank, &test) in precedence.iter().enumerate() {
        ranks[test] = rank;
    }
    ranks
}

/// The tests that cover something, and those that do not, each in their given order.
pub fn covering_and_empty(suite: &Suite, tests: Vec<Test>) -> (Vec<Test>, Vec<Test>) {
    tests.into_iter().partition(|&test| suite.size(test) > 0)
}

/// Each test's cost as a divisor: a cost of zero counts as half the least of the others.
pub fn divisors(suite: &Suite) -> Vec<f64> {
    let least = suite
        .costs()
        .iter()
        .copied()
        .filter(|&cost| cost > 0)
        .min()
        .unwrap_or(1);
    suite
        .costs()
        .iter()
        .map(|&cost| (cost as f64).max(least as f64 / 2.0))
        .collect()
}

#[cfg(test)]
mod tests {
    use forerun_model::Matrix;

    use super::*;

    #[test]
    fn the_rule_for_ties_decides_only_among_equal_scores() {
        let rows = [vec![0], vec![0, 1, 2], vec![1, 2], vec![]];
        let suite = Suite::new(&Matrix::from_rows(3, rows), None);
        let order =
            |ties: Ties| ties.descending(&[1., 1., 1., 2.], &suite, &mut Rng::named(1, &[]));
        assert_eq!(order(Ties::First), [3, 0, 1, 2]);
        assert_eq!(order(Ties::Largest), [3, 1, 2, 0]);
        assert_eq!(ranks(&[3, 0, 1, 2]), [1, 2, 3, 0]);
    }
}

//! Which test two samples get, and what it shows once it is corrected.

use crate::stats::{ALPHA, RankTest, holm, mann_whitney, wilcoxon};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StatisticalTest {
    Wilcoxon,
    OneSample,
    MannWhitney,
    Student,
    Lsd,
}

impl StatisticalTest {
    pub fn name(self) -> &'static str {
        match self {
            Self::Wilcoxon => "Wilcoxon's signed-rank test",
            Self::OneSample => "Wilcoxon's one-sample test",
            Self::MannWhitney => "Mann and Whitney's test",
            Self::Student => "Student's t",
            Self::Lsd => "Fisher's LSD",
        }
    }
}

pub struct Sample {
    pub values: Vec<f64>,
    /// Whether its values are copies of one run.
    pub is_constant: bool,
}

/// The test of ranks that fits two samples. There is none for a single observation, or for two
/// deterministic algorithms on one suite.
pub fn by_ranks(a: &Sample, b: &Sample, are_paired: bool) -> Option<(StatisticalTest, RankTest)> {
    let is_enough = |one: &Sample| one.values.len() >= if one.is_constant { 1 } else { 2 };
    let copies = |one: &Sample, other: &Sample| vec![one.values[0]; other.values.len()];
    Some(match (a.is_constant, b.is_constant) {
        _ if !is_enough(a) || !is_enough(b) => return None,
        (true, true) => return None,
        (true, false) => (
            StatisticalTest::OneSample,
            wilcoxon(&copies(a, b), &b.values),
        ),
        (false, true) => (
            StatisticalTest::OneSample,
            wilcoxon(&a.values, &copies(b, a)),
        ),
        _ if are_paired => (StatisticalTest::Wilcoxon, wilcoxon(&a.values, &b.values)),
        _ => (
            StatisticalTest::MannWhitney,
            mann_whitney(&a.values, &b.values),
        ),
    })
}

/// The result of one test.
#[derive(Clone, Copy)]
pub struct Significance {
    pub test: StatisticalTest,
    pub p: f64,
    /// The least p that samples of this size can give.
    pub least_p: f64,
    /// Positive where the test finds the first sample the greater one.
    pub effect: f64,
}

impl From<(StatisticalTest, RankTest)> for Significance {
    fn from((test, ranks): (StatisticalTest, RankTest)) -> Self {
        Self {
            test,
            p: ranks.p,
            least_p: ranks.least_p,
            effect: ranks.effect,
        }
    }
}

impl Significance {
    /// `None` where no sample of this size could be significant.
    pub fn is_significant(self) -> Option<bool> {
        (self.least_p < ALPHA).then_some(self.p < ALPHA)
    }
}

/// Applies Holm's correction to the p values of a family, and to the least that they could be.
pub fn correct<'a>(family: impl Iterator<Item = &'a mut Significance>) {
    let family = Vec::from_iter(family);
    let ps = holm(&Vec::from_iter(family.iter().map(|result| result.p)));
    let least_ps = holm(&Vec::from_iter(family.iter().map(|result| result.least_p)));
    for (result, corrected) in family.into_iter().zip(ps.into_iter().zip(least_ps)) {
        (result.p, result.least_p) = corrected;
    }
}

//! The algorithms of one scope, set against each other on one value.

use forerun_store::questions::Variant;

use crate::scope::{Scope, pairs};
use crate::stats::{ALPHA, holm, mean, wilcoxon};
use crate::words;

/// The name under which claims know an algorithm.
pub fn role<'a>(variant: Option<&'a Variant>, name: &'a str) -> &'a str {
    let replaced = variant.and_then(|variant| {
        variant
            .replace
            .iter()
            .find(|(_, stand_in)| *stand_in == name)
    });
    replaced.map_or(name, |(original, _)| original)
}

pub struct Contest<'a> {
    pub scope: Scope<'a>,
    pub value: &'a str,
    pub algorithms: Vec<Scope<'a>>,
    means: Vec<Option<f64>>,
    /// For each of `pairs`, where there are suites enough for a test.
    ps: Option<Vec<f64>>,
    is_paired: bool,
    variant: Option<&'a Variant>,
}

impl<'a> Contest<'a> {
    pub fn new(
        scope: Scope<'a>,
        value: &'a str,
        is_paired: bool,
        variant: Option<&'a Variant>,
    ) -> Self {
        let algorithms = scope.algorithms();
        let means = algorithms
            .iter()
            .map(|algorithm| mean(algorithm.observations(value)))
            .collect();
        let pairs = pairs(algorithms.len());
        let ps = if is_paired {
            let test = |samples: Vec<Vec<f64>>| {
                pairs
                    .map(|(a, b)| wilcoxon(&samples[a], &samples[b]))
                    .collect()
            };
            scope.paired(value).map(test).map(|ps: Vec<f64>| holm(&ps))
        } else {
            scope
                .anova(value)
                .map(|anova| pairs.map(|(a, b)| anova.lsd(a, b).p).collect())
        };
        Self {
            scope,
            value,
            algorithms,
            means,
            ps,
            is_paired,
            variant,
        }
    }

    /// A contest for each value of `dimension`.
    pub fn across(&self, dimension: &str) -> Vec<Self> {
        let parts = self.scope.split(&[dimension]).into_iter();
        parts
            .map(|part| Self::new(part, self.value, self.is_paired, self.variant))
            .collect()
    }

    pub fn name(&self, algorithm: usize) -> &'a str {
        role(self.variant, &self.algorithms[algorithm].algorithm().name)
    }

    pub fn label(&self, algorithm: usize) -> &'a str {
        &self.algorithms[algorithm].algorithm().label
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        (0..self.algorithms.len()).find(|&algorithm| self.name(algorithm) == name)
    }

    /// How much better `a`'s mean is than `b`'s.
    pub fn lead(&self, a: usize, b: usize) -> Option<f64> {
        Some(
            (self.means[a]? - self.means[b]?)
                * if words::is_score(self.value) {
                    1.0
                } else {
                    -1.0
                },
        )
    }

    fn p(&self, a: usize, b: usize) -> Option<f64> {
        let (first, second, count) = (a.min(b), a.max(b), self.algorithms.len());
        let earlier_pairs = first * (2 * count - first - 1) / 2;
        self.ps
            .as_ref()?
            .get(earlier_pairs + second.checked_sub(first + 1)?)
            .copied()
    }

    /// `None` where no test is possible.
    pub fn differ(&self, a: usize, b: usize) -> Option<bool> {
        self.p(a, b).map(|p| p < ALPHA)
    }

    pub fn means(&self, a: usize, b: usize) -> String {
        let [mean_a, mean_b] = [a, b].map(|one| {
            self.means[one].map_or(words::NONE.into(), |mean| words::amount(self.value, mean))
        });
        format!(
            "{} {mean_a} against {} {mean_b}",
            self.label(a),
            self.label(b)
        )
    }

    pub fn test(&self, a: usize, b: usize) -> String {
        let p = match self.p(a, b).map(words::p_value) {
            Some(p) if p.starts_with('<') => format!("p {p}"),
            Some(p) => format!("p = {p}"),
            None => "one suite, so no test".into(),
        };
        format!("{} ({p})", self.means(a, b))
    }
}

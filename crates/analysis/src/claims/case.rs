//! One case of a claim: its algorithms and their contrasts.

use forerun_questions::{Claim, Variant};
use forerun_store::dimension::Dimension;

use super::contrast::{Contrast, corrected};
use crate::claimed_pairs::PairKey;
use crate::comparison::Comparison;
use crate::numbers;
use crate::quantity::Quantity;
use crate::samples::Observation;
use crate::scope::Scope;
use crate::significance::{Sample, Significance, StatisticalTest};
use crate::stats::{Anova, Estimate, mean};

pub type Pair = (usize, usize);

/// The name of the algorithm that this one replaces in `variant`, or else its own.
pub fn role<'a>(variant: Option<&'a Variant>, name: &'a str) -> &'a str {
    let mut replacements = variant.into_iter().flat_map(|variant| &variant.replace);
    replacements
        .find(|(_, stand_in)| *stand_in == name)
        .map_or(name, |(original, _)| original)
}

pub struct ClaimCase<'a> {
    pub comparison: Comparison<'a>,
    pub claim: &'a Claim,
    variant: Option<&'a Variant>,
    means: Vec<Option<f64>>,
    /// `None` unless the claim asks for LSD and has enough suites.
    anova: Option<Anova>,
}

impl<'a> ClaimCase<'a> {
    pub fn new(
        scope: Scope<'a>,
        quantity: Quantity,
        claim: &'a Claim,
        variant: Option<&'a Variant>,
    ) -> Self {
        let comparison = Comparison::new(scope, quantity, claim.unit);
        let mean_of = |one: usize| {
            if claim.paired {
                comparison.mean(one)
            } else {
                mean(comparison.algorithms[one].observations(quantity))
            }
        };
        let means = (0..comparison.algorithms.len()).map(mean_of).collect();
        let anova = (!claim.paired).then(|| comparison.anova()).flatten();
        Self {
            comparison,
            claim,
            variant,
            means,
            anova,
        }
    }

    /// A part of the case for each value of `dimension`.
    pub fn across(&self, dimension: Dimension) -> Vec<Self> {
        let parts = self.comparison.scope.split(&[dimension]).into_iter();
        parts
            .map(|part| Self::new(part, self.comparison.quantity, self.claim, self.variant))
            .collect()
    }

    pub fn len(&self) -> usize {
        self.means.len()
    }

    pub fn name(&self, algorithm: usize) -> &'a str {
        role(
            self.variant,
            &self.comparison.algorithms[algorithm].algorithm().name,
        )
    }

    pub fn is_oracle(&self, algorithm: usize) -> bool {
        self.comparison.algorithms[algorithm].algorithm().is_oracle
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        (0..self.len()).find(|&algorithm| self.name(algorithm) == name)
    }

    fn about(&self, (a, b): Pair) -> String {
        let [a, b] = [a, b].map(|one| &self.comparison.algorithms[one].algorithm().label);
        format!("{a} against {b}")
    }

    /// The contrast of any two samples that were made from this pair's runs.
    pub fn contrast_of(&self, pair: Pair, [a, b]: [&Sample; 2], are_paired: bool) -> Contrast {
        let comparison = &self.comparison;
        let are_constant = a.is_constant && b.is_constant;
        let is_exact = are_constant && comparison.quantity != Quantity::Seconds;
        let mut contrast = Contrast::of(a, b, are_paired);
        if let Some(estimate) = contrast
            .estimate
            .as_mut()
            .filter(|_| are_constant && !is_exact)
        {
            // Copies of one measured time say nothing of its error.
            estimate.freedom = 0.0;
        }
        Contrast {
            about: self.about(pair),
            unit: comparison.quantity.unit(),
            is_exact,
            is_as_in_2007: !self.claim.paired,
            why_untested: match comparison.observation {
                Observation::Repetition if are_constant => "one suite, and both are deterministic",
                Observation::Repetition => "one suite, and too few repetitions",
                Observation::Suite => "too few suites",
                Observation::Subject => "too few subjects",
            },
            ..contrast
        }
    }

    /// The first one's mean less the second's, before any correction.
    pub fn contrast(&self, pair @ (a, b): Pair) -> Contrast {
        let comparison = &self.comparison;
        let samples = [a, b].map(|one| comparison.sample(one));
        let mut contrast = self.contrast_of(pair, samples.each_ref(), comparison.shares_units());
        let [mean_a, mean_b] = [a, b].map(|one| {
            self.means[one].map_or(numbers::NONE.into(), |mean| {
                comparison.quantity.amount(mean)
            })
        });
        contrast.values = format!("{mean_a} against {mean_b}");
        contrast.key = Some(PairKey::of(comparison, a, b));
        if let Some(anova) = &self.anova {
            let lsd = anova.lsd(a, b);
            contrast.estimate = Some(Estimate {
                value: lsd.difference,
                se: lsd.se,
                freedom: anova.df_within,
            });
            contrast.significance = Some(Significance {
                test: StatisticalTest::Lsd,
                p: lsd.p,
                least_p: 0.0,
                effect: lsd.difference,
            });
        }
        contrast
    }

    /// The contrasts of these pairs, corrected for each other.
    pub fn contrasts(&self, pairs: &[Pair]) -> Vec<Contrast> {
        corrected(pairs.iter().map(|&pair| self.contrast(pair)).collect())
    }
}

//! One difference that a claim is about, and what its test and its interval allow one to say.

use super::outcome::Outcome;
use super::verdict::{Difference, Finding};
use crate::claimed_pairs::{ClaimedPair, PairKey};
use crate::significance::{Sample, Significance, StatisticalTest, by_ranks, correct};
use crate::stats::{ALPHA, Estimate, settled};

/// The level of the interval that shows likeness. It amounts to a one-sided test at each end.
const LIKENESS_LEVEL: f64 = 1.0 - 2.0 * ALPHA;

#[derive(Default)]
pub struct Contrast {
    pub about: String,
    pub values: String,
    pub n: usize,
    /// The first less the second. `None` without scores.
    pub estimate: Option<Estimate>,
    pub unit: (f64, &'static str),
    pub significance: Option<Significance>,
    /// Whether nothing was drawn or measured, so that the difference has no error.
    pub is_exact: bool,
    /// Whether the claim is unpaired, as in the 2007 paper. Then nothing is inconclusive.
    pub is_as_in_2007: bool,
    /// The reason to give if it cannot be tested.
    pub why_untested: &'static str,
    /// `None` unless it is the difference of two algorithms' means.
    pub key: Option<PairKey>,
}

/// Corrects the contrasts for each other, and for nothing else. LSD has no correction.
pub fn corrected(mut contrasts: Vec<Contrast>) -> Vec<Contrast> {
    let results = contrasts.iter_mut().flat_map(|one| &mut one.significance);
    correct(results.filter(|result| result.test != StatisticalTest::Lsd));
    contrasts
}

impl Contrast {
    /// The contrast of two samples' means, with a test of their ranks.
    pub fn of(a: &Sample, b: &Sample, are_paired: bool) -> Self {
        let estimate = if are_paired {
            Estimate::paired(&a.values, &b.values)
        } else {
            Estimate::independent(&a.values, &b.values)
        };
        Self {
            n: a.values.len().min(b.values.len()),
            estimate,
            significance: by_ranks(a, b, are_paired).map(Significance::from),
            ..Self::default()
        }
    }

    /// Tests by Student's t whether the difference is further than `margin` from zero. A sample
    /// that is too small for a test of ranks stays untested, since t would rest on normality alone.
    pub fn beyond(mut self, margin: f64) -> Self {
        self.significance = self
            .significance
            .zip(self.estimate)
            .and_then(|(result, estimate)| {
                Some(Significance {
                    test: StatisticalTest::Student,
                    p: estimate.p(estimate.value.clamp(-margin, margin))?,
                    least_p: result.least_p,
                    effect: estimate.value,
                })
            });
        self
    }

    pub fn difference(&self) -> f64 {
        settled(self.estimate.map_or(0.0, |estimate| estimate.value))
    }

    /// `None` where no sample of this size could be significant.
    fn is_significant(&self) -> Option<bool> {
        self.significance?.is_significant()
    }

    fn is_within(&self, margin: f64) -> bool {
        let interval = self.estimate.and_then(|one| one.interval(LIKENESS_LEVEL));
        interval.is_some_and(|ends| ends.iter().all(|end| settled(end.abs()) <= margin))
    }

    /// Judges whether the difference has this sign, by the test and by the estimate.
    pub fn has_sign(&self, sign: f64) -> Finding {
        let lead = sign * self.difference();
        let effect = sign * self.significance.map_or(0.0, |result| result.effect);
        let outcome = match self.is_significant() {
            None => Outcome::Untested,
            Some(true) if lead > 0.0 && effect > 0.0 => Outcome::Holds,
            Some(true) if lead < 0.0 && effect < 0.0 => Outcome::Fails,
            _ if self.is_as_in_2007 => Outcome::Fails,
            _ => Outcome::Inconclusive,
        };
        self.finding(outcome, lead, 1.0 - ALPHA)
    }

    /// Judges whether the difference is positive. It is not tested if it is exact, or read as in 2007.
    pub fn is_above_zero(&self) -> Finding {
        let lead = self.difference();
        self.by_estimate(lead > 0.0, lead)
            .unwrap_or_else(|| self.has_sign(1.0))
    }

    /// Judges whether the difference has this sign, or is zero in every observation.
    pub fn has_sign_or_none(&self, sign: f64) -> Finding {
        let lead = sign * self.difference();
        self.by_estimate(lead >= 0.0, lead).unwrap_or_else(|| {
            let mut finding = self.has_sign(sign);
            if finding.outcome == Outcome::Inconclusive && self.is_within(0.0) {
                finding.outcome = Outcome::Holds;
            }
            finding
        })
    }

    fn likeness(&self, margin: f64) -> Outcome {
        match self.is_significant() {
            None => Outcome::Untested,
            Some(true) => Outcome::Fails,
            Some(false) if self.is_as_in_2007 || self.is_within(margin) => Outcome::Holds,
            Some(false) => Outcome::Inconclusive,
        }
    }

    /// Judges whether the two do not differ significantly, and are shown to lie within `margin`.
    pub fn is_alike(&self, margin: f64) -> Finding {
        let outcome = self.likeness(margin);
        let mut finding = self.finding(outcome, -self.difference().abs(), LIKENESS_LEVEL);
        for claimed in &mut finding.claimed {
            claimed.are_alike = outcome == Outcome::Holds;
        }
        finding
    }

    /// Judges whether the difference is within `margin`. Its test must be that of [`Self::beyond`].
    pub fn is_close(&self, margin: f64) -> Finding {
        let room = margin - self.difference().abs();
        self.by_estimate(room >= 0.0, room).unwrap_or_else(|| {
            let mut finding = self.finding(self.likeness(margin), room, LIKENESS_LEVEL);
            // The test is only of a difference that lies outside the margin.
            finding.p = finding.p.filter(|_| room < 0.0);
            finding.claimed.retain(|claimed| claimed.differ);
            finding
        })
    }

    /// A finding without a test, where the difference is exact or the reading is the paper's.
    fn by_estimate(&self, holds: bool, room: f64) -> Option<Finding> {
        let is_decided = self.estimate.is_some() && (self.is_exact || self.is_as_in_2007);
        is_decided.then(|| Finding {
            caveat: if self.is_exact {
                ""
            } else {
                "judged without a test"
            },
            test: None,
            p: None,
            claimed: Vec::new(),
            ..self.finding(Outcome::of(holds), room, 1.0 - ALPHA)
        })
    }

    /// A test of ranks can be significant where the interval of the means says otherwise.
    fn caveat(&self, level: f64) -> &'static str {
        let effect = self.significance.map_or(0.0, |result| result.effect);
        let interval = self.estimate.and_then(|estimate| estimate.interval(level));
        if self.is_significant() != Some(true) {
            ""
        } else if effect * self.difference() < 0.0 {
            "the ranks differ significantly the other way"
        } else if interval.is_some_and(|[low, high]| low <= 0.0 && high >= 0.0) {
            "the ranks differ significantly, but the means may not"
        } else {
            ""
        }
    }

    fn finding(&self, outcome: Outcome, room: f64, level: f64) -> Finding {
        let why_untested = self.estimate.map_or("no scores", |_| self.why_untested);
        let claimed = self.key.clone().zip(self.is_significant());
        Finding {
            case: String::new(),
            about: self.about.clone(),
            values: self.values.clone(),
            caveat: self.caveat(level),
            difference: self.estimate.map(|estimate| Difference {
                estimate,
                level,
                unit: self.unit,
            }),
            test: self.significance.map(|result| result.test),
            n: Some(self.n),
            p: self.significance.map(|result| result.p),
            outcome,
            why_untested: (outcome == Outcome::Untested).then_some(why_untested),
            room,
            claimed: Vec::from_iter(claimed.map(|(key, differ)| ClaimedPair {
                key,
                differ,
                are_alike: false,
            })),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Outcome::*;

    /// Of paired samples with these differences, in points.
    fn contrast(points: &[f64]) -> Contrast {
        let sample = |values| Sample {
            values,
            is_constant: false,
        };
        let differences = points.iter().map(|points| points / 100.0).collect();
        Contrast::of(&sample(differences), &sample(vec![0.0; points.len()]), true)
    }

    #[test]
    fn each_verdict_needs_its_own_evidence() {
        let rare_disaster = [&[1.0; 19][..], &[-50.0]].concat();
        let undecided = [Inconclusive; 4];
        // The outcomes are of better, best, alike and close.
        for (points, expected) in [
            (&[5., 6., 7., 8., 9.][..], [Untested; 4]),
            (&[0.; 5], [Untested; 4]),
            (&[5., 6., 7., 8., 9., 10.], [Holds, Holds, Fails, Fails]),
            (&[-5., -6., -7., -8., -9., -10.], [Fails; 4]),
            (
                &[0.1, 0.2, 0.3, 0.4, 0.5, 0.6],
                [Holds, Holds, Fails, Holds],
            ),
            (&[0.; 6], [Inconclusive, Holds, Holds, Holds]),
            (
                &[0.1, -0.2, 0.3, -0.4, 0.5, 0.],
                [Inconclusive, Inconclusive, Holds, Holds],
            ),
            (&[5., -5., 6., -6., 7., -7.], undecided),
            (
                &rare_disaster,
                [Inconclusive, Inconclusive, Fails, Inconclusive],
            ),
        ] {
            let found = [
                contrast(points).has_sign(1.0),
                contrast(points).has_sign_or_none(1.0),
                contrast(points).is_alike(0.01),
                contrast(points).beyond(0.01).is_close(0.01),
            ];
            assert_eq!(found.map(|one| one.outcome), expected, "{points:?}");
        }
    }

    #[test]
    fn a_finding_says_where_its_ranks_and_its_interval_disagree() {
        for (outlier, outcome, ending) in [
            (1.0, Holds, "interval 1.00 to 1.00"),
            (-10.0, Holds, "but the means may not"),
            (-50.0, Inconclusive, "the other way"),
        ] {
            let mut contrast = contrast(&[&[1.0; 19][..], &[outlier]].concat());
            contrast.unit = (100.0, "%");
            let finding = contrast.has_sign(1.0);
            assert_eq!(finding.outcome, outcome);
            assert!(finding.found().ends_with(ending), "{}", finding.found());
        }
    }

    #[test]
    fn likeness_is_judged_by_the_ninety_percent_interval() {
        // The 90% interval reaches 0.90 points, and the 95% one 1.15.
        let noisy = contrast(&[1., -1., 1., -1., 1., -1.]);
        assert_eq!(noisy.is_alike(0.0091).outcome, Holds);
        assert_eq!(noisy.is_alike(0.0089).outcome, Inconclusive);
    }

    #[test]
    fn six_pairs_can_test_one_difference_but_not_two() {
        for (count, expected) in [(1, Holds), (2, Untested)] {
            let family = (0..count).map(|_| contrast(&[5., 6., 7., 8., 9., 10.]));
            let family = corrected(family.collect());
            assert_eq!(family[0].has_sign(1.0).outcome, expected);
        }
    }
}

//! The algorithms of one scope, set against each other on one quantity.

use forerun_questions::Unit;
use indexmap::IndexSet;

use crate::quantity::Quantity;
use crate::samples::{Observation, paired};
use crate::scope::Scope;
use crate::significance::{Sample, Significance, by_ranks, correct};
use crate::stats::{self, Anova, Friedman, RankTest, mean, sorted};

/// Paired samples, one for each algorithm.
pub struct Comparison<'a> {
    pub scope: Scope<'a>,
    pub quantity: Quantity,
    pub algorithms: Vec<Scope<'a>>,
    pub observation: Observation,
    pub samples: Vec<Vec<f64>>,
    sorted_samples: Vec<Vec<f64>>,
}

/// The test of one pair, among those that are corrected together.
pub struct PairTest {
    pub pair: (usize, usize),
    /// Its effect is positive where the first algorithm is the better one.
    pub ranks: Option<RankTest>,
    /// With Holm's correction.
    pub corrected: Option<Significance>,
}

/// Each pair of positions below `count`, once.
pub fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)))
}

impl<'a> Comparison<'a> {
    /// Where the unit is the suite and there is only one, its repetitions are the observations.
    pub fn new(scope: Scope<'a>, quantity: Quantity, unit: Unit) -> Self {
        let observation = match unit {
            Unit::Subject => Observation::Subject,
            Unit::Suite if scope.suite_count() == 1 => Observation::Repetition,
            Unit::Suite => Observation::Suite,
        };
        let algorithms = scope.algorithms();
        let samples = paired(&scope, &algorithms, observation, quantity, |_, value| value);
        let sorted_samples = samples.iter().cloned().map(sorted).collect();
        Self {
            scope,
            quantity,
            algorithms,
            observation,
            samples,
            sorted_samples,
        }
    }

    /// The size of each sample.
    pub fn n(&self) -> usize {
        self.samples[0].len()
    }

    /// The samples with `transform` applied to each run. It also gets the algorithm's position.
    pub fn samples_of(&self, transform: impl Fn(usize, f64) -> f64) -> Vec<Vec<f64>> {
        paired(
            &self.scope,
            &self.algorithms,
            self.observation,
            self.quantity,
            transform,
        )
    }

    /// Whether the algorithms' observations are of the same suites or subjects. Repetitions are
    /// independent draws, so they cannot be paired.
    pub fn shares_units(&self) -> bool {
        self.observation != Observation::Repetition
    }

    /// Whether its observations are of the same suites or subjects as another's.
    pub fn shares_units_with(&self, other: &Self) -> bool {
        let units = |comparison: &Self| {
            let is_by_suite = comparison.observation == Observation::Suite;
            let cells = comparison.scope.cells().into_iter();
            let units = cells.map(|cell| {
                (
                    &cell.subject,
                    is_by_suite.then(|| cell.suites_without_budget()),
                )
            });
            Vec::from_iter(IndexSet::<_>::from_iter(units))
        };
        self.shares_units() && self.n() == other.n() && units(self) == units(other)
    }

    /// Whether there are at least two algorithms, on at least two shared suites or subjects.
    pub fn is_paired(&self) -> bool {
        self.shares_units() && self.n() > 1 && self.algorithms.len() > 1
    }

    /// What people call one observation.
    pub fn unit(&self) -> &'static str {
        match self.observation {
            Observation::Repetition => "repetition",
            Observation::Suite => self.scope.cell().unit(),
            Observation::Subject => "subject",
        }
    }

    pub fn mean(&self, algorithm: usize) -> Option<f64> {
        mean(self.samples[algorithm].iter().copied())
    }

    pub fn a12(&self, a: usize, b: usize) -> Option<f64> {
        (self.n() > 0)
            .then(|| stats::a12_of_sorted(&self.sorted_samples[a], &self.sorted_samples[b]))
    }

    pub fn sample(&self, algorithm: usize) -> Sample {
        let is_timed_apart = self.quantity == Quantity::Seconds && self.scope.design().timing;
        let is_deterministic = self.algorithms[algorithm].algorithm().is_deterministic;
        Sample {
            values: self.samples[algorithm].clone(),
            is_constant: !self.shares_units() && is_deterministic && !is_timed_apart,
        }
    }

    /// The position of the spec's control, if it has one and that is here.
    pub fn control(&self) -> Option<usize> {
        let control = self.scope.design().questions.control.as_ref()?;
        self.algorithms
            .iter()
            .position(|one| one.algorithm().name == *control)
    }

    /// Every algorithm against the `control`, or else every pair.
    pub fn family(&self, control: Option<usize>) -> Vec<PairTest> {
        let count = self.algorithms.len();
        let pairs: Vec<(usize, usize)> = match control {
            Some(control) => (0..count)
                .filter(|&other| other != control)
                .map(|other| (other, control))
                .collect(),
            None => pairs(count).collect(),
        };
        let samples = Vec::from_iter((0..count).map(|one| self.sample(one)));
        let mut family = Vec::new();
        for pair @ (a, b) in pairs {
            let tested = by_ranks(&samples[a], &samples[b], self.shares_units());
            let ranks = tested.map(|(_, ranks)| match self.quantity.is_more_better() {
                true => ranks,
                false => ranks.reversed(),
            });
            family.push(PairTest {
                pair,
                ranks,
                corrected: tested.map(Significance::from),
            });
        }
        correct(family.iter_mut().flat_map(|test| &mut test.corrected));
        family
    }

    /// Rank 1 is the best. The samples must be paired.
    pub fn friedman(&self) -> Friedman {
        let toward_better = |sample: &Vec<f64>| {
            sample
                .iter()
                .map(|value| value * self.quantity.direction())
                .collect()
        };
        Friedman::of(&self.samples.iter().map(toward_better).collect::<Vec<_>>())
    }

    /// `None` for a single suite, since its criteria and repetitions say nothing of other suites.
    pub fn anova(&self) -> Option<Anova> {
        let observations = self
            .algorithms
            .iter()
            .map(|algorithm| algorithm.observations(self.quantity));
        self.is_paired()
            .then(|| Anova::of(&observations.collect::<Vec<_>>()))
            .flatten()
    }

    /// The algorithms' positions, by their means.
    pub fn best_first(&self) -> Vec<usize> {
        let merits: Vec<f64> = (0..self.algorithms.len())
            .map(|one| self.mean(one).unwrap_or_default() * self.quantity.direction())
            .collect();
        let mut order: Vec<usize> = (0..merits.len()).collect();
        order.sort_by(|&a, &b| merits[b].total_cmp(&merits[a]));
        order
    }
}

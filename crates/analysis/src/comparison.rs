//! The algorithms of one scope, set against each other on one quantity.

use forerun_store::dimension::{Dimension, REPETITION, SUITE};
use forerun_store::questions::Unit;

use crate::quantity::Quantity;
use crate::scope::Scope;
use crate::stats::{self, ALPHA, Anova, Friedman, RankTest, holm, mean, sorted};

/// What one observation is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Observation {
    /// One run on the only suite.
    Repetition,
    /// A suite, a build or a change.
    Suite,
    /// A subject's mean.
    Subject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    Wilcoxon,
    OneSample,
    MannWhitney,
    Lsd,
}

impl Test {
    pub fn name(self) -> &'static str {
        match self {
            Self::Wilcoxon => "Wilcoxon's signed-rank test",
            Self::OneSample => "Wilcoxon's one-sample test",
            Self::MannWhitney => "Mann and Whitney's test",
            Self::Lsd => "Fisher's LSD",
        }
    }
}

/// A test of one algorithm against another.
#[derive(Clone, Copy)]
pub struct Tested {
    pub test: Test,
    /// Its effect is positive where the first algorithm is the better one.
    pub ranks: RankTest,
}

/// Paired samples, one for each algorithm.
pub struct Comparison<'a> {
    pub scope: Scope<'a>,
    pub quantity: Quantity,
    pub algorithms: Vec<Scope<'a>>,
    pub observation: Observation,
    pub samples: Vec<Vec<f64>>,
    sorted_samples: Vec<Vec<f64>>,
}

/// The pairs that are corrected together, each with its test where it has one.
pub struct Family {
    pub pairs: Vec<(usize, usize)>,
    pub tests: Vec<Option<Tested>>,
    /// By Holm's correction.
    pub corrected: Vec<Option<f64>>,
}

/// Each pair of positions below `count`, once.
pub fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)))
}

impl<'a> Comparison<'a> {
    /// Where the unit is the suite and there is only one, its repetitions are the observations.
    pub fn new(scope: Scope<'a>, quantity: Quantity, unit: Unit) -> Self {
        let suites: usize = scope.cells().iter().map(|cell| cell.count).sum();
        let (observation, key) = match unit {
            Unit::Subject => (Observation::Subject, Dimension::Subject.name()),
            Unit::Suite if suites == 1 => (Observation::Repetition, REPETITION),
            Unit::Suite => (Observation::Suite, SUITE),
        };
        let algorithms = scope.algorithms();
        let samples = scope.paired(&algorithms, key, quantity);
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

    /// Whether two algorithms or more share two suites or subjects or more.
    pub fn is_paired(&self) -> bool {
        self.observation != Observation::Repetition && self.n() > 1 && self.algorithms.len() > 1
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

    /// Whether its repetitions are copies of one run.
    fn is_constant(&self, algorithm: usize) -> bool {
        let is_timed_apart = self.quantity == Quantity::Seconds && self.scope.design().timing;
        self.algorithms[algorithm].algorithm().is_deterministic && !is_timed_apart
    }

    /// `None` without a sample: for one observation, or two deterministic algorithms on one suite.
    pub fn test(&self, a: usize, b: usize) -> Option<Tested> {
        let test = match (self.observation, self.is_constant(a), self.is_constant(b)) {
            _ if self.n() < 2 => return None,
            (Observation::Repetition, true, true) => return None,
            (Observation::Repetition, false, false) => Test::MannWhitney,
            (Observation::Repetition, ..) => Test::OneSample,
            _ => Test::Wilcoxon,
        };
        let run = if test == Test::MannWhitney {
            stats::mann_whitney
        } else {
            stats::wilcoxon
        };
        let ranks = run(&self.samples[a], &self.samples[b]);
        Some(Tested {
            test,
            ranks: if self.quantity.is_more_better() {
                ranks
            } else {
                ranks.reversed()
            },
        })
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.algorithms
            .iter()
            .position(|algorithm| algorithm.algorithm().name == name)
    }

    /// The position of the spec's control, if it has one and that is here.
    pub fn control(&self) -> Option<usize> {
        self.position(self.scope.design().questions.control.as_ref()?)
    }

    /// Every algorithm against the `control`, or else every pair.
    pub fn family(&self, control: Option<usize>) -> Family {
        let count = self.algorithms.len();
        let pairs: Vec<(usize, usize)> = match control {
            Some(control) => (0..count)
                .filter(|&other| other != control)
                .map(|other| (other, control))
                .collect(),
            None => pairs(count).collect(),
        };
        let tests: Vec<Option<Tested>> = pairs.iter().map(|&(a, b)| self.test(a, b)).collect();
        let ps: Vec<f64> = tests
            .iter()
            .flatten()
            .map(|tested| tested.ranks.p)
            .collect();
        let mut corrected = holm(&ps).into_iter();
        let corrected = tests
            .iter()
            .map(|tested| tested.and_then(|_| corrected.next()))
            .collect();
        Family {
            pairs,
            tests,
            corrected,
        }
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

    /// `None` for a single suite, whose criteria and repetitions are no sample of suites.
    pub fn anova(&self) -> Option<Anova> {
        let observations = self
            .algorithms
            .iter()
            .map(|algorithm| algorithm.observations(self.quantity));
        self.is_paired()
            .then(|| Anova::of(&observations.collect::<Vec<_>>()))
            .flatten()
    }

    /// For each algorithm, letters that it shares with those from which it does not differ.
    /// `all_pairs` is the family without a control. The best mean has an `a`.
    pub fn letters(&self, all_pairs: &Family) -> Vec<String> {
        let count = self.algorithms.len();
        let mut are_alike = vec![vec![true; count]; count];
        for (&(a, b), corrected) in all_pairs.pairs.iter().zip(&all_pairs.corrected) {
            let is_alike = corrected.is_none_or(|p| p >= ALPHA);
            (are_alike[a][b], are_alike[b][a]) = (is_alike, is_alike);
        }
        stats::letter_groups(&self.best_first(), &are_alike)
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

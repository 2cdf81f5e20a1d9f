//! How good an order is.

use serde::{Deserialize, Serialize};

use crate::covered::Covered;
use crate::objective::{Objective, area};
use crate::suite::{Suite, Test};

/// A score between 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Metric {
    /// The average percentage of elements covered, over the tests.
    Apxc,
    /// Coverage effectiveness: the same over the time.
    Ce,
    /// The average percentage of faults detected, over the tests.
    Apfd,
    /// The same over the time.
    Apfdc,
    /// The share of the time that has passed when the first failing test ends.
    FirstFailure,
    /// APFD within a budget of time.
    Napfd,
}

impl From<Objective> for Metric {
    fn from(objective: Objective) -> Self {
        match objective {
            Objective::Apxc => Self::Apxc,
            Objective::Ce => Self::Ce,
        }
    }
}

impl Metric {
    /// The metrics that are an area under a whole order's curve.
    pub const AREAS: [Self; 4] = [Self::Apxc, Self::Ce, Self::Apfd, Self::Apfdc];
    /// The share of a suite's time within which NAPFD counts, unless another is given.
    pub const DEFAULT_BUDGET: f64 = 0.5;

    /// The name in specs, CSV and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Apxc => "apxc",
            Self::Ce => "ce",
            Self::Apfd => "apfd",
            Self::Apfdc => "apfdc",
            Self::FirstFailure => "first-failure",
            Self::Napfd => "napfd",
        }
    }

    /// The name for people, which for APxC follows the criterion.
    pub fn label(self, criterion: Option<&str>) -> &'static str {
        match (self, criterion) {
            (Self::Apxc, Some("block")) => "APBC",
            (Self::Apxc, Some("decision")) => "APDC",
            (Self::Apxc, Some("statement")) => "APSC",
            (Self::Apxc, _) => "APxC",
            (Self::Ce, _) => "CE",
            (Self::Apfd, _) => "APFD",
            (Self::Apfdc, _) => "APFDc",
            (Self::FirstFailure, _) => "Time to first failure",
            (Self::Napfd, _) => "NAPFD",
        }
    }

    /// Whether it is about faults. The others are about coverage.
    pub fn needs_faults(self) -> bool {
        !matches!(self, Self::Apxc | Self::Ce)
    }

    /// Whether it has no meaning without costs. The others count tests where there are none.
    pub fn needs_costs(self) -> bool {
        matches!(self, Self::Ce | Self::Apfdc)
    }

    /// Whether a higher score is a better one.
    pub fn is_more_better(self) -> bool {
        self != Self::FirstFailure
    }

    /// Scores an order, which may stop once everything is covered. For the fault metrics, the
    /// elements of `suite` are the faults.
    pub fn score(self, suite: &Suite, order: &[Test]) -> Option<f64> {
        self.score_within(Self::DEFAULT_BUDGET, suite, order)
    }

    /// As [`Self::score`], with NAPFD's budget as a share of the time.
    pub fn score_within(self, budget: f64, suite: &Suite, order: &[Test]) -> Option<f64> {
        let duration: u64 = suite.costs().iter().sum();
        let fitness = |objective: Objective| objective.fitness(suite, order.iter().copied());
        match self {
            Self::Apxc | Self::Apfd => Objective::Apxc.score(suite, fitness(Objective::Apxc)),
            Self::Ce => Objective::Ce.score(suite, fitness(Objective::Ce)),
            Self::Apfdc => {
                let mut detected = Covered::nothing(suite);
                let own_costs = order
                    .iter()
                    .map(|&test| detected.add(test) * suite.costs()[test])
                    .sum();
                area(suite, duration, fitness(Objective::Ce), own_costs)
            }
            Self::FirstFailure => {
                let first = order.iter().position(|&test| suite.size(test) > 0)?;
                let spent: u64 = order[..=first]
                    .iter()
                    .map(|&test| suite.costs()[test])
                    .sum();
                (duration > 0).then(|| spent as f64 / duration as f64)
            }
            Self::Napfd => napfd(suite, order, budget * duration as f64),
        }
    }
}

/// p − (sum of the found faults' positions) / (n·m) + p / (2n), where the tests that end within the
/// budget find the share p of all m faults. n counts all tests, so cheap useless ones earn nothing.
fn napfd(suite: &Suite, order: &[Test], budget: f64) -> Option<f64> {
    // A test that ends exactly on the budget is within it, however the costs were rounded.
    const ROUNDING: f64 = 1.0 + 1e-12;
    let mut detected = Covered::nothing(suite);
    let (mut spent, mut positions) = (0, 0);
    for (position, &test) in (1..).zip(order) {
        spent += suite.costs()[test];
        if spent as f64 > budget * ROUNDING {
            break;
        }
        positions += position * detected.add(test);
    }
    let (tests, found) = (suite.len() as u64, suite.elements() - detected.missing());
    let halves = 2 * tests * found - 2 * positions + found;
    (suite.elements() > 0).then(|| halves as f64 / (2 * tests * suite.elements()) as f64)
}

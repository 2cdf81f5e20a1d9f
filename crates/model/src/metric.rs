//! How good a solution is.

use serde::{Deserialize, Serialize};

use crate::covered::Covered;
use crate::front::{Point, hypervolume};
use crate::objective::{Fitness, Objective, area};
use crate::own_metric::OwnMetric;
use crate::solution::Task;
use crate::subset::{Budget, BudgetOf};
use crate::suite::{Suite, Test};

/// A score. Most [are shares](Self::is_share).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Metric {
    /// The average percentage of elements covered, over the tests.
    Apxc,
    /// Coverage effectiveness: the same over the time.
    Ce,
    /// The average percentage of faults detected, over the tests.
    Apfd,
    /// The same over the time, with each fault weighted by its severity.
    Apfdc,
    /// The share of the time that has passed when the first failing test ends.
    FirstFailure,
    /// APFD within a budget.
    Napfd,
    /// The normalized rank percentile average: how near an order is to failing and short tests first.
    Nrpa,
    /// How many tests a subset has.
    Kept,
    /// The share of the tests that it leaves out.
    Reduction,
    /// The share of the time that those take.
    TimeSaved,
    /// The share of the suite's elements that it covers.
    Coverage,
    /// The share of the suite's faults that it misses.
    FaultLoss,
    /// The share of the objectives' space that a front dominates.
    Hypervolume,
    /// How many points a front has.
    FrontSize,
    /// A number that a user's function computes.
    #[serde(skip)]
    Own(OwnMetric),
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
            Self::Nrpa => "nrpa",
            Self::Kept => "kept",
            Self::Reduction => "reduction",
            Self::TimeSaved => "time-saved",
            Self::Coverage => "coverage",
            Self::FaultLoss => "fault-loss",
            Self::Hypervolume => "hypervolume",
            Self::FrontSize => "front-size",
            Self::Own(own) => own.name,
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
            (Self::Nrpa, _) => "NRPA",
            (Self::Kept, _) => "Tests kept",
            (Self::Reduction, _) => "Reduction",
            (Self::TimeSaved, _) => "Time saved",
            (Self::Coverage, _) => "Coverage",
            (Self::FaultLoss, _) => "Fault loss",
            (Self::Hypervolume, _) => "Hypervolume",
            (Self::FrontSize, _) => "Points on the front",
            (Self::Own(own), _) => own.name,
        }
    }

    /// The task whose solutions it scores.
    pub fn task(self) -> Task {
        match self {
            Self::Apxc
            | Self::Ce
            | Self::Apfd
            | Self::Apfdc
            | Self::FirstFailure
            | Self::Napfd
            | Self::Nrpa => Task::Order,
            Self::Hypervolume | Self::FrontSize => Task::Front,
            Self::Own(own) => own.task,
            Self::Kept | Self::Reduction | Self::TimeSaved | Self::Coverage | Self::FaultLoss => {
                Task::Subset
            }
        }
    }

    /// Whether it is a whole number, and no share.
    pub fn is_count(self) -> bool {
        matches!(self, Self::Kept | Self::FrontSize)
    }

    /// Whether it is between 0 and 1, and so is shown in percent.
    pub fn is_share(self) -> bool {
        !self.is_count() && !self.is_own()
    }

    /// Whether a user's function computes it.
    pub fn is_own(self) -> bool {
        matches!(self, Self::Own(_))
    }

    /// Whether it is about coverage.
    pub fn needs_coverage(self) -> bool {
        matches!(self, Self::Apxc | Self::Ce | Self::Coverage)
    }

    /// Whether it is about faults.
    pub fn needs_faults(self) -> bool {
        matches!(
            self,
            Self::Apfd
                | Self::Apfdc
                | Self::FirstFailure
                | Self::Napfd
                | Self::Nrpa
                | Self::FaultLoss
        )
    }

    /// Whether it has no meaning without costs. The others count tests where there are none.
    pub fn needs_costs(self) -> bool {
        matches!(self, Self::Ce | Self::Apfdc | Self::Nrpa)
    }

    /// Whether the tests after the last new element or fault count too.
    pub fn needs_whole_order(self) -> bool {
        self == Self::Nrpa
    }

    /// Whether a higher score is a better one.
    pub fn is_more_better(self) -> bool {
        match self {
            Self::Own(own) => own.is_more_better,
            _ => !matches!(self, Self::FirstFailure | Self::Kept | Self::FaultLoss),
        }
    }

    /// Scores a subset or an order. Unless the metric [needs it whole](Self::needs_whole_order), an
    /// order may stop once everything is covered. For the fault metrics, the elements of `suite`
    /// are the faults.
    pub fn score(self, suite: &Suite, tests: &[Test]) -> Option<f64> {
        self.score_within(None, suite, tests)
    }

    /// As [`Self::score`], with NAPFD's budget.
    pub fn score_within(
        self,
        budget: Option<Budget>,
        suite: &Suite,
        tests: &[Test],
    ) -> Option<f64> {
        let usual_budget = Budget {
            share: Self::DEFAULT_BUDGET,
            of: BudgetOf::Time,
        };
        match self {
            Self::Apxc | Self::Ce | Self::Reduction | Self::TimeSaved | Self::Coverage => {
                self.score_of_loss(suite, self.loss(suite, tests)?)
            }
            Self::Apfd => Self::Apxc.score(suite, tests),
            Self::Apfdc => {
                let suite = suite.by_severity();
                let fitness = Objective::Ce.fitness(suite, tests.iter().copied());
                let mut detected = Covered::nothing(suite);
                let own_costs = tests
                    .iter()
                    .map(|&test| detected.add(test) * suite.costs()[test])
                    .sum();
                area(suite, suite.duration(), fitness, own_costs)
            }
            Self::FirstFailure => {
                let first = tests.iter().position(|&test| suite.size(test) > 0)?;
                share(suite.cost_of(&tests[..=first]), suite.duration())
            }
            Self::Napfd => napfd(suite, tests, budget.unwrap_or(usual_budget)),
            Self::Nrpa => nrpa(suite, tests),
            Self::Hypervolume | Self::FrontSize | Self::Own(_) => None,
            Self::Kept => Some(tests.len() as f64),
            Self::FaultLoss => share(Covered::by(suite, tests).missing(), suite.elements()),
        }
    }

    /// Scores the points of a front, if it is a metric of fronts.
    pub fn score_front(self, front: &[Point]) -> Option<f64> {
        match self {
            Self::Hypervolume => Some(hypervolume(front)),
            Self::FrontSize => Some(front.len() as f64),
            _ => None,
        }
    }

    /// The whole number that an exact search for this metric makes least, if there is such a search.
    pub fn loss(self, suite: &Suite, tests: &[Test]) -> Option<Fitness> {
        Some(match self {
            Self::Apxc => Objective::Apxc.fitness(suite, tests.iter().copied()),
            Self::Ce => Objective::Ce.fitness(suite, tests.iter().copied()),
            Self::Reduction => tests.len() as u64,
            Self::TimeSaved => suite.cost_of(tests),
            Self::Coverage => Covered::by(suite, tests).missing(),
            _ => return None,
        })
    }

    /// The score that a [loss](Self::loss) stands for.
    pub fn score_of_loss(self, suite: &Suite, loss: Fitness) -> Option<f64> {
        let whole = match self {
            Self::Apxc => return Objective::Apxc.score(suite, loss),
            Self::Ce => return Objective::Ce.score(suite, loss),
            Self::Reduction => suite.len() as u64,
            Self::TimeSaved => suite.duration(),
            Self::Coverage => suite.elements(),
            _ => return None,
        };
        share(whole.checked_sub(loss)?, whole)
    }
}

fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

/// p − (sum of the found faults' positions) / (n·m) + p / (2n), where the tests that end within the
/// budget find the share p of all m faults. n counts all tests, so cheap useless ones earn nothing.
fn napfd(suite: &Suite, order: &[Test], budget: Budget) -> Option<f64> {
    let limit = budget.limit(suite);
    let mut detected = Covered::nothing(suite);
    let (mut spent, mut positions) = (0, 0);
    for (position, &test) in (1..).zip(order) {
        spent += budget.cost(suite, test);
        if spent > limit {
            break;
        }
        positions += position * detected.add(test);
    }
    let (tests, found) = (suite.len() as u64, suite.elements() - detected.missing());
    let halves = 2 * tests * found - 2 * positions + found;
    (suite.elements() > 0).then(|| halves as f64 / (2 * tests * suite.elements()) as f64)
}

/// Σ rank × (n − position + 1) / Σ k², where the ranks go from n to 1 along the best order: failing
/// tests first, and then the shorter. Equal tests share the mean of their ranks, so that the score
/// does not depend on how the suite lists them.
fn nrpa(suite: &Suite, order: &[Test]) -> Option<f64> {
    let count = suite.len();
    let lateness = |test: Test| (suite.size(test) == 0, suite.costs()[test]);
    let mut best = Vec::from_iter((0..count).map(lateness));
    best.sort_unstable();
    let (mut halves, mut best_halves) = (0, 0);
    for (weight, &test) in (1..=count as u128).rev().zip(order) {
        let highest = count - best.partition_point(|&other| other < lateness(test));
        let lowest = count + 1 - best.partition_point(|&other| other <= lateness(test));
        halves += (highest + lowest) as u128 * weight;
        best_halves += 2 * weight * weight;
    }
    (count > 0 && order.len() == count).then(|| halves as f64 / best_halves as f64)
}

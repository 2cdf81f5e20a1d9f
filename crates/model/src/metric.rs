//! How good an order is.

use serde::{Deserialize, Serialize};

use crate::{Covered, Suite, Test};

/// The sum, over elements, of the time at which the first test that covers each one finishes.
/// Lower is better. It is a whole number, so ties are exact on every machine.
pub type Fitness = u64;

/// What a search optimises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    /// Time is counted in tests.
    #[default]
    Apxc,
    /// Time is counted in the tests' costs.
    Ce,
}

impl Objective {
    /// How long `test` takes.
    #[inline]
    pub fn cost(self, suite: &Suite, test: Test) -> u64 {
        match self {
            Self::Apxc => 1,
            Self::Ce => suite.costs()[test],
        }
    }

    /// The fitness of an order, of which only the part up to full coverage is pulled.
    pub fn fitness(self, suite: &Suite, order: impl IntoIterator<Item = Test>) -> Fitness {
        let mut covered = Covered::nothing(suite);
        let mut order = order.into_iter();
        let mut fitness = 0;
        while !covered.is_complete() {
            let test = order.next().expect("an order reaches full coverage");
            fitness += covered.missing() * self.cost(suite, test);
            covered.add(test);
        }
        fitness
    }

    /// The score that a fitness stands for. A suite that covers or costs nothing has none.
    pub fn score(self, suite: &Suite, fitness: Fitness) -> Option<f64> {
        match self {
            Self::Apxc => area(suite, suite.len() as u64, fitness, suite.elements()),
            Self::Ce => area(suite, suite.costs().iter().sum(), fitness, 0),
        }
    }

    pub fn metric(self) -> Metric {
        match self {
            Self::Apxc => Metric::Apxc,
            Self::Ce => Metric::Ce,
        }
    }
}

/// The share of the whole that lies under the curve, with `halves` half ticks credited.
fn area(suite: &Suite, duration: u64, fitness: Fitness, halves: u64) -> Option<f64> {
    let whole = 2 * suite.elements() * duration;
    (whole > 0).then(|| (whole - 2 * fitness + halves) as f64 / whole as f64)
}

/// A score between 0 and 1, where higher is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    Apxc,
    Ce,
    Apfd,
    Apfdc,
}

impl Metric {
    pub const ALL: [Self; 4] = [Self::Apxc, Self::Ce, Self::Apfd, Self::Apfdc];

    /// The name in specs, CSV and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Apxc => "apxc",
            Self::Ce => "ce",
            Self::Apfd => "apfd",
            Self::Apfdc => "apfdc",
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
        }
    }

    pub fn needs_faults(self) -> bool {
        matches!(self, Self::Apfd | Self::Apfdc)
    }

    pub fn needs_costs(self) -> bool {
        matches!(self, Self::Ce | Self::Apfdc)
    }

    /// Scores an order, which may stop once everything is covered. For the fault metrics, the
    /// elements of `suite` are the faults.
    pub fn score(self, suite: &Suite, order: &[Test]) -> Option<f64> {
        let objective = if self.needs_costs() {
            Objective::Ce
        } else {
            Objective::Apxc
        };
        let fitness = objective.fitness(suite, order.iter().copied());
        if self != Self::Apfdc {
            return objective.score(suite, fitness);
        }
        let mut detected = Covered::nothing(suite);
        let own_costs = order
            .iter()
            .map(|&test| detected.add(test) * suite.costs()[test])
            .sum();
        area(suite, suite.costs().iter().sum(), fitness, own_costs)
    }
}

/// The corners of the curve whose area is the objective's score: the share of time spent against
/// the share of elements covered. APxC climbs through a test, and CE steps up at its end.
pub fn coverage_curve(suite: &Suite, order: &[Test], objective: Objective) -> Vec<(f64, f64)> {
    let duration: u64 = (0..suite.len())
        .map(|test| objective.cost(suite, test))
        .sum();
    let point = |time: u64, count: u64| {
        (
            time as f64 / duration.max(1) as f64,
            count as f64 / suite.elements().max(1) as f64,
        )
    };
    let mut covered = Covered::nothing(suite);
    let mut curve = vec![(0.0, 0.0)];
    let (mut time, mut count) = (0, 0);
    for &test in order {
        let (start, gain) = (time, covered.add(test));
        time += objective.cost(suite, test);
        if gain > 0 {
            curve.push(point(
                if objective == Objective::Ce {
                    time
                } else {
                    start
                },
                count,
            ));
            count += gain;
            curve.push(point(time, count));
        }
    }
    curve.push(point(duration, count));
    curve.dedup();
    curve
}

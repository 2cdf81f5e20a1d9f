//! What a search optimises: the area under an order's coverage curve.

use serde::{Deserialize, Serialize};

use crate::covered::Covered;
use crate::suite::{Suite, Test};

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
            Self::Ce => area(suite, suite.duration(), fitness, 0),
        }
    }
}

/// The share of the whole that lies under the curve, with `halves` half ticks credited.
pub(crate) fn area(suite: &Suite, duration: u64, fitness: Fitness, halves: u64) -> Option<f64> {
    let whole = 2 * suite.elements() * duration;
    (whole > 0).then(|| (whole - 2 * fitness + halves) as f64 / whole as f64)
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

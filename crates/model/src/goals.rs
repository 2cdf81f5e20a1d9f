//! The objectives of a multi-objective search, and how a subset of a suite does on them.

use serde::{Deserialize, Serialize};

use crate::covered::Covered;
use crate::covered_by_each::covered_by_each;
use crate::front::{MOST_OBJECTIVES, Point, non_dominated};
use crate::suite::{Suite, Test};

/// An objective of a front, as a spec names it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Goal {
    /// Spend little time.
    Cost,
    /// Run few tests.
    Tests,
    /// Cover much, by the criterion of the run.
    Coverage,
    /// Cover much, by this criterion.
    Criterion(String),
    /// Run many of the tests that have failed before.
    FailedBefore,
}

impl Goal {
    /// The name in specs and CSV.
    pub fn name(&self) -> &str {
        match self {
            Self::Cost => "cost",
            Self::Tests => "tests",
            Self::Coverage => "coverage",
            Self::Criterion(criterion) => criterion,
            Self::FailedBefore => "failed-before",
        }
    }

    /// Whether a greater share is a better one.
    pub fn is_more_better(&self) -> bool {
        !matches!(self, Self::Cost | Self::Tests)
    }
}

impl From<String> for Goal {
    fn from(name: String) -> Self {
        [Self::Cost, Self::Tests, Self::Coverage, Self::FailedBefore]
            .into_iter()
            .find(|goal| goal.name() == name)
            .unwrap_or(Self::Criterion(name))
    }
}

impl From<Goal> for String {
    fn from(goal: Goal) -> Self {
        goal.name().into()
    }
}

/// One objective, with the data of one suite.
#[derive(Clone, Debug)]
pub enum Measure<'a> {
    /// The sum of an amount for each test. Less is better.
    Spent(Vec<u64>),
    /// The sum of an amount for each test. More is better.
    Earned(Vec<u64>),
    /// The number of this suite's elements that are covered.
    Covered(&'a Suite),
}

impl Measure<'_> {
    /// The time that the tests take.
    pub fn cost(suite: &Suite) -> Self {
        Self::Spent(suite.costs().to_vec())
    }

    /// The number of tests.
    pub fn tests(suite: &Suite) -> Self {
        Self::Spent(vec![1; suite.len()])
    }

    /// The number of tests that have failed before, from a flag for each test.
    pub fn failed_before(has_failed: impl IntoIterator<Item = bool>) -> Self {
        Self::Earned(has_failed.into_iter().map(u64::from).collect())
    }

    /// Whether a greater value is a better one.
    pub fn is_more_better(&self) -> bool {
        !matches!(self, Self::Spent(_))
    }

    fn len(&self) -> usize {
        match self {
            Self::Spent(amounts) | Self::Earned(amounts) => amounts.len(),
            Self::Covered(suite) => suite.len(),
        }
    }

    fn whole(&self) -> u64 {
        match self {
            Self::Spent(amounts) | Self::Earned(amounts) => amounts.iter().sum(),
            Self::Covered(suite) => suite.elements(),
        }
    }
}

/// A subset's value for each objective, in ticks, tests or elements. The spare places hold 0.
pub type ObjectiveValues = [u64; MOST_OBJECTIVES];

/// The objectives of one suite.
#[derive(Clone, Debug)]
pub struct Objectives<'a> {
    measures: Vec<Measure<'a>>,
    wholes: ObjectiveValues,
}

impl<'a> Objectives<'a> {
    /// From one to [`MOST_OBJECTIVES`] measures of the same tests.
    pub fn new(measures: Vec<Measure<'a>>) -> Self {
        assert!((1..=MOST_OBJECTIVES).contains(&measures.len()));
        let mut wholes = ObjectiveValues::default();
        for (whole, measure) in wholes.iter_mut().zip(&measures) {
            assert_eq!(measure.len(), measures[0].len(), "the same tests");
            *whole = measure.whole();
        }
        Self { measures, wholes }
    }

    /// The objectives, in the order of a point's shares.
    pub fn measures(&self) -> &[Measure<'a>] {
        &self.measures
    }

    /// The number of tests in the suite.
    pub fn tests(&self) -> usize {
        self.measures[0].len()
    }

    /// The values of the whole suite.
    pub fn wholes(&self) -> ObjectiveValues {
        self.wholes
    }

    /// The point of a subset, which holds no test twice.
    pub fn point(&self, subset: &[Test]) -> Point {
        let mut tally = Tally::new(self);
        for &test in subset {
            tally.add(test);
        }
        self.point_of(tally.values)
    }

    /// Values as shares of the whole suite's. Where that has nothing to spend or to gain, every
    /// subset does as well as can be.
    pub fn point_of(&self, values: ObjectiveValues) -> Point {
        Point::new(self.measures.iter().enumerate().map(|(axis, measure)| {
            let share = match self.wholes[axis] {
                0 => f64::from(measure.is_more_better()),
                whole => values[axis] as f64 / whole as f64,
            };
            (share, measure.is_more_better())
        }))
    }

    /// The front that some subsets make: each point, with the position of its first subset.
    pub fn front(&self, subsets: &[impl AsRef<[Test]>]) -> Vec<(usize, Point)> {
        let points = self.points(&Vec::from_iter(subsets.iter().map(AsRef::as_ref)));
        let kept = non_dominated(&points).into_iter();
        kept.map(|position| (position, points[position])).collect()
    }

    fn points(&self, subsets: &[&[Test]]) -> Vec<Point> {
        let mut values = vec![ObjectiveValues::default(); subsets.len()];
        for (axis, measure) in self.measures.iter().enumerate() {
            let totals = match measure {
                Measure::Spent(amounts) | Measure::Earned(amounts) => {
                    let sum = |subset: &&[Test]| subset.iter().map(|&test| amounts[test]).sum();
                    subsets.iter().map(sum).collect()
                }
                Measure::Covered(suite) => covered_by_each(suite, subsets),
            };
            for (values, total) in values.iter_mut().zip(totals) {
                values[axis] = total;
            }
        }
        values.into_iter().map(|it| self.point_of(it)).collect()
    }

    /// The front that an order's prefixes make, from the empty one on: each point, with the length
    /// of its shortest prefix. The order is pulled until there is nothing left to gain.
    pub fn prefixes(&self, order: impl IntoIterator<Item = Test>) -> Vec<(usize, Point)> {
        let mut tally = Tally::new(self);
        let mut front = vec![(0, self.point_of(tally.values))];
        let mut order = (1..).zip(order);
        while !tally.has_gained_all() {
            let Some((length, test)) = order.next() else {
                break;
            };
            tally.add(test);
            // No value ever falls, so only neighbours can dominate each other.
            let (point, last) = (self.point_of(tally.values), front[front.len() - 1].1);
            if point.dominates(&last) {
                front.pop();
            } else if point == last || last.dominates(&point) {
                continue;
            }
            front.push((length, point));
        }
        front
    }
}

/// The values of a growing subset.
struct Tally<'a> {
    objectives: &'a Objectives<'a>,
    covered: [Option<Covered<'a>>; MOST_OBJECTIVES],
    values: ObjectiveValues,
}

impl<'a> Tally<'a> {
    fn new(objectives: &'a Objectives) -> Self {
        Self {
            objectives,
            covered: Default::default(),
            values: ObjectiveValues::default(),
        }
    }

    fn add(&mut self, test: Test) {
        for (axis, measure) in self.objectives.measures.iter().enumerate() {
            self.values[axis] += match measure {
                Measure::Spent(amounts) | Measure::Earned(amounts) => amounts[test],
                Measure::Covered(suite) => self.covered[axis]
                    .get_or_insert_with(|| Covered::nothing(suite))
                    .add(test),
            };
        }
    }

    fn has_gained_all(&self) -> bool {
        let Objectives { measures, wholes } = self.objectives;
        (0..measures.len())
            .all(|axis| !measures[axis].is_more_better() || self.values[axis] == wholes[axis])
    }
}

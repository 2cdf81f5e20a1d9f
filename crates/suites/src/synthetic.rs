//! The two generators of Williams and Kapfhammer (2010).
//!
//! A point is a pair of a test and a requirement that it covers. Both generators make sure that
//! every test and every requirement gets a point, so neither has to reject a matrix and try again.

use forerun_model::limits::{self, PastLimit};
use forerun_model::{Matrix, Rng};

/// Factors that allow no matrix.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum GeneratorError {
    #[error("a suite needs at least 1 test, not 0")]
    NoTests,
    #[error(
        "a requirement factor of {factor} gives {tests} tests no requirement: the least is {least}"
    )]
    NoRequirements {
        factor: f64,
        tests: usize,
        least: f64,
    },
    #[error("a coverage factor of {0} is not between 0 and the limit of 1")]
    CoverageOutOfRange(f64),
    #[error(
        "a coverage factor of {factor} gives {points} points, but {tests} tests and {requirements} requirements \
         need {needed}: the smallest coverage factor that does is {least} ({exact} without rounding up)"
    )]
    TooFewPoints {
        factor: f64,
        points: usize,
        tests: usize,
        requirements: usize,
        needed: usize,
        least: f64,
        exact: f64,
    },
    #[error(transparent)]
    PastLimit(#[from] PastLimit),
}

/// Factors that are known to allow a matrix.
#[derive(Clone, Copy, Debug)]
pub struct Generator {
    tests: usize,
    requirements: usize,
    /// `None` for the fully random generator.
    points: Option<usize>,
}

impl Generator {
    /// Controlled random with a coverage factor, and fully random without.
    pub fn new(
        tests: usize,
        requirement_factor: f64,
        coverage_factor: Option<f64>,
    ) -> Result<Self, GeneratorError> {
        if tests == 0 {
            return Err(GeneratorError::NoTests);
        }
        limits::TESTS.check(tests)?;
        let requirements = share(requirement_factor, tests);
        if requirements == 0 {
            let least = rounded_up(0.5 / tests as f64);
            return Err(GeneratorError::NoRequirements {
                factor: requirement_factor,
                tests,
                least,
            });
        }
        limits::SYNTHETIC_CELLS.check(requirements.saturating_mul(tests as u128))?;
        limits::ELEMENTS.check(requirements)?;
        let requirements = requirements as usize;
        let Some(factor) = coverage_factor else {
            return Ok(Self {
                tests,
                requirements,
                points: None,
            });
        };
        if !(0.0..=1.0).contains(&factor) {
            return Err(GeneratorError::CoverageOutOfRange(factor));
        }
        let (cells, needed) = (tests * requirements, tests.max(requirements));
        let points = share(factor, cells) as usize;
        if points < needed {
            let [least, exact] =
                [0.5, 0.0].map(|slack| rounded_up((needed as f64 - slack) / cells as f64));
            return Err(GeneratorError::TooFewPoints {
                factor,
                points,
                tests,
                requirements,
                needed,
                least,
                exact,
            });
        }
        Ok(Self {
            tests,
            requirements,
            points: Some(points),
        })
    }

    /// The number of tests in each matrix.
    pub fn tests(&self) -> usize {
        self.tests
    }

    /// A matrix with a test a row.
    pub fn generate(&self, rng: &mut Rng) -> Matrix {
        match self.points {
            Some(points) => self.controlled(points, rng),
            None => self.fully_random(rng),
        }
    }

    /// Shares the points evenly among the tests. Each test's row is dealt from the top of a deck.
    fn controlled(&self, points: usize, rng: &mut Rng) -> Matrix {
        let (tests, requirements) = (self.tests, self.requirements);
        let mut longer_rows = SelectionSampler::new(points % tests, tests);
        // One point for each requirement is the first to cover it. The others fall at random.
        let mut first_covers = SelectionSampler::new(requirements, points);
        let mut uncovered = rng.permutation(requirements);
        let mut deck = Deck::new(requirements);
        let rows = (0..tests).map(|_| {
            let size = points / tests + usize::from(longer_rows.takes_next(rng));
            let firsts = (0..size).filter(|_| first_covers.takes_next(rng)).count();
            for (position, requirement) in uncovered.drain(uncovered.len() - firsts..).enumerate() {
                deck.swap(position, deck.positions[requirement]);
            }
            for position in firsts..size {
                deck.swap(position, position + rng.below(requirements - position));
            }
            deck.cards[..size].to_vec()
        });
        Matrix::from_rows(requirements, rows)
    }

    /// Places the fewest points that reach every test and requirement, and a random number of others.
    fn fully_random(&self, rng: &mut Rng) -> Matrix {
        let (tests, requirements) = (self.tests, self.requirements);
        let least = tests.max(requirements);
        let free = tests * requirements - least;
        let mut others = SelectionSampler::new(rng.below(free + 1), free);
        let mut each_at_least_once = |count: usize| {
            let mut numbers: Vec<usize> = (0..least)
                .map(|at| if at < count { at } else { rng.below(count) })
                .collect();
            rng.shuffle(&mut numbers);
            numbers
        };
        let (rows, columns) = (each_at_least_once(tests), each_at_least_once(requirements));
        let mut placed = Vec::from_iter(rows.into_iter().zip(columns));
        placed.sort_unstable();
        let mut placed = placed.into_iter().peekable();
        let mut matrix = Matrix::new(requirements);
        for test in 0..tests {
            let covers = |&column: &usize| {
                placed.next_if_eq(&(test, column)).is_some() || others.takes_next(rng)
            };
            matrix.push((0..requirements).filter(covers).map(|column| column as u32));
        }
        matrix
    }
}

/// A whole cost from 1 to 100 for each test.
pub fn random_costs(tests: usize, rng: &mut Rng) -> Vec<f64> {
    (0..tests).map(|_| (1 + rng.below(100)) as f64).collect()
}

/// `factor` × `count` with halves rounded up, in decimal: in binary, 0.285 × 100 is below 28.5.
fn share(factor: f64, count: usize) -> u128 {
    const UNIT: u128 = 1_000_000_000_000_000;
    let scaled = format!("{factor}e15")
        .parse::<f64>()
        .unwrap_or(factor)
        .round() as u128;
    scaled
        .saturating_mul(count as u128)
        .saturating_add(UNIT / 2)
        / UNIT
}

/// Rounded up to ten decimals, so that a user can type it.
fn rounded_up(value: f64) -> f64 {
    (value * 1e10 - 1e-5).ceil() / 1e10
}

/// Picks exactly `wanted` of `among` items in one pass, each subset as likely as any other.
struct SelectionSampler {
    wanted: usize,
    among: usize,
}

impl SelectionSampler {
    fn new(wanted: usize, among: usize) -> Self {
        Self { wanted, among }
    }

    fn takes_next(&mut self, rng: &mut Rng) -> bool {
        let taken = rng.below(self.among) < self.wanted;
        self.among -= 1;
        self.wanted -= usize::from(taken);
        taken
    }
}

/// A permutation of the requirements that knows where each one is.
struct Deck {
    cards: Vec<u32>,
    positions: Vec<usize>,
}

impl Deck {
    fn new(size: usize) -> Self {
        Self {
            cards: (0..size as u32).collect(),
            positions: (0..size).collect(),
        }
    }

    fn swap(&mut self, one: usize, other: usize) {
        self.cards.swap(one, other);
        self.positions[self.cards[one] as usize] = one;
        self.positions[self.cards[other] as usize] = other;
    }
}

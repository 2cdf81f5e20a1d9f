//! Prioritization algorithms, one a file, behind the [`Algorithm`] trait.
//!
//! Each file states its algorithm as its source does. What only makes it fast is in `kernels`.

mod adaptive_random;
mod additional;
mod annealing;
mod baselines;
mod genetic;
mod greedy;
mod hill_climbing;
mod kernels;
mod lexicographic;
mod meter;
mod optimal;
mod ratio;
mod registry;
mod two_optimal;

use forerun_model::{Objective, Rng, Suite, Test};

pub use kernels::vector::Vectors;
pub use meter::Meter;
pub use registry::{Invalid, Registry, settings};

/// Every test of a suite, once. Callers pull only as many as they need.
pub type Order<'a> = Box<dyn Iterator<Item = Test> + 'a>;

/// Why an algorithm gave no order.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// A way to order a suite. It sees coverage and costs, and never faults.
pub trait Algorithm: Send + Sync {
    fn order<'a>(&'a self, suite: &'a Suite, context: Context<'a>) -> Result<Order<'a>, Failure>;

    fn nature(&self) -> Nature {
        Nature::Random
    }

    /// What the fitness values that it gives the [`Meter`] measure.
    fn objective(&self) -> Objective {
        Objective::Apxc
    }

    /// Checks the settings, before any work starts.
    fn check(&self) -> Result<(), Invalid> {
        Ok(())
    }

    /// Whether it has no meaning for a suite without costs.
    fn needs_costs(&self) -> bool {
        false
    }
}

/// What a runner may assume about an algorithm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    /// One suite always gives one order, so repetitions can be copies.
    Deterministic,
    /// Deterministic, and gives the [`Meter`] a bound on the optimum.
    Exact,
    Random,
    /// Random, evaluates whole orders, and stops when the [`Meter`]'s budget is spent.
    Search,
}

/// What one run of an algorithm gets besides the suite.
pub struct Context<'a> {
    pub rng: Rng,
    pub meter: &'a Meter,
    /// The tests' names, by position in the suite.
    pub names: &'a [&'a str],
    pub vectors: Vectors,
}

impl<'a> Context<'a> {
    pub fn new(rng: Rng, meter: &'a Meter, names: &'a [&'a str]) -> Self {
        Self {
            rng,
            meter,
            names,
            vectors: Vectors::widest(),
        }
    }
}

/// The tests that cover something, and those that do not, each in suite order.
fn covering_and_empty(suite: &Suite) -> (Vec<Test>, Vec<Test>) {
    (0..suite.len()).partition(|&test| suite.size(test) > 0)
}

//! The nouns of test case prioritization: matrices, suites, metrics and seeded randomness.
//! Nothing here does I/O.

mod change;
mod costs;
mod covered;
mod history;
pub mod limits;
mod matrix;
mod metric;
mod rng;
mod suite;
mod test_name;

pub use change::{Change, ChangedFile, Hunk, SourceFile, SourceMap};
pub use covered::Covered;
pub use history::Verdict;
pub use matrix::{BitRows, Matrix, ones};
pub use metric::{Fitness, Metric, Objective, coverage_curve};
pub use rng::Rng;
pub use suite::Suite;
pub use test_name::{file_of, is_source_file};

/// A test's position in its suite, from 0.
pub type Test = usize;

/// Whether `order` holds each of a suite's `tests` once.
pub fn is_permutation(order: &[Test], tests: usize) -> bool {
    let mut sorted = order.to_vec();
    sorted.sort_unstable();
    sorted.into_iter().eq(0..tests)
}

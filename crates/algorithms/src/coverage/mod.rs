//! The greedy algorithms, which order by coverage.

pub mod additional;
pub mod greedy;
pub mod lexicographic;
pub mod ratio;
pub mod restart;
pub mod two_optimal;
pub mod unified;

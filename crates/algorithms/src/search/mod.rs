//! The algorithms that search among whole orders.

pub mod annealing;
pub mod genetic;
pub mod hill_climbing;
pub mod optimal;

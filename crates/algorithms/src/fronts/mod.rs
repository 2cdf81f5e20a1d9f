//! Algorithms that trade objectives against each other, and answer with a front of subsets.

pub mod greedy;
pub mod nsga2;
pub mod pareto;
mod weighted;

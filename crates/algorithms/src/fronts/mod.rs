//! Algorithms that trade objectives against each other, and answer with a front of subsets.

pub mod nsga2;
pub mod pareto;
mod weighted;
pub mod weighted_sum;

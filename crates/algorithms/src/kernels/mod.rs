//! What makes the algorithms fast. Nothing here changes an order.

pub mod candidate;
mod crossover;
pub mod equals;
pub mod gains;
pub mod pairs;
pub mod position;
pub mod ranking;
pub mod swaps;
pub mod vector;

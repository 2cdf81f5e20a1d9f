//! What makes the algorithms fast. Nothing here changes an order.

mod columns;
mod crossover;
pub mod equals;
pub mod gains;
pub mod individual;
pub mod pairs;
pub mod position;
pub mod selection;
pub mod swaps;
pub mod vector;

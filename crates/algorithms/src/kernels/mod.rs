//! What makes the algorithms fast. Nothing here changes an order.

mod changes;
pub mod chromosomes;
mod columns;
mod crossover;
mod digits;
pub mod equals;
pub mod first_covers;
pub mod gains;
pub mod gene_pool;
pub mod layers;
mod listing;
mod masked_sum;
pub mod nearest;
mod overlaps;
pub mod pairs;
pub mod position;
mod renumbering;
pub mod representation;
mod round;
mod row_sums;
pub mod selection;
pub mod sequences;
mod shuffles;
mod slots;
pub mod supersets;
pub mod swaps;
pub mod vector;

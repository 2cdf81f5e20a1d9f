//! What makes the algorithms fast. Nothing here changes an order.

pub mod candidate;
mod crossover;
#[cfg(target_arch = "x86_64")]
mod crossover_avx2;
#[cfg(target_arch = "x86_64")]
mod crossover_avx512;
pub mod equals;
pub mod gains;
pub mod pairs;
pub mod ranking;
pub mod swaps;
pub mod vector;

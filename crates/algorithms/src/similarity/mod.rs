//! The algorithms that run tests first that are unlike each other.

pub mod adaptive_random;
pub mod fast;
mod minhash;

//! Algorithms that keep a part of a suite.

mod candidates;
pub mod fast_cs;
pub mod fast_plus;
pub mod gre;
pub mod hgs;
pub mod minimum;
mod projection;
mod urn;

//! The test runners that forerun can steer, one a file, behind the [`Runner`] trait.

mod ctest;
mod jest;
mod nextest;
mod pytest;
mod recognising;
mod reports;
mod runner;
mod vitest;

pub use recognising::{NAMES, recognise};
pub use runner::{Job, Outcome, Runner};

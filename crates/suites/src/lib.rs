//! Where suites come from: drawn from a pool, listed in a file, generated, or replayed.

mod builds;
mod listed;
mod sampled;
mod shuffle;
mod synthetic;

pub use builds::{Builds, Failures, ReplayedBuild, ScoredBuilds};
pub use listed::{ListError, listed};
pub use sampled::{additive, cumulative};
pub use shuffle::Shuffle;
pub use synthetic::{Generator, GeneratorError, random_costs};

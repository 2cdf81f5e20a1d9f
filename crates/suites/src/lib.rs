//! Where suites come from: drawn from a pool, listed in a file, generated, or replayed.

mod listed;
mod replayed;
mod sampled;
mod shuffled;
mod synthetic;

pub use listed::{ListError, listed};
pub use replayed::{Failures, Replay, ReplayedBuild};
pub use sampled::{additive, cumulative};
pub use shuffled::shuffled;
pub use synthetic::{Generator, GeneratorError, random_costs};

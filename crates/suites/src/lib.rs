//! Where suites come from: drawn from a pool, listed in a file, or generated.

mod listed;
mod sampled;
mod synthetic;

pub use listed::{ListError, listed};
pub use sampled::{additive, cumulative};
pub use synthetic::{Generator, GeneratorError, random_costs};

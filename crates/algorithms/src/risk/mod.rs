//! The algorithm that joins all evidence.

mod failed_first;
mod learner;
mod past;
mod suspicion;

pub use failed_first::FailedFirst;
pub use learner::Risk;

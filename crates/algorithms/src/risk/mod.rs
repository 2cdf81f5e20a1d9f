//! The algorithm that joins all evidence.

mod ordering;
mod past;
mod suspicion;

pub use ordering::Risk;

//! Reads a spec and checks all of it, so that every mistake is found before any work starts.

mod algorithms;
mod builder;
mod checked;
mod document;
mod each;
mod load;
mod needs;
mod new_questions;
mod own_metrics;
mod published;
mod questions;
mod sources;
mod stamp;
mod subjects;
mod suites;
mod sweep;
mod task;
mod written;

pub use load::load;
pub use new_questions::read_questions;
pub use sources::{Source, SourceState, read_sources};
pub use stamp::design_if_stored;

//! Reads a spec and checks all of it, so that every mistake is found before any work starts.

mod algorithms;
mod building;
mod document;
mod each;
mod evidence;
mod load;
mod published;
mod questions;
mod requestion;
mod sources;
mod subjects;
mod suites;
mod sweep;
mod written;

pub use load::load;
pub use requestion::read_questions;
pub use sources::{Source, SourceState, read_sources};

//! From a spec to rows: read and check it, load its subjects, and run what is not yet done.

mod command;
mod contestant;
mod curves;
mod drawing;
mod error;
mod experiment;
mod fingerprint;
mod landscape;
mod pool;
mod privacy;
mod process;
mod replaying;
mod request;
mod runner;
mod spec;
mod trial;

pub use error::{Error, SpecError};
pub use experiment::Experiment;
pub use runner::Runner;
pub use spec::{Source, SourceState, load, read_questions, read_sources};

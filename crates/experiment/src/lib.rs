//! From a spec to rows: read and check it, load its subjects, and run what is not yet done.

mod command;
mod configuration;
mod curves;
mod error;
mod experiment;
mod fingerprint;
mod function;
mod host;
mod landscape;
mod loaded_subject;
mod privacy;
mod process;
mod request;
mod sampling;
mod scheduler;
mod spec;
mod stored_fronts;
mod trial;

pub use error::{Error, SpecError};
pub use experiment::Experiment;
pub use host::{Function, Host, HostAlgorithm, HostMetric, HostSuite};
pub use request::PreviousResult;
pub use scheduler::Scheduler;
pub use spec::{Source, SourceState, design_if_stored, load, read_questions, read_sources};

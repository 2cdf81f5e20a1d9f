//! A user's repository: what has changed in it, and what is remembered of its tests in `.forerun/`.

mod base;
mod comparison;
mod error;
mod git;
mod knowledge;
mod measurements;
mod project;
mod record;
mod state;
mod tracing;
mod tree;

pub use base::pull_request_base;
pub use comparison::{Cause, ChangedFiles};
pub use error::{Error, StateError};
pub use knowledge::Knowledge;
pub use measurements::{Measurement, Measurements};
pub use project::{Collected, Project};
pub use record::record;
pub use state::{CommandRun, Fixtures, KnownSuite, Memory, SuiteKey};
pub use tree::Tree;

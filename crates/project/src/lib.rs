//! A user's repository: what has changed in it, and what is remembered of its tests in `.forerun/`.

mod base;
mod error;
mod git;
mod knowledge;
mod project;
mod record;
mod state;

pub use base::pull_request_base;
pub use error::{Error, StateError};
pub use knowledge::{Knowledge, Measurement};
pub use project::Project;
pub use record::record;
pub use state::{CommandRun, Fixtures, KnownSuite, Memory, SuiteKey, one_per_test};

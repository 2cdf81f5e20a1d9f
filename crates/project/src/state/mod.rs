//! What is remembered of a project, in `.forerun/`. It is only ever read as data.

mod commands;
mod coverage;
mod folder;
mod format_1;
mod memory;
mod numbers;
mod snapshot;
mod state_file;
mod stream;
mod suite;
mod traces;
mod used_files;

pub use commands::{CommandRun, Fixtures, SuiteKey};
pub use coverage::{StoredCoverage, UsedFile};
pub use folder::{FOLDER, StateFolder};
pub use memory::{Memory, RunFacts, now};
pub use numbers::Numbers;
pub use snapshot::{Followed, code_hash};
pub use suite::KnownSuite;
pub use traces::{FileVersion, Trace, Traces};

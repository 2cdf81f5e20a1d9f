//! What is remembered of a project, in `.forerun/`. It is only ever read as data.

mod commands;
mod folder;
mod following;
mod format_1;
mod inputs;
mod measured;
mod memory;

pub use commands::{CommandRun, Fixtures, KnownSuite, SuiteKey};
pub use folder::{FOLDER, StateFolder};
pub use following::{Followed, Snapshot, code_hash};
pub use inputs::UsedFile;
pub use measured::Measured;
pub use memory::{Memory, RunFacts, now, without_parameters};

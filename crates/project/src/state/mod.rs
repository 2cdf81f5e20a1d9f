//! What is remembered of a project, in `.forerun/`. It is only ever read as data.

mod commands;
mod folder;
mod footprints;
mod format_1;
mod inputs;
mod memory;
mod snapshot;
mod state_file;
mod suite;

pub use commands::{CommandRun, Fixtures, SuiteKey};
pub use folder::{FOLDER, StateFolder};
pub use footprints::{Footprints, UsedFile};
pub use memory::{Memory, RunFacts, now, one_per_test};
pub use snapshot::{Followed, Snapshot, code_hash};
pub use suite::KnownSuite;

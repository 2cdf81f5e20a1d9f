//! What is remembered of a project, in `.forerun/`. It is only ever read as data.

mod folder;
mod following;
mod measured;
mod memory;

pub use folder::{FOLDER, StateFolder};
pub use following::{Followed, Snapshot};
pub use measured::{Measured, TestCoverage};
pub use memory::{Keep, Memory, RunFacts, now};

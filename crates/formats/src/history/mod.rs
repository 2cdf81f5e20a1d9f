//! The results of earlier builds, and the files that changed before each.

mod builder;
mod changes;
mod chronology;
mod columns;
mod long;
mod reader;
mod reports;
mod verdicts;
mod wide;

pub use changes::{read_build_changes, read_fault_changes};
pub use columns::{BUILD_HEADINGS, Columns};
pub use reader::{read_history, read_history_beside};
pub use verdicts::VerdictColumns;

//! Features: a table by test or by build and test, or some columns of a history.

mod leaks;
mod reader;

pub use reader::{is_named, read_features, read_history_features};

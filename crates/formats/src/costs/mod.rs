//! What each test costs and whether it has failed before, joined to the coverage by name.

pub(crate) mod line;
mod reader;
mod table;

pub use reader::{read_costs, read_failed_before};

//! What each test costs, joined to the coverage by name.

mod reader;
mod table;

pub use reader::read_costs;

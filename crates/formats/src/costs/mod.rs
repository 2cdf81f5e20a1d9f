//! What each test costs, joined to the coverage by name.

mod reader;
pub(crate) mod line;
mod table;

pub use reader::read_costs;

//! What each test costs, joined to the coverage by name.

mod joining;
mod table;

pub use joining::read_costs;

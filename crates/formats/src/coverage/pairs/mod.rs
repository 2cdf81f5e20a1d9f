//! Pair lists: a test and one element in each row, perhaps with a count or a status.

mod columns;
mod reader;
mod status;

pub use columns::is_pair_list;
pub use reader::read;

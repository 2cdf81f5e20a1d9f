//! Matrices: a header, then a name and a count for each column in every row.

mod grid;
mod layout;
mod margins;
mod orientation;
mod reader;
mod writer;

pub use reader::read;
pub use writer::write_matrix;

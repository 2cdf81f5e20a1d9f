//! Delimited tables as people and spreadsheets save them.

pub mod headings;
mod reader;
mod row;

pub use reader::Table;
pub use row::Row;

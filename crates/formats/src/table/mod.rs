//! Delimited tables as people and spreadsheets save them.

pub mod headings;
mod reader;
mod row;
mod test_columns;
mod units;

pub use reader::Table;
pub use row::Row;
pub use test_columns::TestColumns;
pub use units::{DurationHeading, Unit};

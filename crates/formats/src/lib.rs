//! Users' files in, orders out. Each format has one file, and every input is opened read-only.

mod costs;
mod coverage;
mod diff;
mod error;
mod names;
mod numbers;
mod orders;
mod spelling;
mod table;
mod text;

pub use costs::ExtraTests;
pub use coverage::{Coverage, Format, Options, find_table, write_matrix};
pub use diff::{Changes, Impact, Side};
pub use error::{ReadError, counted_tests};
pub use orders::{nextest_config, pytest_plugin, read_order};
pub use text::read_text;

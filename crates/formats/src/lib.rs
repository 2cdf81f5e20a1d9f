//! Users' files in, orders out. Each format has one file, and every input is opened read-only.
//!
//! A reader accounts for every row and column: it uses it, sets it aside with a note in the
//! [`Log`], or refuses the file.

mod costs;
mod coverage;
mod decimals;
mod diff;
mod error;
mod folders;
mod join;
mod junit;
mod log;
mod names;
mod numbers;
mod orders;
mod sources;
mod spelling;
mod table;
mod text;
mod wording;
mod xml;

pub use costs::read_costs;
pub use coverage::{Coverage, Format, Options, read_coverage, read_faults, write_matrix};
pub use diff::{Side, parse_diff, read_change};
pub use error::{Problem, ReadError};
pub use folders::find_table;
pub use junit::{Report, TestResult, test_results};
pub use log::{Log, Note};
pub use orders::{nextest_config, pytest_plugin, read_order};
pub use sources::{Checkout, match_change, normal as normal_path};
pub use text::read_text;
pub use wording::{counted, some_of};

//! Which test covers what, from any supported format.

mod bare;
mod bits;
mod collector;
pub(crate) mod companions;
mod coverage_py;
mod data;
mod detect;
mod folder;
mod gcov;
pub(crate) mod gzoltar;
mod lcov;
mod lists;
mod matrix;
mod mutant_reports;
mod options;
mod pairs;
mod pickle;
mod pit;
mod raise;
mod reader;
mod revealing;
mod selectqa;
pub(crate) mod stryker;
pub(crate) mod sysmon;
mod undetected;

pub use data::Coverage;
pub use matrix::write_matrix;
pub use options::{Format, Options};
pub use reader::{read_coverage, read_faults};

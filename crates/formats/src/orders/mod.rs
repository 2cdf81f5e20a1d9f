//! Orders: read from a list of names, and written for test runners.

mod list;
mod nextest;
mod pytest;

pub use list::{read_order, write_costs};
pub use nextest::{nextest_config, nextest_filter};
pub use pytest::pytest_plugin;

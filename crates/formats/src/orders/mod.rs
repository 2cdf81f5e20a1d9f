//! Orders: read from a list of names, and written for test runners.

mod list;
mod nextest;
mod pytest;

pub use list::read_order;
pub use nextest::nextest_config;
pub use pytest::pytest_plugin;

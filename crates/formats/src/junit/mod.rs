//! JUnit XML from any test runner: each case's name, time and verdict.

mod naming;
mod pytest_ids;
mod report;

pub use naming::{TestResult, test_results};
pub use report::Report;

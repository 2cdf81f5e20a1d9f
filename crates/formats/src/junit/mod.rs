//! JUnit XML from any test runner: each case's name, time and verdict.

mod case;
mod copies;
mod namer;
mod namesakes;
mod pytest_ids;
mod report;
mod results;

pub use report::Report;
pub use results::{NamesFrom, TestResult, Tests, one_per_test, test_results};

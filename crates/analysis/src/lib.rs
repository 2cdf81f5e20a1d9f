//! From stored rows to statistics, tables, figures and a report. Nothing here runs an algorithm.

mod claimed_pairs;
mod claims;
mod comparison;
mod figures;
mod numbers;
mod page;
mod quantity;
mod reference_front;
mod report;
mod results;
mod samples;
mod scope;
mod series;
mod significance;
pub mod stats;
mod tables;
mod wrapping;

pub use claims::{ClaimVerdict, Outcome};
pub use figures::{Image, plot_curves};
pub use report::StudyReport;

//! From stored rows to statistics, tables, figures and a report. Nothing here runs an algorithm.

mod claims;
mod comparison;
mod figures;
mod letters;
mod page;
mod quantity;
mod report;
mod results;
mod scope;
pub mod stats;
mod tables;
mod trial;
mod words;

pub use claims::{Outcome, Verdict};
pub use figures::{Image, plot_curves};
pub use report::Report;
pub use results::Subset;

//! Every table of a report. Each is written as CSV for programs, and as Markdown and LaTeX for people.

mod all;
mod field;
mod latex;
mod markdown;
mod paired;
mod pooled;
mod published;
mod search;
mod subjects;
mod summaries;
mod table;
mod units;
mod verdicts;

pub use all::{all, files};
pub use table::Table;
pub use verdicts::EVIDENCE;

//! Every table of a report. Each is written as CSV for programs, and as Markdown and LaTeX for people.

mod contents;
mod field;
mod fronts;
mod latex;
mod latex_columns;
mod latex_text;
mod markdown;
mod paired;
mod pooled;
mod published;
mod rank_tests;
mod search;
mod subjects;
mod summaries;
mod table;
mod verdicts;

pub use contents::{all, files, split_for_a_paper};
pub use table::Table;
pub use verdicts::EVIDENCE;

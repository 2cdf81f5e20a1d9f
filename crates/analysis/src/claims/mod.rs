//! A spec's claims, judged case by case from the runs.

mod contest;
mod contrast;
mod growth;
mod judging;
mod outcome;
mod rules;
mod trends;
mod verdict;

pub use judging::judge_all;
pub use outcome::Outcome;
pub use verdict::{Difference, Verdict};

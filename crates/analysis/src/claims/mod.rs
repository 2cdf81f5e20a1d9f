//! A spec's claims, judged case by case from the runs.

mod contest;
mod judging;
mod rules;
mod verdict;

pub use judging::judge_all;
pub use verdict::Verdict;

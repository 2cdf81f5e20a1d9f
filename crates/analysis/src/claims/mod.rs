//! A spec's claims, judged case by case from the runs.

mod case;
mod contrast;
mod growth;
mod judge;
mod outcome;
mod rules;
mod trends;
mod verdict;

pub use judge::judge_all;
pub use outcome::Outcome;
pub use verdict::{ClaimVerdict, Difference};

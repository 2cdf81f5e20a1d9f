//! The algorithms that order by what has changed.

pub mod bm25;
pub mod changed_first;
pub mod rule;

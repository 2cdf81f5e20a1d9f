//! The algorithms that order or select by what has changed.

pub mod affected;
pub mod bm25;
pub mod changed_first;
pub mod rule;

//! A source file as digests of its functions and of its other code, without comments and layout.
//!
//! Two outlines of a file show whether a change stays within functions. Only such a change cannot
//! matter to a test that loads the file and calls none of them.

mod language;
mod outline;

pub use outline::{Function, Outline};

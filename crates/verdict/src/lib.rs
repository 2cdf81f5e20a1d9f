//! What `forerun test` runs next, and how the job ends. [`decide`] is a pure function of the runs
//! so far, and keeps three rules:
//!
//! 1. Green needs a green full run.
//! 2. A failure is never forgiven by chance. One from the early run is set aside only if it repeats
//!    there, and the full run then passes that very test.
//! 3. The job ends early only if the command stops at the first failure, and a test fails alone
//!    that is known to pass alone.

mod decision;
mod run;

pub use decision::{Decision, Next, Ruling, Rulings, decide};
pub use run::{EarlyPlan, FinishedRun, GroupNumber, Step};

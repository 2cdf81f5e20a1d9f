//! An adapter for each test runner. It lists the tests, runs some or all of them, reads the results,
//! and measures what each test uses. It knows nothing of git, of earlier runs or of the verdict.

mod alone;
mod ctest;
mod detect;
mod error;
mod hooks;
mod invocation;
mod jest;
mod journal;
mod nextest;
mod node;
mod process;
mod pytest;
mod reports;
mod runner;
mod setup;
mod vitest;
mod wrapper;

pub use detect::{NAMES, detect};
pub use error::Obstacle;
pub use invocation::Invocation;
pub use process::{Ending, Output, pending_interruption, run_as_typed};
pub use runner::{
    CaseResult, Isolation, Launch, Listed, ListedSuite, Purpose, Ran, RunRequest, Runner, Traits,
};
pub use wrapper::Wrapper;

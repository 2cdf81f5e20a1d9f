//! `forerun test`: an early run of the riskiest tests, and then the user's own command.
//!
//! This crate chooses the groups and starts the runs. `forerun-verdict` says which run is next and
//! how the job ends, `forerun-runners` speaks to the runners, and `forerun-project` remembers.

mod command;
mod event;
mod group;
mod job;
mod options;
mod report;
mod results;
mod selection;
mod split;

pub use command::{Error, dry_run, test, test_inside};
pub use event::Event;
pub use options::Options;
pub use report::Report;
pub use split::Split;

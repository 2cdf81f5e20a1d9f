//! `forerun test`: an early run of the riskiest tests, and then the user's own command.
//!
//! This crate chooses the groups and starts the runs. `forerun-verdict` says which run is next and
//! how the job ends, `forerun-runners` speaks to the runners, and `forerun-project` remembers.

mod affected;
mod allowance;
mod command;
mod group;
mod job;
mod listing;
mod memory;
mod message;
mod options;
mod plan;
mod report;
mod results;
mod runs;
mod split;

pub use command::{Error, dry_run, test, test_inside};
pub use message::Message;
pub use options::JobOptions;
pub use report::JobReport;
pub use split::Split;

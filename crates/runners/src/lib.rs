//! A user's project: its git state, what is remembered of it, and a file for each test runner.

mod arranging;
mod error;
mod evidence;
mod exchange;
mod git;
mod invocation;
mod options;
mod planner;
mod process;
mod project;
mod recheck;
mod record;
mod remembering;
mod runners;
mod selecting;
mod session;
mod state;
mod testing;

pub use error::{Error, StateError};
pub use options::TestOptions;
pub use project::Project;
pub use record::record;
pub use selecting::Split;
pub use testing::{Tested, test};

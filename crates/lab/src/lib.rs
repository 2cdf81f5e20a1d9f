//! The laboratory's commands, each as one function: run a spec, report on its rows, fetch its data.

mod error;
mod fetch;
mod git;
mod init;
mod observer;
mod publish;
mod report;
mod rerun;
mod reuse;
mod run;
mod threads;

pub use error::Error;
pub use fetch::fetch;
pub use forerun_analysis::{ClaimVerdict, Image, plot_curves};
pub use forerun_experiment::{Error as ExperimentError, Host, SpecError};
pub use forerun_store::StoreError;
pub use forerun_store::design::Design;
pub use forerun_store::plan::Shard;
pub use init::init;
pub use observer::{Event, Observer};
pub use publish::Finished;
pub use report::{ReportOptions, report};
pub use run::{RunOptions, plan, run, run_in};

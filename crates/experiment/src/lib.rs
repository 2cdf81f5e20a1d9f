//! From a spec to stored rows: read and check it, load its subjects, and run what is not yet done.
//! Also the single run that orders a user's own suite.

mod command;
mod curves;
mod ordering;
mod plan;
mod pool;
mod process;
mod recorder;
mod run;
mod runner;
mod spec;

use std::path::Path;

use forerun_algorithms::Registry;
use forerun_formats::ReadError;
use forerun_store::design::Design;
use forerun_store::{Identity, Shard, StoreError};
use indexmap::IndexMap;

pub use ordering::{Ordering, Reach};
pub use runner::{Runner, use_threads};
pub use spec::SpecError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Spec(#[from] Box<SpecError>),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("the algorithm `{algorithm}` failed on {suite}: {message}")]
    Algorithm {
        algorithm: String,
        suite: String,
        message: String,
    },
}

/// A spec that is known to be sound, with its data in memory.
pub struct Experiment {
    /// The spec's stem.
    pub name: String,
    pub design: Design,

    /// The SHA-256 of each file that was read.
    inputs: IndexMap<String, String>,
    pools: Vec<pool::Pool>,
    /// For each of the design's cells.
    sources: Vec<spec::Source>,
    /// For each of the design's algorithms.
    algorithms: Vec<spec::Contestant>,
    climber: Option<Box<dyn forerun_algorithms::Algorithm>>,
}

impl Experiment {
    /// Reads a spec and its data. Unless `allows_commands`, one that starts commands is refused.
    pub fn load(path: &Path, registry: &Registry, allows_commands: bool) -> Result<Self, Error> {
        spec::load(path, registry, allows_commands)
    }

    /// What the runs will depend on, the running program included.
    pub fn identity(&self, shard: Option<Shard>, saves_orders: bool) -> Result<Identity, Error> {
        // Linux's link leads to the running program even after a build has replaced its file.
        let program = if cfg!(target_os = "linux") {
            Ok("/proc/self/exe".into())
        } else {
            std::env::current_exe()
        };
        let program = program
            .map_err(|error| forerun_formats::Problem::from(error).of(Path::new("forerun")))?;
        Ok(Identity {
            experiment: self.name.clone(),
            shard,
            program: pool::sha256(&program)?,
            saves_orders,
            inputs: self.inputs.clone(),
            spec: serde_json::to_value(&self.design).expect("a design is JSON"),
        })
    }
}

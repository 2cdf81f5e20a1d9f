use std::path::PathBuf;

use clap::Args;

use super::events::showing;
use crate::failure::Result;
use crate::terminal::print_lines;

/// Get the data that a spec's sources name, with git
#[derive(Args)]
#[command(after_help = "Example:
  forerun fetch experiments/history.toml && forerun run experiments/history.toml")]
pub struct FetchArgs {
    /// The experiment, as TOML
    spec: PathBuf,
}

impl FetchArgs {
    pub fn execute(self) -> Result {
        let sources = showing(|observe| forerun_lab::fetch(&self.spec, observe))?;
        let state = if sources == 0 {
            "The spec has no sources"
        } else {
            "All sources are there"
        };
        Ok(print_lines([format!(
            "{state}. Next: forerun run {}",
            self.spec.display()
        )])?)
    }
}

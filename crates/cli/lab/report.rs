use std::path::PathBuf;

use clap::Args;
use forerun_lab::ReportOptions;

use super::events::{print_verdicts, showing};
use crate::failure::Result;

/// Make the tables, figures and report again from stored runs, or merge shards
#[derive(Args)]
#[command(after_help = "Examples:
  forerun report results/tse
  forerun report results/tse --spec new-claims.toml
  forerun report results/tse --algorithms additional,genetic --subjects space --out space-only
  forerun report shards/* --out results/tse")]
pub struct ReportArgs {
    /// One run's folder, or the folder of each of its shards
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Where the results go [default: DIR itself, or results/<name> for shards]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Take the claims, figures and labels from this spec. No data is read
    #[arg(long, value_name = "SPEC")]
    spec: Option<PathBuf>,
    /// Report only on these algorithms. The stored runs stay whole
    #[arg(long, alias = "algorithm", value_name = "NAMES")]
    algorithms: Vec<String>,
    /// Report only on these subjects
    #[arg(long, alias = "subject", value_name = "NAMES")]
    subjects: Vec<String>,
}

impl ReportArgs {
    pub fn execute(self) -> Result {
        let options = ReportOptions {
            out: self.out,
            spec: self.spec,
            algorithms: self.algorithms,
            subjects: self.subjects,
        };
        print_verdicts(&showing(|observe| {
            forerun_lab::report(&self.folders, &options, observe)
        })?)
    }
}

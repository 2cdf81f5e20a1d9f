use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::Args;
use forerun_algorithms::Registry;
use forerun_formats::{Log, read_build_changes, read_history};
use forerun_wording::counted;

use crate::failure::Result;
use crate::inputs::project;
use crate::progress::Progress;
use crate::terminal::{print_lines, tell_notes};

/// Show how much sooner your builds would have failed
#[derive(Args)]
#[command(after_help = "Examples:
  forerun replay
  forerun replay builds.csv --changes files.csv
  forerun replay junit-reports/")]
pub struct ReplayArgs {
    /// A table of results, or JUnit XML for each build [default: what is remembered]
    history: Vec<PathBuf>,
    /// A table of each build's changed files
    #[arg(long, value_name = "FILE", requires = "history")]
    changes: Vec<PathBuf>,
}

impl ReplayArgs {
    pub fn execute(self, registry: &Registry) -> Result {
        let progress = Progress::new("Reading the builds");
        let mut log = Log::default();
        let (mut history, flaky_tests) = if self.history.is_empty() {
            project().history()?
        } else {
            (read_history(&self.history, &[], &mut log)?, BTreeSet::new())
        };
        if !self.changes.is_empty() {
            read_build_changes(&self.changes, &mut history, &mut log)?;
        }
        progress.start("Replaying", Some((history.builds.len() as u64, "builds")));
        let waits = forerun_ordering::waits(&history, registry, || progress.advance(1))?;
        drop(progress);
        tell_notes(log.notes());
        let mut lines = waits.summary();
        if !flaky_tests.is_empty() {
            let count = counted(flaky_tests.len(), "flaky test");
            lines.push(format!("{count} both failed and passed on the same code:"));
            lines.extend(flaky_tests.iter().map(|test| format!("  {test}")));
        }
        Ok(print_lines(lines)?)
    }
}

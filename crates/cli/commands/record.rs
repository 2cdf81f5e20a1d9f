use std::path::PathBuf;

use clap::Args;
use forerun_formats::Log;

use crate::failure::Result;
use crate::inputs::project;
use crate::terminal::{print_lines, tell_notes};

/// Remember JUnit XML from any runner as one build, or merge what other workers remember
#[derive(Args)]
#[command(after_help = "Examples:
  forerun record target/surefire-reports
  forerun record workers/*/.forerun")]
pub struct RecordArgs {
    /// JUnit files, folders of them, or other workers' .forerun folders
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,
}

impl RecordArgs {
    pub fn execute(self) -> Result {
        let mut log = Log::default();
        let done = forerun_project::record(&project(), &self.reports, &mut log)?;
        tell_notes(log.notes());
        Ok(print_lines(done)?)
    }
}

//! The last step of `run` and `report`: analyse the runs, and put the results in place.

use std::io::Write;
use std::path::Path;

use forerun_analysis::{Report, Subset, Verdict};
use forerun_store::{Folder, Manifest, Stage, rows};

use crate::failure::Result;
use crate::terminal::print;

/// `runs` is the folder that holds the stored files.
pub fn report(
    folder: &Folder,
    mut stage: Stage,
    manifest: Manifest,
    runs: &Path,
    subset: &Subset,
) -> Result<Vec<Verdict>> {
    let report = Report::of(runs, &manifest, subset)?;
    report
        .files
        .iter()
        .try_for_each(|(name, bytes)| stage.write(name, bytes))?;
    folder.publish(stage, manifest)?;
    Ok(report.verdicts)
}

pub fn print_verdicts(verdicts: &[Verdict], folder: &Path) -> Result {
    print(|out| {
        verdicts
            .iter()
            .try_for_each(|verdict| writeln!(out, "{:<14} {}", verdict.word(), verdict.claim))?;
        writeln!(out, "Report: {}", folder.join(rows::REPORT).display())
    })
}

//! The folder of a mutation run, with a file or a folder for each mutant, and the diffs in it.

use std::path::{Path, PathBuf};

use forerun_model::Change;
use forerun_wording::quoted;
use indexmap::IndexMap;

use crate::diff::{Side, read_change};
use crate::error::{Result, ambiguous, invalid};
use crate::folders::{self, ends_in, files_below, is_xml};
use crate::log::Log;

/// Whether the faults at this path bring their changes: a folder with diffs, or Stryker's report.
pub fn is_mutation_run(path: &Path) -> bool {
    let has_diffs = |files: Vec<PathBuf>| files.iter().any(|file| is_diff(file));
    ends_in(path, &[".json", ".json.gz"]) || files_below(path).is_ok_and(has_diffs)
}

pub fn is_diff(path: &Path) -> bool {
    ends_in(path, &[".diff", ".patch", ".diff.gz", ".patch.gz"])
}

/// By mutant, each entry that is a wanted file or holds one. The other entries come second.
pub fn entries_with(
    folder: &Path,
    is_wanted: fn(&Path) -> bool,
) -> Result<(IndexMap<String, PathBuf>, Vec<PathBuf>)> {
    let (mut mutants, mut others) = (IndexMap::new(), Vec::new());
    for entry in folders::entries(folder)? {
        let (mutant, files) = if entry.is_dir() {
            (folders::name(&entry), files_below(&entry)?)
        } else {
            (folders::stem(&entry), vec![entry.clone()])
        };
        if !files.iter().any(|file| is_wanted(file)) {
            others.push(entry);
        } else if let Some(twin) = mutants.insert(mutant, entry.clone()) {
            let (one, other) = (folders::name(&twin), folders::name(&entry));
            return Err(
                ambiguous!("has both {one} and {other} for one mutant: keep one").of(folder),
            );
        }
    }
    Ok((mutants, others))
}

/// Each mutant's change, and what was set aside. A diff goes from the measured code to the mutant.
pub fn read_diffs(folder: &Path, log: &mut Log) -> Result<(IndexMap<String, Change>, Vec<String>)> {
    let (mutants, mut others) = entries_with(folder, is_diff)?;
    others.retain(|entry| !is_xml(entry));
    let other = |entry: &PathBuf| format!("{} (no diff)", quoted(folders::name(entry)));
    let mut set_aside = Vec::from_iter(others.iter().map(other));
    let mut changes = IndexMap::new();
    for (mutant, entry) in mutants {
        let mut diffs = if entry.is_dir() {
            files_below(&entry)?
        } else {
            vec![entry]
        };
        diffs.retain(|file| is_diff(file));
        let mut change = Change::default();
        for diff in diffs {
            change
                .files
                .extend(read_change(&diff, Side::Old, log)?.files);
        }
        // The new name is that of the mutant's own copy, or a description of it.
        for file in &mut change.files {
            if let Some(original) = file.old_path.take() {
                file.path = original;
            }
        }
        if change.files.is_empty() {
            set_aside.push(format!("{} (an empty diff)", quoted(mutant)));
        } else {
            changes.insert(mutant, change);
        }
    }
    if changes.is_empty() {
        return Err(invalid!(
            "has no diffs: save each mutant's as NAME.diff, or name a table of changes"
        )
        .of(folder));
    }
    Ok((changes, set_aside))
}

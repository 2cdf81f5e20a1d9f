//! Where a subject's folder keeps each of its files: as forerun's own do, or as FAST's and AGA's.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::folders::{ends_in, find_table, only_entry};

/// The file with a subject's coverage under `criterion`.
pub fn find_coverage(folder: &Path, criterion: &str) -> Result<Option<PathBuf>> {
    let in_fast = match criterion {
        "statement" => "line",
        "decision" => "branch",
        other => other,
    };
    find(folder, criterion, &[&format!("-{in_fast}.txt")])
}

/// The file with a subject's faults.
pub fn find_faults(folder: &Path) -> Result<Option<PathBuf>> {
    find(
        folder,
        "faults",
        &[
            "fault_matrix_key_tc.pickle",
            "fault_matrix.pickle",
            "fault_matrix.txt",
            "mutantkillmatrix",
        ],
    )
}

/// The file with the text of a subject's tests.
pub fn find_text(folder: &Path) -> Result<Option<PathBuf>> {
    find(folder, "text", &["-bbox.txt"])
}

/// The table called `stem`, or else the file with the earliest of these endings.
fn find(folder: &Path, stem: &str, endings: &[&str]) -> Result<Option<PathBuf>> {
    if let Some(table) = find_table(folder, stem)? {
        return Ok(Some(table));
    }
    for ending in endings {
        let has_ending = |entry: &PathBuf| ends_in(entry, &[ending]);
        if let Some(file) = only_entry(folder, has_ending, "name one of them")? {
            return Ok(Some(file));
        }
    }
    Ok(None)
}

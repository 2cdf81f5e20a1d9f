//! The entries of folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::error::{InFile, Result, ambiguous};

pub const TABLE_ENDINGS: [&str; 4] = [".csv", ".csv.gz", ".tsv", ".tsv.gz"];

/// The table in `folder` that is called `stem`, in any letter case.
pub fn find_table(folder: &Path, stem: &str) -> Result<Option<PathBuf>> {
    let wanted = TABLE_ENDINGS.map(|ending| stem.to_lowercase() + ending);
    let mut found = entries(folder)?;
    found.retain(|path| wanted.contains(&name(path).to_lowercase()));
    match &found[..] {
        [one, other, ..] => {
            Err(ambiguous!("has both {} and {}: keep one", name(one), name(other)).of(folder))
        }
        _ => Ok(found.pop()),
    }
}

/// What is not hidden, by name.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut entries = Vec::new();
    for entry in std::fs::read_dir(folder).in_file(folder)? {
        entries.push(entry.in_file(folder)?.path());
    }
    entries.retain(|entry| !name(entry).starts_with('.'));
    entries.sort();
    Ok(entries)
}

/// The files at any depth that are not hidden. Links to folders are not followed.
pub fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in entries(folder)? {
        if !entry.is_dir() {
            files.push(entry);
        } else if !entry.is_symlink() {
            files.extend(files_below(&entry)?);
        }
    }
    Ok(files)
}

/// Each file or folder once, however it is spelled.
pub fn distinct(paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut seen = HashSet::new();
    let is_new = |path: &&PathBuf| seen.insert(path.canonicalize().unwrap_or(path.to_path_buf()));
    paths.iter().filter(is_new).cloned().collect()
}

pub fn name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// The file's name without `.gz` and its extension.
pub fn stem(path: &Path) -> String {
    let plain = if ends_in(path, &[".gz"]) {
        path.with_extension("")
    } else {
        path.to_owned()
    };
    plain
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

pub fn ends_in(path: &Path, endings: &[&str]) -> bool {
    let name = name(path).to_lowercase();
    endings.iter().any(|ending| name.ends_with(ending))
}

//! The entries of folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::error::{InFile, Result, ambiguous};

pub const TABLE_ENDINGS: [&str; 4] = [".csv", ".csv.gz", ".tsv", ".tsv.gz"];

/// The table in `folder` that is called `stem`, in any letter case.
pub fn find_table(folder: &Path, stem: &str) -> Result<Option<PathBuf>> {
    let wanted = TABLE_ENDINGS.map(|ending| stem.to_lowercase() + ending);
    let is_wanted = |path: &PathBuf| wanted.contains(&name(path).to_lowercase());
    only_entry(folder, is_wanted, "keep one")
}

/// The entry of `folder` that is wanted. Two are refused, with this `cure`.
pub fn only_entry(
    folder: &Path,
    is_wanted: impl FnMut(&PathBuf) -> bool,
    cure: &str,
) -> Result<Option<PathBuf>> {
    let mut found = entries(folder)?;
    found.retain(is_wanted);
    match &found[..] {
        [one, other, ..] => {
            Err(ambiguous!("has both {} and {}: {cure}", name(one), name(other)).of(folder))
        }
        _ => Ok(found.pop()),
    }
}

/// The files and folders in `folder` that are not hidden, sorted by name.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    walk(folder, 1)
}

/// The files at any depth that are not hidden. Links to folders are not followed.
pub fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = walk(folder, usize::MAX)?;
    files.retain(|path| !path.is_dir());
    Ok(files)
}

fn walk(folder: &Path, depth: usize) -> Result<Vec<PathBuf>> {
    // walkdir would take a file for an empty folder, and says less plainly what is wrong.
    folder.read_dir().in_file(folder)?;
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .max_depth(depth)
        .sort_by_file_name();
    let is_shown = |entry: &DirEntry| !name(entry.path()).starts_with('.');
    let paths = walk
        .into_iter()
        .filter_entry(is_shown)
        .map(|entry| Ok(entry?.into_path()));
    paths.collect::<std::io::Result<_>>().in_file(folder)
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

pub fn is_xml(path: &Path) -> bool {
    ends_in(path, &[".xml", ".xml.gz"])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walk_is_sorted_and_leaves_out_what_is_hidden() {
        let hidden_top = tempfile::tempdir().unwrap();
        let top = hidden_top.path();
        for file in ["b/z", "b/a", "a", "c", ".git/x", "b/.x"] {
            std::fs::create_dir_all(top.join(file).parent().unwrap()).unwrap();
            std::fs::write(top.join(file), "").unwrap();
        }
        let below = ["a", "b/a", "b/z", "c"].map(|file| top.join(file));
        assert_eq!(files_below(top).unwrap(), below);
        assert_eq!(
            entries(top).unwrap(),
            ["a", "b", "c"].map(|it| top.join(it))
        );
        assert!(entries(&top.join("a")).is_err());
    }
}

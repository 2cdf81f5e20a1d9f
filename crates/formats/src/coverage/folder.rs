//! Folders: a subject with a table for each criterion, GZoltar's, or one with an entry a test.

use std::path::{Path, PathBuf};

use super::collector::Collector;
use super::detect::read_file;
use crate::error::{ReadError, Result};

const TABLE_ENDINGS: [&str; 4] = [".csv", ".csv.gz", ".tsv", ".tsv.gz"];
const GCOV_ENDINGS: [&str; 2] = [".gcov.json.gz", ".gcov.json"];
const LCOV_ENDINGS: [&str; 4] = [".info", ".info.gz", ".lcov", ".lcov.gz"];

/// The table in `folder` that is called `stem`, in any letter case.
pub fn find_table(folder: &Path, stem: &str) -> Result<Option<PathBuf>> {
    let is_wanted = |path: &PathBuf| {
        TABLE_ENDINGS
            .iter()
            .any(|ending| name(path).to_lowercase() == stem.to_lowercase() + ending)
    };
    match entries(folder)?
        .into_iter()
        .filter(is_wanted)
        .collect::<Vec<_>>()
        .as_slice()
    {
        [one, other, ..] => Err(ReadError::of(
            folder,
            format!("has both {} and {}: keep one", name(one), name(other)),
        )),
        found => Ok(found.first().cloned()),
    }
}

pub fn read(folder: &Path, is_one_of_many: bool, collector: &mut Collector) -> Result<()> {
    let criterion = collector.options.criterion;
    if let Some(table) = find_table(folder, criterion)? {
        collector.has_criteria = true;
        return read_file(&table, None, collector);
    }
    if let Some(matrix) = ["matrix.txt", "txt/matrix.txt", "sfl/txt/matrix.txt"]
        .iter()
        .map(|path| folder.join(path))
        .find(|path| path.is_file())
    {
        return read_file(&matrix, None, collector);
    }
    let entries = entries(folder)?;
    if entries.iter().any(|entry| ends_in(entry, &GCOV_ENDINGS))
        || (entries.is_empty() && is_one_of_many)
    {
        return read_test(folder, collector);
    }
    let tables: Vec<String> = entries
        .iter()
        .filter(|entry| ends_in(entry, &TABLE_ENDINGS))
        .map(|entry| name(entry))
        .collect();
    let files_before = collector.files.len();
    for entry in &entries {
        if entry.is_dir() {
            read_test(entry, collector)?;
        } else if ends_in(entry, &LCOV_ENDINGS) {
            read_file(entry, None, collector)?;
        }
    }
    if collector.files.len() == files_before && !tables.is_empty() {
        return Err(ReadError::of(
            folder,
            format!(
                "has no {criterion}.csv, only {}: choose one of those as the criterion",
                tables.join(", ")
            ),
        ));
    }
    Ok(())
}

/// The test that `folder` stands for. A test that aborts leaves it empty.
pub fn test_of(folder: &Path, collector: &mut Collector) -> Result<usize> {
    let folder = std::path::absolute(folder).map_err(|error| ReadError::of(folder, error))?;
    collector.test_named_after(&folder, &name(&folder))
}

fn read_test(folder: &Path, collector: &mut Collector) -> Result<()> {
    let test = test_of(folder, collector)?;
    let mut waiting = entries(folder)?;
    while let Some(entry) = waiting.pop() {
        if entry.is_dir() && !entry.is_symlink() {
            waiting.extend(entries(&entry)?);
        } else if ends_in(&entry, &GCOV_ENDINGS) || ends_in(&entry, &LCOV_ENDINGS) {
            read_file(&entry, Some(test), collector)?;
        }
    }
    Ok(())
}

/// What is not hidden, by name.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = std::fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<PathBuf> =
        listed.map_err(|error| ReadError::of(folder, format!("cannot be listed: {error}")))?;
    entries.retain(|entry| !name(entry).starts_with('.'));
    entries.sort();
    Ok(entries)
}

fn name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

fn ends_in(path: &Path, endings: &[&str]) -> bool {
    let name = name(path).to_lowercase();
    endings.iter().any(|ending| name.ends_with(ending))
}

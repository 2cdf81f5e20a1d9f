//! Folders: a subject with a table for each criterion, a tool's output, or an entry for each test.

use std::path::{Path, PathBuf};

use forerun_wording::quoted;

use super::detect::FileReader;
use super::gcov::test_of_folder;
use super::mutant_reports;
use crate::error::{Result, invalid};
use crate::folders::{TABLE_ENDINGS, ends_in, entries, files_below, is_xml, name, stem};
use crate::subject_folder::find_coverage;

const GCOV_ENDINGS: [&str; 2] = [".gcov.json.gz", ".gcov.json"];
const LCOV_ENDINGS: [&str; 4] = [".info", ".info.gz", ".lcov", ".lcov.gz"];
/// The tables in a subject's folder that are no coverage.
const OTHER_TABLES: [&str; 4] = ["costs", "faults", "changes", "text"];
/// Where GZoltar and AGA keep their coverage.
const TOOL_FILES: [&str; 5] = [
    "matrix.txt",
    "txt/matrix.txt",
    "sfl/txt/matrix.txt",
    "state-map.txt",
    "stateMatrix.txt",
];

pub fn read(folder: &Path, is_one_of_many: bool, reader: &mut FileReader) -> Result<()> {
    let criterion = reader.collector.options.criterion;
    if let Some(table) = find_coverage(folder, criterion)? {
        reader.collector.has_criteria = true;
        return reader.read(&table, None);
    }
    if let Some(file) = TOOL_FILES
        .iter()
        .map(|name| folder.join(name))
        .find(|path| path.is_file())
    {
        return reader.read(&file, None);
    }
    let are_faults = !reader.collector.known_tests.is_empty();
    if are_faults && files_below(folder)?.iter().any(|file| is_xml(file)) {
        return mutant_reports::read(folder, &mut reader.collector);
    }
    let entries = entries(folder)?;
    if entries.iter().any(|entry| ends_in(entry, &GCOV_ENDINGS))
        || (entries.is_empty() && is_one_of_many)
    {
        return read_test(folder, &files_below(folder)?, reader);
    }
    let has_tracefiles = entries.iter().any(|entry| ends_in(entry, &LCOV_ENDINGS));
    let formats_before = reader.collector.formats.len();
    for entry in &entries {
        if ends_in(entry, &LCOV_ENDINGS) && !entry.is_dir() {
            reader.read(entry, None)?;
            continue;
        }
        let files = if entry.is_dir() {
            Some(files_below(entry)?)
        } else {
            None
        };
        match files.filter(|files| is_test_folder(files, has_tracefiles)) {
            Some(files) => read_test(entry, &files, reader)?,
            None => reader
                .collector
                .set_aside
                .push(format!("{} (no coverage)", quoted(name(entry)))),
        }
    }
    let tables = entries
        .iter()
        .filter(|entry| ends_in(entry, &TABLE_ENDINGS));
    let mut criteria = Vec::from_iter(tables.map(|table| stem(table)));
    if reader.collector.formats.len() == formats_before && !criteria.is_empty() {
        criteria.retain(|table| !OTHER_TABLES.contains(&table.to_lowercase().as_str()));
        let cure = match criteria.is_empty() {
            true => "add it, or name the coverage's own file".into(),
            false => format!("choose a criterion among {}", criteria.join(", ")),
        };
        return Err(invalid!("has no {criterion}.csv: {cure}").of(folder));
    }
    Ok(())
}

fn is_coverage(file: &Path) -> bool {
    ends_in(file, &GCOV_ENDINGS) || ends_in(file, &LCOV_ENDINGS)
}

/// A test that aborts leaves its folder without coverage, and that folder still counts as a test.
fn is_test_folder(files: &[PathBuf], is_among_tracefiles: bool) -> bool {
    let is_report = files.iter().any(|file| ends_in(file, &[".html"]));
    files.iter().any(|file| is_coverage(file)) || !(is_among_tracefiles || is_report)
}

fn read_test(folder: &Path, files: &[PathBuf], reader: &mut FileReader) -> Result<()> {
    let test = test_of_folder(folder, &mut reader.collector)?;
    for file in files.iter().filter(|file| is_coverage(file)) {
        reader.read(file, Some(test))?;
    }
    Ok(())
}

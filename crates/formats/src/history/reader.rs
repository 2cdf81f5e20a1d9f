//! Tells a history's form, and reads it.

use std::path::{Path, PathBuf};

use forerun_model::History;
use forerun_wording::{counted, quoted};

use super::builder::HistoryBuilder;
use super::columns::{BUILD_HEADINGS, Columns};
use super::{long, reports, wide};
use crate::error::{InFile, Result, invalid};
use crate::folders::{distinct, entries};
use crate::log::Log;
use crate::spelling::respell;
use crate::table::Table;
use crate::text::Text;

/// Reads one table, a folder with a JUnit file or folder for each build, or several of those
/// files or folders. The `known` tests, if there are any, decide how its tests are named.
pub fn read_history(paths: &[PathBuf], known: &[String], log: &mut Log) -> Result<History> {
    read_history_beside(&[], paths, known, log)
}

/// The same for a history whose columns with the names in `features` are read elsewhere.
pub fn read_history_beside(
    features: &[String],
    paths: &[PathBuf],
    known: &[String],
    log: &mut Log,
) -> Result<History> {
    let paths = &distinct(paths);
    let path = paths.first().map_or(Path::new(""), PathBuf::as_path);
    let mut builder = HistoryBuilder::default();
    let mut set_aside = if paths.len() > 1 {
        reports::read(paths, known, &mut builder, log)?
    } else if path.is_dir() {
        reports::read(&distinct(&entries(path)?), known, &mut builder, log)?
    } else {
        let mut table_log = log.branch();
        match Text::open(path, &mut table_log)? {
            text if text.is_xml() => reports::read(paths, known, &mut builder, log)?,
            text => {
                log.append(table_log);
                read_table(text, known, features, &mut builder)?
            }
        }
    };
    if builder.skipped > 0 {
        set_aside.push(counted(builder.skipped, "skipped test"));
    }
    let (mut history, basis) = builder.finish().in_file(path)?;
    if !known.is_empty() {
        respell(&mut history.tests, known);
    }
    let read = format!(
        "read as a history, with {} from {} in order of {basis} and {} from {}, {} durations",
        counted(history.builds.len(), "build"),
        quoted(&history.builds[0].id),
        counted(history.tests.len(), "test"),
        quoted(&history.tests[0]),
        if history.has_durations() {
            "with"
        } else {
            "without"
        }
    );
    log.note_reading(path, read, &set_aside);
    Ok(history)
}

fn read_table(
    text: Text,
    known: &[String],
    features: &[String],
    builder: &mut HistoryBuilder,
) -> Result<Vec<String>> {
    let path = text.path.clone();
    let table = Table::with_heading(text, &BUILD_HEADINGS).ok_or_else(|| {
        invalid!("has no column for the build: head a table `build,test,verdict,duration`, or name a folder of JUnit XML").of(&path)
    })?;
    match Columns::of(&table).map_err(|problem| problem.at(&path, table.top().line()))? {
        Some(columns) => long::read(table, &columns, known, features, builder),
        None => wide::read(table, builder),
    }
}

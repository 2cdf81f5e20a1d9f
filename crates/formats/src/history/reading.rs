//! Tells a history's form, and reads it.

use std::path::{Path, PathBuf};

use forerun_model::History;

use super::builder::{BuildOrder, HistoryBuilder};
use super::long::{BUILD_HEADINGS, Columns};
use super::{long, reports, wide};
use crate::error::{InFile, Result, invalid};
use crate::folders::entries;
use crate::log::Log;
use crate::table::Table;
use crate::text::Text;
use crate::wording::{counted, quoted};

/// Reads one table, a folder with a JUnit file or folder for each build, or several of those
/// files or folders. The `known` tests, if there are any, decide how JUnit's cases are named.
pub fn read_history(paths: &[PathBuf], known: &[String], log: &mut Log) -> Result<History> {
    let path = paths.first().map_or(Path::new(""), PathBuf::as_path);
    let mut builder = HistoryBuilder::default();
    let mut order = BuildOrder::AsGiven;
    let mut set_aside = if paths.len() > 1 {
        reports::read(paths, known, &mut builder, log)?
    } else if path.is_dir() {
        reports::read(&entries(path)?, known, &mut builder, log)?
    } else {
        let mut table_log = log.branch();
        match Text::open(path, &mut table_log)? {
            text if text.is_xml() => reports::read(paths, known, &mut builder, log)?,
            text => {
                log.append(table_log);
                read_table(text, &mut builder, &mut order)?
            }
        }
    };
    if builder.skipped > 0 {
        set_aside.push(counted(builder.skipped, "skipped test"));
    }
    let history = builder.finish(order).in_file(path)?;
    let read = format!(
        "read as a history, with {} from {} and {} from {}, {} durations",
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
    builder: &mut HistoryBuilder,
    order: &mut BuildOrder,
) -> Result<Vec<String>> {
    let path = text.path.clone();
    let table = Table::with_heading(text, &BUILD_HEADINGS).ok_or_else(|| {
        invalid!("has no column for the build: head a table `build,test,verdict,duration`, or name a folder of JUnit XML").of(&path)
    })?;
    match Columns::of(table.top()).map_err(|problem| problem.at(&path, table.top().line()))? {
        Some(columns) => {
            *order = columns.build_order();
            long::read(table, &columns, builder)
        }
        None => {
            *order = BuildOrder::UnlessFalling;
            wide::read(table, builder)
        }
    }
}

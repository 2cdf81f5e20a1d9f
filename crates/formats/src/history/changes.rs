//! Changed files: for each build of a history, or for each fault of a subject.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use forerun_model::{Change, ChangedFile, History, Hunk};
use forerun_wording::{counted, quoted, some_of};
use indexmap::IndexMap;

use super::columns::BUILD_HEADINGS;
use crate::coverage::{Coverage, stryker};
use crate::error::{Problem, Result, invalid, mismatch};
use crate::log::Log;
use crate::mutant_folder::read_diffs;
use crate::numbers::whole;
use crate::sources::normal;
use crate::spelling::respell;
use crate::table::{Row, Table};
use crate::text::Text;

const FILE_HEADINGS: [&str; 6] = [
    "file",
    "path",
    "filename",
    "filepath",
    "changedfile",
    "name",
];
const FAULT_HEADINGS: [&str; 3] = ["fault", "bug", "mutant"];
const COMMIT_HEADINGS: [&str; 4] = ["sha", "gitcommitid", "commit", "commitid"];

/// Each change with its key, in the table's order.
type Changes = IndexMap<String, Change>;

/// Gives each build its changed files, from a table `build,file`. RTPTorrent has two tables in its
/// place: `tr_job_id,git_commit_id` and `sha,name`.
pub fn read_build_changes(paths: &[PathBuf], history: &mut History, log: &mut Log) -> Result<()> {
    let Some(first) = paths.first() else {
        return Ok(());
    };
    let mut changes: HashMap<String, Change> = HashMap::new();
    let mut changes_of_commits: HashMap<String, Change> = HashMap::new();
    let mut commits = Vec::new();
    for path in paths {
        let table = as_table(
            Text::open(path, log)?,
            &[&BUILD_HEADINGS[..], &COMMIT_HEADINGS].concat(),
            "build,file",
        )?;
        let columns = [&BUILD_HEADINGS[..], &COMMIT_HEADINGS, &FILE_HEADINGS]
            .map(|headings| table.top().column(headings));
        match columns {
            [Some(build), Some(commit), None] => {
                table.for_each_row(true, |row| {
                    commits.push((row.text(build).into_owned(), row.text(commit).into_owned()));
                    Ok(())
                })?;
            }
            [Some(build), ..] => changes.extend(read_changes(table, build, log)?),
            [None, commit, _] => {
                changes_of_commits.extend(read_changes(table, commit.unwrap_or(0), log)?)
            }
        }
    }
    for (build, commit) in commits {
        let files = changes_of_commits
            .get(&commit)
            .map(|change| change.files.clone());
        changes
            .entry(build)
            .or_default()
            .files
            .extend(files.unwrap_or_default());
    }
    let mut without = 0;
    for build in &mut history.builds {
        let change = changes.remove(&build.id).unwrap_or_default();
        without += usize::from(change.files.is_empty());
        build.change = Some(change);
    }
    if without == history.builds.len() {
        let example = quoted(&history.builds[0].id);
        return Err(mismatch!(
            "names no file for any build, such as {example}: use the history's own ids"
        )
        .of(first));
    }
    if without > 0 || !changes.is_empty() {
        let (without, unknown) = (counted(without, "build"), counted(changes.len(), "build"));
        log.note(
            first,
            format!("has no file for {without}, and names {unknown} that the history lacks"),
        );
    }
    Ok(())
}

/// Reads a table `fault,file,line,removed,added`, a folder with a diff for each fault, or Stryker's
/// report. Returns each detected fault's column in `faults`, and its change.
pub fn read_fault_changes(
    path: &Path,
    faults: &Coverage,
    log: &mut Log,
) -> Result<Vec<(u32, Change)>> {
    let (mut names, read): (Vec<String>, Vec<Change>) =
        changes_by_fault(path, log)?.into_iter().unzip();
    let known = faults.elements.texts();
    respell(&mut names, &known);
    let is_detected = faults.reached();
    let mut columns: HashMap<String, u32> = known.into_iter().zip(0..).collect();
    let (mut changes, mut undetected, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
    for (fault, change) in names.into_iter().zip(read) {
        match columns.remove(&fault) {
            Some(column) if is_detected[column as usize] => changes.push((column, change)),
            Some(_) => undetected.push(fault),
            None => unknown.push(fault),
        }
    }
    // A mutant that hangs leaves a diff and no report.
    let may_lack_results = path.is_dir() && !changes.is_empty();
    if let Some(fault) = unknown.first().filter(|_| !may_lack_results) {
        let fault = quoted(fault);
        return Err(mismatch!(
            "names the fault {fault}, which the faults lack: use the same names"
        )
        .of(path));
    }
    if changes.is_empty() {
        return Err(mismatch!("has no change for a fault that a test detects: add one").of(path));
    }
    columns.retain(|_, column| is_detected[*column as usize]);
    let mut left_out: Vec<String> = columns.into_keys().collect();
    left_out.sort();
    for (names, what) in [
        (left_out, "has no change for"),
        (unknown, "the faults have no results for"),
        (undetected, "no test detects"),
    ] {
        if !names.is_empty() {
            log.note(
                path,
                format!("{what} {}, so no suite is made", some_of(&names)),
            );
        }
    }
    Ok(changes)
}

fn changes_by_fault(path: &Path, log: &mut Log) -> Result<Changes> {
    let (changes, set_aside) = if path.is_dir() {
        read_diffs(path, log)?
    } else {
        let text = Text::open(path, log)?;
        if !text.head().trim_ascii_start().starts_with(b"{") {
            let table = as_table(text, &FAULT_HEADINGS, "fault,file,line,removed,added")?;
            let key = table.top().column(&FAULT_HEADINGS).unwrap_or(0);
            return read_changes(table, key, log);
        }
        (stryker::read_changes(text)?, Vec::new())
    };
    note_reading(path, &changes, &set_aside, log)?;
    Ok(changes)
}

fn as_table(text: Text, headings: &[&str], usual_header: &str) -> Result<Table> {
    let path = text.path.clone();
    Table::with_heading(text, headings)
        .ok_or_else(|| invalid!("is no table of changes: head it `{usual_header}`").of(&path))
}

fn note_reading(path: &Path, changes: &Changes, set_aside: &[String], log: &mut Log) -> Result<()> {
    let Some((first, _)) = changes.first() else {
        return Err(invalid!("has no changes: export it again").of(path));
    };
    let count = counted(changes.len(), "change");
    log.note_reading(
        path,
        format!("read as {count} from {}", quoted(first)),
        set_aside,
    );
    Ok(())
}

fn read_changes(table: Table, key: usize, log: &mut Log) -> Result<Changes> {
    let (path, header) = (table.path().to_owned(), table.top().clone());
    let Some(file) = header.column(&FILE_HEADINGS) else {
        return Err(
            invalid!("has no column of changed files: head one `file`").at(&path, header.line())
        );
    };
    let hunk_columns = ["line", "removed", "added"].map(|heading| header.column(&[heading]));
    let used: Vec<usize> = hunk_columns
        .into_iter()
        .flatten()
        .chain([key, file])
        .collect();
    let mut changes = Changes::new();
    let mut files: HashMap<(usize, String), usize> = HashMap::new();
    let mut set_aside = table.for_each_row(true, |row| {
        row.check_columns(&used, &header)?;
        if row.cell(key).is_empty() {
            return Err(invalid!(
                "this row is blank in {}: say in every row whose change it is",
                header.describe_column(key)
            ));
        }
        let entry = changes.entry(row.text(key).into_owned());
        let (position, changed) = (entry.index(), &mut entry.or_default().files);
        if row.cell(file).is_empty() {
            return Ok(());
        }
        let path = normal(&row.text(file));
        let at = *files
            .entry((position, path.clone()))
            .or_insert(changed.len());
        if at == changed.len() {
            changed.push(ChangedFile::named(path));
        }
        changed[at].hunks.extend(hunk(row, hunk_columns)?);
        Ok(())
    })?;
    for file in changes.values_mut().flat_map(|change| &mut change.files) {
        file.hunks.sort_by_key(|hunk| hunk.line);
    }
    set_aside.extend(header.describe_other_columns(&used));
    note_reading(&path, &changes, &set_aside, log)?;
    Ok(changes)
}

/// A row without `removed` and `added` stands for one changed line.
fn hunk(row: &Row, [line, removed, added]: [Option<usize>; 3]) -> Result<Option<Hunk>, Problem> {
    let number = |column: Option<usize>| {
        let Some(cell) = column.map(|column| row.cell(column)) else {
            return Ok(1);
        };
        // pandas writes 40.0 in a column that has blank cells.
        let digits = cell.strip_suffix(b".0").or(cell.strip_suffix(b",0"));
        let number = whole(digits.unwrap_or(cell)).filter(|&number| number <= u32::MAX.into());
        number.ok_or_else(|| invalid!("{} is not a whole number of lines", quoted(cell)))
    };
    if line.is_none_or(|line| row.cell(line).is_empty()) {
        return Ok(None);
    }
    Ok(Some(Hunk {
        line: number(line)?,
        removed: number(removed)?,
        added: number(added)?,
    }))
}

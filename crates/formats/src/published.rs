//! A table of the values that a paper gives.

use std::path::Path;

use forerun_wording::quoted;

use crate::decimals::{MarkEvidence, is_decimal};
use crate::error::{InFile, Result, invalid};
use crate::log::Log;
use crate::table::Table;
use crate::table::headings::Role;
use crate::text::Text;

/// One value, and the runs that it is about.
pub struct PublishedValue {
    /// Its line in the file.
    pub line: u64,
    /// Each heading that is no value's, with this row's cell.
    pub keys: Vec<(String, String)>,
    /// The heading of the value's own column.
    pub heading: String,
    /// A fraction or a count.
    pub value: f64,
}

/// Reads a table with a column `subject`. A column holds values unless `is_key` knows its heading,
/// or it is headed as remarks.
pub fn read_published(
    path: &Path,
    is_key: impl Fn(&str) -> bool,
    are_counts: bool,
    log: &mut Log,
) -> Result<Vec<PublishedValue>> {
    let table = Table::with_heading(Text::open(path, log)?, &["subject"]);
    let table = table.ok_or_else(|| {
        invalid!("has no column `subject`: head it `subject,algorithm,value`").of(path)
    })?;
    let headings: Vec<String> = (0..table.top().width())
        .map(|column| table.top().text(column).into_owned())
        .collect();
    let (keys, mut values): (Vec<usize>, Vec<usize>) =
        (0..headings.len()).partition(|&column| is_key(&headings[column].to_lowercase()));
    values.retain(|&column| Role::of(headings[column].as_bytes()) != Role::Remark);
    let mut evidence = MarkEvidence::default();
    let mut cells = Vec::new();
    table.for_each_row(true, |row| {
        row.check_width(headings.len(), headings.len())?;
        let key = |&column: &usize| {
            (
                headings[column].to_lowercase(),
                row.text(column).into_owned(),
            )
        };
        for &column in values
            .iter()
            .filter(|&&column| !row.cell(column).is_empty())
        {
            let text = row.text(column).into_owned();
            if !is_decimal(&text) {
                return Err(invalid!(
                    "{} in the column `{}` is not a number",
                    quoted(text),
                    headings[column]
                ));
            }
            evidence.see(&text);
            let keys = keys.iter().map(key).collect();
            cells.push((
                text,
                PublishedValue {
                    line: row.line(),
                    keys,
                    heading: headings[column].clone(),
                    value: 0.0,
                },
            ));
        }
        Ok(())
    })?;
    if cells.is_empty() {
        return Err(invalid!("has no values: add a row for each subject").of(path));
    }
    let mark = evidence.mark(true).in_file(path)?;
    let (most, expected) = if are_counts {
        (f64::MAX, "count")
    } else {
        (1.0, "fraction: write 0.95 for 95%")
    };
    let mut published = Vec::new();
    for (text, cell) in cells {
        let Some(value) = mark
            .read(&text)
            .filter(|value| (0.0..=most).contains(value))
        else {
            return Err(invalid!("{} is no {expected}", quoted(text)).at(path, cell.line));
        };
        published.push(PublishedValue { value, ..cell });
    }
    Ok(published)
}

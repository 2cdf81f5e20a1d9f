//! Finds a table's separator and its header, and goes through its rows.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use csv::{Reader, ReaderBuilder};
use forerun_wording::quoted;

use super::headings::Role;
use super::row::Row;
use crate::error::{Problem, Result, invalid};
use crate::numbers::is_count;
use crate::text::{Text, unreadable};

const SAMPLED_ROWS: usize = 500;
const MOST_TITLE_ROWS: usize = 20;
/// A heading for the tests is among the first columns, if there is one.
const SEARCHED_COLUMNS: usize = 30;

pub struct Table {
    text: Text,
    pub separator: u8,
    /// The first rows that are not blank. There is at least one, and some row has two cells.
    sample: Vec<Row>,
    /// Where in the sample the table proper starts, below any title.
    start: usize,
}

impl Table {
    pub const SEPARATORS: &[u8] = b"\t;,";

    /// Splits by the separator that gives most rows one width, and the earliest among equals.
    /// Gives the text back if none splits it.
    pub fn new(text: Text, separators: &[u8]) -> Result<Self, Box<Text>> {
        let mut best = None;
        for &separator in separators
            .iter()
            .filter(|separator| text.head().contains(separator))
        {
            let sample = sample(text.head(), separator);
            let Some(rows) = most_rows_of_one_width(&sample) else {
                continue;
            };
            let fit = (
                sample.iter().take(MOST_TITLE_ROWS).any(has_test_heading),
                rows,
            );
            if best.as_ref().is_none_or(|(best_fit, _, _)| fit > *best_fit) {
                best = Some((fit, separator, sample));
            }
        }
        match best {
            Some((_, separator, sample)) => Ok(Self {
                text,
                separator,
                start: start(&sample),
                sample,
            }),
            None => Err(Box::new(text)),
        }
    }

    /// A table whose header is the first row with one of these headings.
    pub fn with_heading(text: Text, headings: &[&str]) -> Option<Self> {
        let is_header = |row: &Row| row.width() > 1 && row.column(headings).is_some();
        for &separator in Self::SEPARATORS {
            let sample = sample(text.head(), separator);
            if let Some(start) = sample.iter().take(MOST_TITLE_ROWS).position(is_header) {
                return Some(Self {
                    text,
                    separator,
                    sample,
                    start,
                });
            }
        }
        None
    }

    pub fn path(&self) -> &Path {
        &self.text.path
    }

    /// Where commas or spaces part the cells, the point is the decimal mark.
    pub fn has_decimal_points(&self) -> bool {
        b", ".contains(&self.separator)
    }

    /// The header, or the first row if there is none.
    pub fn top(&self) -> &Row {
        &self.sample[self.start]
    }

    /// The first rows below the top.
    pub fn body(&self) -> &[Row] {
        &self.sample[self.start + 1..]
    }

    /// Shows `visit` each row of data, and returns what it set aside: titles, footnotes and
    /// copies of the header.
    pub fn for_each_row(
        self,
        has_header: bool,
        mut visit: impl FnMut(&Row) -> Result<(), Problem>,
    ) -> Result<Vec<String>> {
        let path = self.path().to_owned();
        let header = has_header.then(|| self.top().clone());
        let names_have_spaces = self
            .body()
            .iter()
            .any(|row| row.width() > 1 && row.cell(0).contains(&b' '));
        let mut set_aside = self.titles()?;
        let first_row = self.start + usize::from(has_header);
        let mut reader = csv_reader(self.text.into_reader(), self.separator);
        let mut row = Row::default();
        for index in 0.. {
            match next_row(&mut reader, &mut row).map_err(csv::Error::into_kind) {
                Ok(true) if index < first_row => continue,
                Ok(true) => {}
                Ok(false) => break,
                Err(csv::ErrorKind::Io(error)) => return Err(unreadable(&path, error)),
                Err(other) => return Err(invalid!("is no table ({other:?})").of(&path)),
            }
            if header
                .as_ref()
                .is_some_and(|header| row.has_cells_of(header))
            {
                set_aside.push(format!("the repeated header on line {}", row.line()));
            } else if row.is_remark(names_have_spaces) {
                set_aside.push(format!("the remark {}", quoted(row.cell(0))));
            } else {
                visit(&row).map_err(|problem| problem.at(&path, row.line()))?;
            }
        }
        Ok(set_aside)
    }

    /// The rows above the top. One that is data would be lost, so it is refused.
    fn titles(&self) -> Result<Vec<String>> {
        let mut titles = Vec::new();
        for row in &self.sample[..self.start] {
            if row.cells.len() >= self.top().width() && row.is_name_and_bits() {
                let problem =
                    invalid!("this row of data stands above the header: move or remove it");
                return Err(problem.at(self.path(), row.line()));
            }
            titles.push(format!("the title on line {}", row.line()));
        }
        Ok(titles)
    }
}

fn sample(head: &[u8], separator: u8) -> Vec<Row> {
    let mut reader = csv_reader(head, separator);
    let mut row = Row::default();
    let mut sample = Vec::new();
    while sample.len() < SAMPLED_ROWS && next_row(&mut reader, &mut row).unwrap_or(false) {
        sample.push(row.clone());
    }
    sample
}

fn most_rows_of_one_width(sample: &[Row]) -> Option<usize> {
    let mut rows_by_width: HashMap<usize, usize> = HashMap::new();
    for row in sample.iter().filter(|row| row.cells.len() > 1) {
        *rows_by_width.entry(row.cells.len()).or_default() += 1;
    }
    rows_by_width.into_values().max()
}

fn has_test_heading(row: &Row) -> bool {
    let mut cells = row.cells.iter().take(SEARCHED_COLUMNS);
    row.width() > 1 && cells.any(|cell| Role::of(cell.trim_ascii()) == Role::Test)
}

fn start(sample: &[Row]) -> usize {
    let mut widths: Vec<usize> = sample.iter().map(Row::width).collect();
    widths.sort_unstable();
    let usual_width = widths[widths.len() / 2].max(2);
    let top = &sample[..sample.len().min(MOST_TITLE_ROWS)];
    // R leaves the corner out of a header, and so makes it one cell short.
    let is_full = |row: &Row| {
        let is_wide =
            row.width() >= usual_width || (row.width() > 2 && row.width() + 1 == usual_width);
        is_wide && (1..row.width()).all(|column| !row.cell(column).is_empty())
    };
    let first_full = top
        .iter()
        .position(|row| is_full(row) || row.is_name_and_bits())
        .unwrap_or(0);

    // Below the first full row, `test` followed only by numbers is a test and not a header.
    let is_data = |row: &Row| row.cells.iter().filter(|cell| !is_count(cell)).count() < 2;
    let headers: Vec<usize> = (0..top.len())
        .filter(|&at| has_test_heading(&top[at]) && (at <= first_full || !is_data(&top[at])))
        .collect();
    let wide_header = headers.iter().find(|&&at| top[at].width() >= usual_width);
    *wide_header.or(headers.first()).unwrap_or(&first_full)
}

fn csv_reader<R: Read>(bytes: R, separator: u8) -> Reader<R> {
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .buffer_capacity(1 << 16)
        .from_reader(bytes)
}

fn next_row<R: Read>(reader: &mut Reader<R>, row: &mut Row) -> csv::Result<bool> {
    while reader.read_byte_record(&mut row.cells)? {
        // A record's own position is that of any blank lines before it.
        row.last_line = reader.position().line() - 1;
        if !row.cells.as_slice().trim_ascii().is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

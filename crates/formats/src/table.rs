//! Delimited tables as people and spreadsheets save them: finds the separator and the header.

use std::collections::HashMap;
use std::io::Read;

use csv::{ByteRecord, Reader, ReaderBuilder};

use crate::error::{ReadError, Result};
use crate::numbers::is_above_zero;
use crate::text::{Text, unreadable};

const SAMPLED_ROWS: usize = 500;
const TEST_HEADINGS: [&str; 9] = [
    "test",
    "tests",
    "testname",
    "testid",
    "testcase",
    "testcases",
    "testcasename",
    "testcaseid",
    "nodeid",
];
const VAGUE_TEST_HEADINGS: [&str; 3] = ["name", "case", "id"];

#[derive(Clone, Default)]
pub struct Row {
    pub cells: ByteRecord,
    last_line: u64,
}

impl Row {
    pub fn line(&self) -> u64 {
        self.last_line
            .saturating_sub(memchr::memchr_iter(b'\n', self.cells.as_slice()).count() as u64)
            .max(1)
    }

    /// The trimmed cell, which is blank past the row's end.
    pub fn cell(&self, column: usize) -> &[u8] {
        self.cells.get(column).unwrap_or_default().trim_ascii()
    }

    /// The number of cells up to the last that is not blank.
    pub fn width(&self) -> usize {
        (0..self.cells.len())
            .rfind(|&column| !self.cell(column).is_empty())
            .map_or(0, |last| last + 1)
    }

    /// The first column with the earliest of these headings, whatever their case and punctuation.
    pub fn column(&self, headings: &[&str]) -> Option<usize> {
        headings.iter().find_map(|heading| {
            self.cells
                .iter()
                .position(|cell| is_heading(cell, &[heading]))
        })
    }

    pub fn test_column(&self) -> Option<usize> {
        self.column(&TEST_HEADINGS)
            .or_else(|| self.column(&VAGUE_TEST_HEADINGS))
    }

    /// Whether all but the first cell are zeros, ones or blank, and not all blank.
    pub fn is_name_and_bits(&self) -> bool {
        self.width() > 1 && (1..self.width()).all(|column| is_bit(self.cell(column)))
    }

    pub fn check_width(&self, least: usize, most: usize) -> Result<(), String> {
        let found = self.cells.len();
        if found < least || (found > most && self.width() > most) {
            return Err(format!(
                "the table has {most} cells a row, and this has {found}: mend it, or export the file again if it is truncated"
            ));
        }
        Ok(())
    }
}

pub fn is_heading(cell: &[u8], headings: &[&str]) -> bool {
    let letters = cell
        .iter()
        .filter(|byte| !b" \t_-#".contains(byte))
        .map(u8::to_ascii_lowercase);
    headings
        .iter()
        .any(|heading| letters.clone().eq(heading.bytes()))
}

pub fn is_total(cell: &[u8]) -> bool {
    is_heading(
        cell.strip_suffix(b":").unwrap_or(cell),
        &["total", "totals", "sum", "grandtotal"],
    )
}

pub fn is_bit(cell: &[u8]) -> bool {
    matches!(cell, b"" | b"0" | b"1" | b"0.0" | b"1.0" | b"0,0" | b"1,0")
        || is_heading(cell, &["true", "false"])
}

pub struct Table {
    pub text: Text,
    pub separator: u8,
    /// The first rows that are not blank. There is at least one, and some row has two cells.
    pub sample: Vec<Row>,
}

impl Table {
    /// Splits by the separator that gives most rows one width, and the earliest among equals.
    /// Gives the text back if none splits it.
    pub fn new(text: Text, separators: &[u8]) -> Result<Self, Box<Text>> {
        let readings = separators.iter().rev().map(|&separator| {
            let (mut reader, mut row, mut sample) =
                (reader(text.head(), separator), Row::default(), Vec::new());
            while sample.len() < SAMPLED_ROWS && next_row(&mut reader, &mut row).unwrap_or(false) {
                sample.push(row.clone());
            }
            let mut rows_by_width: HashMap<usize, usize> = HashMap::new();
            sample
                .iter()
                .filter(|row| row.cells.len() > 1)
                .for_each(|row| *rows_by_width.entry(row.cells.len()).or_default() += 1);
            let has_header = sample
                .iter()
                .any(|row| row.width() > 1 && row.column(&TEST_HEADINGS).is_some());
            (
                (has_header, rows_by_width.into_values().max()),
                separator,
                sample,
            )
        });
        match readings.max_by_key(|reading| reading.0) {
            Some(((_, Some(_)), separator, sample)) => Ok(Self {
                text,
                separator,
                sample,
            }),
            _ => Err(Box::new(text)),
        }
    }

    /// Where in the sample the table proper starts: at its header, or its first row if it has none.
    pub fn start(&self) -> usize {
        const MOST_TITLE_ROWS: usize = 20;
        let mut widths: Vec<usize> = self.sample.iter().map(Row::width).collect();
        widths.sort_unstable();
        let usual = widths[widths.len() / 2].max(2);
        let top = &self.sample[..self.sample.len().min(MOST_TITLE_ROWS)];
        let is_full = |row: &Row| {
            row.width() >= usual && (1..row.width()).all(|column| !row.cell(column).is_empty())
        };
        let first_full = top
            .iter()
            .position(|row| is_full(row) || row.is_name_and_bits())
            .unwrap_or(0);
        // Further down, `test` beside nothing but numbers is a test of that name.
        let is_data = |row: &Row| {
            row.cells
                .iter()
                .filter(|cell| is_above_zero(cell).is_none())
                .count()
                < 2
        };
        let is_header = |at: usize, row: &Row| {
            row.column(&TEST_HEADINGS).is_some() && (at <= first_full || !is_data(row))
        };
        let headers = || {
            top.iter()
                .enumerate()
                .filter(|&(at, row)| row.width() > 1 && is_header(at, row))
        };
        headers()
            .find(|(_, row)| row.width() >= usual)
            .or(headers().next())
            .map_or(first_full, |(at, _)| at)
    }

    /// Shows `visit` each row that is not blank, from the `first` of those on.
    pub fn for_each_row(
        self,
        first: usize,
        mut visit: impl FnMut(&Row) -> Result<(), String>,
    ) -> Result<()> {
        let path = self.text.path.clone();
        let (mut reader, mut row) = (
            reader(self.text.into_reader(), self.separator),
            Row::default(),
        );
        let mut index = 0;
        while next_row(&mut reader, &mut row).map_err(|error| match error.kind() {
            csv::ErrorKind::Io(error) => unreadable(&path, error),
            _ => ReadError::of(&path, error),
        })? {
            if index >= first {
                visit(&row).map_err(|message| ReadError::at(&path, row.line(), message))?;
            }
            index += 1;
        }
        Ok(())
    }
}

fn reader<R: Read>(bytes: R, separator: u8) -> Reader<R> {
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

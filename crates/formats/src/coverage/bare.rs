//! Files of nothing but numbers: which format they have, and the reading of such a matrix.

use std::collections::HashSet;

use forerun_wording::quoted;

use super::collector::Collector;
use super::options::Format;
use crate::error::{Problem, Result, ambiguous, invalid};
use crate::numbers::{is_above_zero, is_bit, is_digits};
use crate::table::Table;
use crate::text::{Text, words};

/// `None` if the file is not bare numbers.
pub fn detect(text: &Text) -> Result<Option<Format>, Problem> {
    let several_readings = || {
        Err(ambiguous!(
            "is a table of bare numbers, which has several readings: choose with --format \
             `matrix` for a test a row, `transposed` for a test a column, `lists` for each \
             test's element ids, `pairs` for a test and an element a row, or `raise` if the last \
             row and column are sums"
        ))
    };
    let has_blank_corner = text.head().starts_with(b"\t");
    if has_blank_corner || !text.head_lines().take(2).flat_map(words).all(is_digits) {
        return if is_bare(text) {
            several_readings()
        } else {
            Ok(None)
        };
    }
    let lines: Vec<Vec<&[u8]>> = text
        .head_lines()
        .map(|line| words(line).collect())
        .collect();
    let is_bit = |word: &&[u8]| matches!(*word, b"0" | b"1");
    let has_repeats = || {
        lines
            .iter()
            .any(|line| line.iter().collect::<HashSet<_>>().len() < line.len())
    };
    let is_even = |lines: &[Vec<&[u8]>]| lines.iter().all(|line| line.len() == lines[0].len());
    // The last line may hold sums, or be cut short.
    let body = &lines[..(lines.len() - 1).max(1)];
    if lines.iter().flatten().all(is_bit) && (is_even(body) || has_repeats()) {
        return several_readings();
    }
    if body
        .iter()
        .all(|line| line[..line.len() - 1].iter().all(is_bit))
        && has_repeats()
    {
        return Ok(Some(Format::Raise));
    }
    if lines.len() > 1 && is_even(&lines) && (has_repeats() || text.head().contains(&b'\t')) {
        return several_readings();
    }
    Ok(Some(Format::Lists))
}

fn cells(line: &[u8]) -> Vec<&[u8]> {
    match Table::SEPARATORS
        .iter()
        .find(|separator| line.contains(separator))
    {
        Some(separator) => line
            .split(|byte| byte == separator)
            .map(<[u8]>::trim_ascii)
            .collect(),
        None if line.iter().all(|byte| b"01".contains(byte)) => line.chunks(1).collect(),
        None => words(line).collect(),
    }
}

/// Whether a table has numbers only, with no header and no names.
pub fn is_bare(text: &Text) -> bool {
    let has_blank_corner = text
        .head()
        .first()
        .is_some_and(|byte| Table::SEPARATORS.contains(byte));
    let all_are = |fits: fn(&[u8]) -> bool| text.head_lines().flat_map(cells).all(fits);
    all_are(is_bit) || (!has_blank_corner && all_are(is_digits))
}

/// Reads a matrix whose tests and elements are known by their numbers.
pub fn read(text: Text, is_transposed: bool, collector: &mut Collector) -> Result<()> {
    let mut width = None;
    let mut row = 0;
    text.for_each_line(|line| {
        if line.trim_ascii().is_empty() {
            return Ok(());
        }
        let cells = cells(line);
        let width = *width.get_or_insert(cells.len());
        if cells.len() != width {
            return Err(invalid!(
                "the table has {width} cells a row, and this has {}",
                cells.len()
            ));
        }
        for (column, cell) in cells.into_iter().enumerate() {
            let (test, element) = if is_transposed {
                (column, row)
            } else {
                (row, column)
            };
            if test == collector.test_count() {
                collector.next_test()?;
            }
            let is_covered =
                is_above_zero(cell).ok_or_else(|| invalid!("{} is not a count", quoted(cell)))?;
            collector.record(test, (element + 1).to_string().as_bytes(), is_covered)?;
        }
        row += 1;
        Ok(())
    })
}

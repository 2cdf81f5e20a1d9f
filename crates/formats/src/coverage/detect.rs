//! Tells a file's format from its first lines, and never guesses between readings that differ.

use std::collections::HashSet;
use std::path::Path;

use super::collector::Collector;
use super::{Format, coverage_py, gcov, gzoltar, lcov, lists, matrix, pairs, raise};
use crate::error::{ReadError, Result};
use crate::numbers::is_digits;
use crate::table::Table;
use crate::text::{Text, words};

const SEPARATORS: &[u8] = b"\t;,";
const KNOWN: &str = "forerun reads CSV and TSV matrices and pair lists, coverage.py's database, lcov, gcov JSON, \
                     FAST, AGA, RAISE, modificare and GZoltar files; name one of those, or its kind with --format";

/// Reads one file. `test` is the test whose folder it is in.
pub fn read_file(path: &Path, test: Option<usize>, collector: &mut Collector) -> Result<()> {
    let text = Text::open(path)?;
    collector.files.push(path.to_owned());
    if text.is_blank() {
        if test.is_none() {
            collector.empty_file = Some(path.to_owned());
            collector.test_named_after(path, &lcov::stem(path))?;
        }
        return Ok(());
    }
    let format = match collector.options.format {
        Some(format) => Some(format),
        None => by_signature(&text)?,
    };
    let format = match format {
        Some(Format::CoveragePy) => coverage_py::read(path, collector).map(|()| Format::CoveragePy),
        Some(Format::Lcov) => lcov::read(text, test, collector).map(|()| Format::Lcov),
        Some(Format::Gcov) => gcov::read(text, test, collector).map(|()| Format::Gcov),
        Some(Format::Gzoltar) => gzoltar::read(text, collector).map(|()| Format::Gzoltar),
        Some(Format::Lists) => lists::read(text, collector).map(|()| Format::Lists),
        Some(Format::Raise) => raise::read(text, collector).map(|()| Format::Raise),
        Some(Format::Matrix | Format::Transposed | Format::Pairs) | None => {
            read_table(text, format, collector)
        }
    }?;
    collector.formats.push(format);
    Ok(())
}

fn read_table(text: Text, format: Option<Format>, collector: &mut Collector) -> Result<Format> {
    let is_turned = format == Some(Format::Transposed);
    if format.is_some_and(|format| format != Format::Pairs) && matrix::is_bare(&text) {
        return matrix::read_bare(text, is_turned, collector).map(|()| Format::Lists);
    }
    let table = Table::new(text, SEPARATORS)
        .map_err(|text| ReadError::of(&text.path, format!("is in no known format: {KNOWN}")))?;
    if format == Some(Format::Pairs) || (format.is_none() && pairs::is_pair_list(&table)?) {
        return pairs::read(table, collector).map(|()| Format::Pairs);
    }
    matrix::read(table, is_turned, collector).map(|()| Format::Matrix)
}

/// `None` for what can only be a table with names.
fn by_signature(text: &Text) -> Result<Option<Format>> {
    let refuse = |message: &str| Err(ReadError::of(&text.path, message));
    let first = text
        .head_lines()
        .find(|line| !line.starts_with(b"#"))
        .unwrap_or_default();
    if first.starts_with(b"SQLite format 3") {
        return Ok(Some(Format::CoveragePy));
    }
    if first.starts_with(b"PK\x03\x04") || first.starts_with(b"\xD0\xCF\x11\xE0") {
        return refuse("is a workbook or an archive: save the sheet as CSV, or unpack it");
    }
    if text.head().contains(&0) {
        return refuse(&format!("is not text: {KNOWN}"));
    }
    if first.starts_with(b"<?xml")
        || first.starts_with(b"<testsuite")
        || first.starts_with(b"<coverage")
    {
        return refuse(&format!(
            "is XML, which has no per-test coverage (JUnit XML goes in --costs): {KNOWN}"
        ));
    }
    if first.starts_with(b"TN:") || first.starts_with(b"SF:") {
        return Ok(Some(Format::Lcov));
    }
    if first == b"{" || first.starts_with(b"{\"") || first.starts_with(b"{ ") {
        return Ok(Some(Format::Gcov));
    }
    if text.head_lines().take(3).all(gzoltar::is_row) {
        return Ok(Some(Format::Gzoltar));
    }
    of_bare_numbers(text)
}

fn of_bare_numbers(text: &Text) -> Result<Option<Format>> {
    let ambiguous = || {
        let readings = "`matrix` for a test a row, `transposed` for a test a column, `lists` for each test's element ids, \
                        `pairs` for a test and an element a row, or `raise` if the last row and column are sums";
        Err(ReadError::of(
            &text.path,
            format!(
                "is a table of bare numbers, which has several readings: choose with --format {readings}"
            ),
        ))
    };
    let lines: Vec<Vec<&[u8]>> = text
        .head_lines()
        .map(|line| words(line).collect())
        .collect();
    let has_blank_corner = text.head().starts_with(b"\t");
    if has_blank_corner || !lines.iter().take(2).flatten().all(|word| is_digits(word)) {
        return if matrix::is_bare(text) {
            ambiguous()
        } else {
            Ok(None)
        };
    }
    let is_bit = |word: &&[u8]| matches!(*word, b"0" | b"1");
    let width = lines[0].len();
    // The last line may hold sums, or be cut short.
    let body = &lines[..(lines.len() - 1).max(1)];
    let is_even = body.iter().all(|line| line.len() == width);
    let repeats = |line: &Vec<&[u8]>| line.iter().collect::<HashSet<_>>().len() < line.len();
    if lines.iter().flatten().all(is_bit) && (is_even || lines.iter().any(repeats)) {
        return ambiguous();
    }
    if lines.iter().any(repeats)
        && body
            .iter()
            .all(|line| line[..line.len() - 1].iter().all(is_bit))
    {
        return Ok(Some(Format::Raise));
    }
    let is_table = lines.len() > 1 && lines.iter().all(|line| line.len() == width);
    if is_table && (lines.iter().any(repeats) || text.head().contains(&b'\t')) {
        ambiguous()
    } else {
        Ok(Some(Format::Lists))
    }
}

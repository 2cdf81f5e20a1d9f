//! Tells a file's format from its first lines, and hands it to that format's reader.

use std::path::{Path, PathBuf};

use super::collector::Collector;
use super::lcov::Tracefiles;
use super::options::Format;
use super::{
    bare, bits, coverage_py, gcov, gzoltar, lists, matrix, pairs, pickle, pit, raise, revealing,
    selectqa, stryker,
};
use crate::error::{InFile, Problem, Result, invalid};
use crate::table::Table;
use crate::text::Text;
use crate::xml;

const KNOWN: &str = "forerun reads CSV and TSV matrices and pair lists, coverage.py's database, \
    lcov, gcov JSON, and the files of FAST, AGA, RAISE, GZoltar, Major, PIT and Stryker; name \
    one of those, or its kind with --format";

/// Reads any number of files into one collector.
pub struct FileReader<'a> {
    pub collector: Collector<'a>,
    tracefiles: Tracefiles,
    files: Vec<PathBuf>,
}

impl<'a> FileReader<'a> {
    pub fn new(collector: Collector<'a>) -> Self {
        Self {
            collector,
            tracefiles: Tracefiles::default(),
            files: Vec::new(),
        }
    }

    pub fn only_file(&self) -> Option<PathBuf> {
        self.files
            .first()
            .filter(|_| self.files.len() == 1)
            .cloned()
    }

    /// Reads one file. `folder_test` is the test whose folder it is in.
    pub fn read(&mut self, path: &Path, folder_test: Option<usize>) -> Result<()> {
        self.files.push(path.to_owned());
        let collector = &mut self.collector;
        if coverage_py::is_database(path) {
            collector.formats.push(Format::CoveragePy);
            return coverage_py::read(path, collector);
        }
        if pickle::is_pickle(path) {
            collector.formats.push(Format::Pickle);
            return pickle::read(path, collector);
        }
        let text = Text::open(path, collector.log)?;
        if text.is_blank() {
            if folder_test.is_none() {
                self.tracefiles.add_empty(path);
            }
            return Ok(());
        }
        let format = match collector.options.format {
            Some(format) => Some(format),
            None if revealing::is_named_so(path) => Some(Format::Revealing),
            None => by_signature(&text).in_file(path)?,
        };
        let Some(format) = format.filter(|format| {
            !matches!(format, Format::Matrix | Format::Transposed | Format::Pairs)
        }) else {
            let format = read_table(text, collector)?;
            collector.formats.push(format);
            return Ok(());
        };
        collector.formats.push(format);
        match format {
            Format::Lcov => self.tracefiles.read(text, folder_test, collector),
            Format::Gcov => gcov::read(text, folder_test, collector),
            Format::Gzoltar => gzoltar::read(text, collector),
            Format::Lists => lists::read(text, collector),
            Format::Bits => bits::read(text, collector),
            Format::Raise => raise::read(text, collector),
            Format::Revealing => revealing::read(text, collector),
            Format::Selectqa => selectqa::read(text, collector),
            Format::Pit => pit::read(text, collector),
            Format::Stryker => stryker::read(text, collector),
            Format::Junit => Err(invalid!(
                "is one file, and `junit` is for faults: name a folder with a report for each mutant"
            ).of(path)),
            Format::Pickle => {
                Err(invalid!("is no pickle by its name: end that in .pickle").of(path))
            }
            _ => Err(invalid!(
                "is truncated, damaged or not coverage.py's database: run the tests again"
            )
            .of(path)),
        }
    }

    pub fn finish(mut self) -> Result<Collector<'a>> {
        self.tracefiles.finish(&mut self.collector)?;
        Ok(self.collector)
    }
}

fn read_table(text: Text, collector: &mut Collector) -> Result<Format> {
    let told = collector.options.format;
    if let Some(format @ (Format::Matrix | Format::Transposed)) = told
        && bare::is_bare(&text)
    {
        bare::read(text, format == Format::Transposed, collector)?;
        return Ok(format);
    }
    let table = Table::new(text, Table::SEPARATORS)
        .map_err(|text| invalid!("is in no known format: {KNOWN}").of(&text.path))?;
    let is_pair_list = match told {
        Some(format) => format == Format::Pairs,
        None => pairs::is_pair_list(&table, collector.known_tests).in_file(table.path())?,
    };
    if !is_pair_list {
        return matrix::read(table, collector);
    }
    pairs::read(table, collector)?;
    Ok(Format::Pairs)
}

/// `None` for what can only be a table with names.
fn by_signature(text: &Text) -> Result<Option<Format>, Problem> {
    let first = text
        .head_lines()
        .find(|line| !line.starts_with(b"#"))
        .unwrap_or_default();
    let starts_with = |starts: &[&[u8]]| starts.iter().any(|start| first.starts_with(start));
    if starts_with(&[b"PK\x03\x04", b"\xD0\xCF\x11\xE0"]) {
        return Err(invalid!(
            "is a workbook or an archive: save the sheet as CSV, or unpack it"
        ));
    }
    if text.head().contains(&0) {
        return Err(invalid!("is not text: {KNOWN}"));
    }
    if text.is_xml() {
        return match xml::root(text.head()).as_deref() {
            Some(b"mutations") => Ok(Some(Format::Pit)),
            _ => Err(invalid!(
                "is XML, which has no per-test coverage (JUnit XML goes in --costs, and a folder with a \
                 report for each mutant in --faults): {KNOWN}"
            )),
        };
    }
    if starts_with(&[b"mode: set", b"mode: count", b"mode: atomic"]) {
        return Err(invalid!(
            "is Go's profile of a whole run, which has no per-test data: {KNOWN}"
        ));
    }
    if starts_with(&[b"TN:", b"SF:"]) {
        return Ok(Some(Format::Lcov));
    }
    if first == b"{" || starts_with(&[b"{\"", b"{ "]) {
        let is_stryker = stryker::is_report(text);
        return Ok(Some(if is_stryker {
            Format::Stryker
        } else {
            Format::Gcov
        }));
    }
    if text.head_lines().take(3).all(gzoltar::is_row) {
        return Ok(Some(Format::Gzoltar));
    }
    if bits::are_bit_strings(text)? {
        return Ok(Some(Format::Bits));
    }
    bare::detect(text)
}

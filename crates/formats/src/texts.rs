//! The tests' source text: a test a line, or a table of names and text.

use std::collections::HashMap;
use std::path::Path;

use forerun_model::limits;
use forerun_wording::{counted, quoted, some_of};

use crate::coverage::Coverage;
use crate::error::{InFile, Result, invalid, mismatch};
use crate::folders::ends_in;
use crate::log::Log;
use crate::spelling::check_test_name;
use crate::table::Table;
use crate::text::{Text, decoded, read_to_end};

const TEXT_HEADINGS: [&str; 5] = ["text", "source", "code", "body", "content"];

/// Each test's text.
pub struct Texts {
    names: Vec<String>,
    texts: Vec<String>,
    are_numbered: bool,
}

impl Texts {
    /// Reads a table if the file has a header such as `test,text`, and else a test a line.
    pub fn read(path: &Path, log: &mut Log) -> Result<Self> {
        let mut table_log = log.branch();
        let table = Table::with_heading(Text::open(path, &mut table_log)?, &TEXT_HEADINGS);
        let columns = table.as_ref().and_then(|table| {
            table
                .top()
                .test_column()
                .zip(table.top().column(&TEXT_HEADINGS))
        });
        let (texts, set_aside) = match table.zip(columns) {
            Some((table, (name, text))) => {
                log.append(table_log);
                Self::of_table(table, name, text)?
            }
            None => (Self::of_lines(path, log)?, Vec::new()),
        };
        let Some(first) = texts.names.first() else {
            return Err(invalid!("has no tests: write each test's text on a line").of(path));
        };
        let read = format!(
            "read as the text of {} from {}",
            counted(texts.names.len(), "test"),
            quoted(first)
        );
        log.note_reading(path, read, &set_aside);
        Ok(texts)
    }

    fn of_lines(path: &Path, log: &mut Log) -> Result<Self> {
        let bytes = read_to_end(path, decoded(path, log.open(path)?)?, limits::FILE_BYTES)?;
        limits::TESTS
            .check(memchr::memchr_iter(b'\n', &bytes).count())
            .in_file(path)?;
        let texts: Vec<String> = String::from_utf8_lossy(&bytes)
            .lines()
            .map(str::to_owned)
            .collect();
        Ok(Self {
            names: (1..=texts.len()).map(|line| line.to_string()).collect(),
            texts,
            are_numbered: true,
        })
    }

    fn of_table(table: Table, name: usize, text: usize) -> Result<(Self, Vec<String>)> {
        let header = table.top().clone();
        let mut texts = Self {
            names: Vec::new(),
            texts: Vec::new(),
            are_numbered: false,
        };
        let mut lines = HashMap::new();
        let mut set_aside = table.for_each_row(true, |row| {
            row.check_columns(&[name, text], &header)?;
            let name = check_test_name(row.cell(name))?.to_owned();
            if let Some(earlier) = lines.insert(name.clone(), row.line()) {
                return Err(invalid!(
                    "{} is a duplicate of the name on line {earlier}: give each test one row",
                    quoted(name)
                ));
            }
            texts.names.push(name);
            texts.texts.push(row.text(text).into_owned());
            Ok(limits::TESTS.check(lines.len())?)
        })?;
        set_aside.extend(header.describe_other_columns(&[name, text]));
        Ok((texts, set_aside))
    }

    /// The tests, as covering nothing.
    pub fn tests(&self) -> Coverage {
        Coverage::of_names(self.names.clone(), self.are_numbered)
    }

    /// FAST-R's Java subjects have text for a few more tests than their coverage has, and its own
    /// program pairs the two by line.
    fn set_aside_spare_lines(&mut self, coverage: &Coverage, path: &Path, log: &mut Log) {
        const RARE: usize = 20;
        let tests = coverage.tests.len();
        let spare = self.names.len().saturating_sub(tests);
        let is_fasts =
            self.are_numbered && coverage.are_tests_numbered() && ends_in(path, &["-bbox.txt"]);
        if is_fasts && spare > 0 && RARE * spare <= tests {
            let lines = counted(spare, "line");
            log.note(path, format!("has {lines} more than the coverage. The end is set aside, and the other lines may not match their tests"));
            self.names.truncate(tests);
            self.texts.truncate(tests);
        }
    }

    /// The text of each of the coverage's tests.
    pub fn joined(
        mut self,
        coverage: &Coverage,
        path: &Path,
        log: &mut Log,
    ) -> Result<Vec<String>> {
        self.set_aside_spare_lines(coverage, path, log);
        coverage
            .known()
            .rename(&mut self.names, self.are_numbered, path, log)?;
        if let unknown @ [_, ..] = &coverage.known().unknown(&self.names)[..] {
            return Err(mismatch!(
                "names tests that the coverage lacks: {}; give both the same tests",
                some_of(unknown)
            )
            .of(path));
        }
        let mut by_name: HashMap<String, String> = self.names.into_iter().zip(self.texts).collect();
        if let lacking @ 1.. = coverage.tests.len() - by_name.len() {
            log.note(
                path,
                format!("lacks {}, taken to have no text", counted(lacking, "test")),
            );
        }
        Ok(coverage
            .tests
            .iter()
            .map(|test| by_name.remove(test).unwrap_or_default())
            .collect())
    }
}

//! Gathers the tests and elements of one or more files, within the limits.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use forerun_model::Matrix;
use forerun_model::limits::{self, Limit};

use super::{Coverage, Format, Options};
use crate::error::{ReadError, Result, quoted};
use crate::names::{NameList, Names};

pub struct Collector<'a> {
    pub options: Options<'a>,
    pub files: Vec<PathBuf>,
    pub formats: Vec<Format>,
    pub notes: Vec<String>,
    pub costs: Option<Vec<f64>>,
    pub has_criteria: bool,
    /// An empty file, which only lcov leaves for a test.
    pub empty_file: Option<PathBuf>,
    /// The file or folder after which a test is named.
    namesakes: HashMap<usize, PathBuf>,
    tests: Names,
    elements: Names,
    rows: Vec<Vec<u32>>,
    points: usize,
}

/// What the formats with several criteria can be asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Criterion {
    Statement,
    Decision,
    Function,
}

fn within(limit: Limit, count: usize) -> Result<(), String> {
    limit.check(count).map_err(|error| error.to_string())
}

impl<'a> Collector<'a> {
    pub fn new(options: Options<'a>) -> Self {
        Self {
            options,
            files: Vec::new(),
            formats: Vec::new(),
            notes: Vec::new(),
            costs: None,
            has_criteria: false,
            empty_file: None,
            namesakes: HashMap::new(),
            tests: Names::default(),
            elements: Names::default(),
            rows: Vec::new(),
            points: 0,
        }
    }

    pub fn criterion(&mut self, path: &Path) -> Result<Criterion> {
        self.has_criteria = true;
        match self.options.criterion.to_ascii_lowercase().as_str() {
            "statement" => Ok(Criterion::Statement),
            "decision" => Ok(Criterion::Decision),
            "function" => Ok(Criterion::Function),
            other => Err(ReadError::of(
                path,
                format!("has no criterion `{other}`: choose `statement`, `decision` or `function`"),
            )),
        }
    }

    pub fn test_count(&self) -> usize {
        self.rows.len()
    }

    pub fn test(&mut self, name: &[u8]) -> Result<usize, String> {
        let test = self.tests.number(name) as usize;
        if test == self.rows.len() {
            check_test_name(name)?;
            within(limits::TESTS, test + 1)?;
            self.rows.push(Vec::new());
        }
        Ok(test)
    }

    /// A further test, named by its number.
    pub fn next_test(&mut self) -> Result<usize, String> {
        self.test((self.rows.len() + 1).to_string().as_bytes())
    }

    /// The test that a file or folder stands for.
    pub fn test_named_after(&mut self, path: &Path, name: &str) -> Result<usize> {
        let test = self
            .test(name.as_bytes())
            .map_err(|message| ReadError::of(path, message))?;
        match self.namesakes.insert(test, path.to_owned()) {
            Some(other) if other != path => Err(ReadError::of(
                path,
                format!(
                    "would be the test `{name}`, as {} is: give each test's coverage its own name",
                    other.display()
                ),
            )),
            _ => Ok(test),
        }
    }

    pub fn element(&mut self, name: &[u8]) -> Result<u32, String> {
        let element = self.elements.number(name);
        within(limits::ELEMENTS, self.elements.len())?;
        Ok(element)
    }

    pub fn cover(&mut self, test: usize, elements: &[u32]) -> Result<(), String> {
        self.points += elements.len();
        within(limits::POINTS, self.points)?;
        self.rows[test].extend_from_slice(elements);
        Ok(())
    }

    /// Makes an element known, and covered by `test` if `is_covered`.
    pub fn record(&mut self, test: usize, element: &[u8], is_covered: bool) -> Result<(), String> {
        let element = [self.element(element)?];
        self.cover(test, &element[..usize::from(is_covered)])
    }

    /// As [`Self::record`], for many elements and the test that covers each, if one does.
    pub fn record_all(
        &mut self,
        elements: &NameList,
        tests: &[Option<usize>],
    ) -> Result<(), String> {
        let elements = self.elements.numbers(elements);
        within(limits::ELEMENTS, self.elements.len())?;
        elements
            .into_iter()
            .zip(tests)
            .try_for_each(|(element, test)| {
                test.map_or(Ok(()), |test| self.cover(test, &[element]))
            })
    }

    pub fn finish(self, path: &Path) -> Result<Coverage> {
        if let Some(empty) = self
            .empty_file
            .filter(|_| !self.formats.contains(&Format::Lcov))
        {
            return Err(ReadError::of(
                &empty,
                "is empty: collect or export it again",
            ));
        }
        let Some(&format) = self.formats.first() else {
            return Err(ReadError::of(
                path,
                "holds no coverage: name a coverage file, or a folder with a file or folder for each test",
            ));
        };
        if self.rows.is_empty() {
            return Err(ReadError::of(
                path,
                "has no tests: it may be truncated, so collect or export it again",
            ));
        }
        if self.rows.len() == 1 && self.namesakes.len() == 1 {
            let cure = "collect each test's coverage apart, as a `TN:` section, a file or a folder, and name them all";
            return Err(ReadError::of(
                path,
                format!("has no per-test data, only one total: {cure}"),
            ));
        }
        if self.formats.len() > 1
            && self
                .formats
                .iter()
                .any(|&format| format.is_positional() || format == Format::Gzoltar)
        {
            return Err(ReadError::of(
                path,
                "cannot be united with other files, since tests go by position: name one file",
            ));
        }
        if self.has_criteria && self.elements.len() == 0 {
            let criterion = self.options.criterion;
            return Err(ReadError::of(
                path,
                format!(
                    "has no {criterion} data: collect it (branches must be asked for), or choose another criterion"
                ),
            ));
        }
        Ok(Coverage {
            tests: (0..self.rows.len())
                .map(|test| String::from_utf8_lossy(self.tests.name(test)).into_owned())
                .collect(),
            matrix: Matrix::from_rows(self.elements.len(), self.rows),
            costs: self.costs,
            has_criteria: self.has_criteria,
            files: self.files,
            notes: self.notes,
            elements: self.elements,
            format,
        })
    }
}

/// A name must come back as it is, on a line of its own.
pub fn check_test_name(name: &[u8]) -> Result<&str, String> {
    match std::str::from_utf8(name) {
        Err(_) => Err(format!(
            "the name {} is not UTF-8 text: save the file as UTF-8",
            quoted(name)
        )),
        Ok(name) if name.trim().is_empty() => Err("a test has no name: give it one".into()),
        Ok(name) if name.contains(['\n', '\r', '\0']) => Err(format!(
            "the name {} runs over its line: close the quote, or rename the test",
            quoted(name)
        )),
        Ok(name) => Ok(name),
    }
}

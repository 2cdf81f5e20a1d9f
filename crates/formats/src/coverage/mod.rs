//! Which test covers what, from any supported format.

pub(crate) mod collector;
mod coverage_py;
mod detect;
mod folder;
mod gcov;
pub(crate) mod gzoltar;
mod lcov;
mod lists;
mod matrix;
mod pairs;
mod raise;

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use forerun_model::Matrix;
use serde::{Deserialize, Serialize};

use crate::error::{ReadError, Result, counted_tests, quoted, some_of};
use crate::names::Names;
use crate::spelling;
use collector::Collector;
pub use folder::find_table;
pub use matrix::write_matrix;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// A test a row.
    Matrix,
    /// A test a column.
    Transposed,
    Pairs,
    #[serde(alias = "fast", alias = "aga")]
    Lists,
    #[serde(alias = "modificare")]
    Raise,
    Gzoltar,
    Lcov,
    Gcov,
    CoveragePy,
}

impl Format {
    /// Whether its tests have numbers for names.
    pub(crate) fn is_positional(self) -> bool {
        matches!(self, Self::Lists | Self::Raise)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    pub criterion: &'a str,
    /// Detected, where it is not given.
    pub format: Option<Format>,
    /// Accept coverage.py data in which no two tests share a line.
    pub allow_disjoint: bool,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            criterion: "statement",
            format: None,
            allow_disjoint: false,
        }
    }
}

/// Named tests, with a row of the matrix and perhaps a cost for each.
#[derive(Debug)]
pub struct Coverage {
    pub tests: Vec<String>,
    pub matrix: Matrix,
    pub costs: Option<Vec<f64>>,
    /// Whether the criterion chose among several that the input has.
    pub has_criteria: bool,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
    /// What the user should know about the reading.
    pub notes: Vec<String>,
    elements: Names,
    pub(crate) format: Format,
}

impl Coverage {
    /// Reads files and folders, and unites the tests of one name.
    pub fn read(paths: &[PathBuf], options: Options) -> Result<Self> {
        let mut collector = Collector::new(options);
        for path in paths {
            match path.is_dir() {
                true => folder::read(path, paths.len() > 1, &mut collector)?,
                false => detect::read_file(path, None, &mut collector)?,
            }
        }
        collector.finish(paths.first().map_or(Path::new(""), PathBuf::as_path))
    }

    /// Reads which of these tests detect which faults, from any format that coverage may have.
    pub fn read_faults(&mut self, path: &Path) -> Result<Matrix> {
        let mut faults = Self::read(&[path.to_owned()], Options::default())?;
        if faults.format.is_positional()
            || (self.format.is_positional()
                && faults.positions_of(&self.tests).all(|row| row.is_none()))
        {
            if faults.tests.len() != self.tests.len() {
                let (found, expected) = (faults.tests.len(), self.tests.len());
                return Err(ReadError::of(
                    path,
                    format!(
                        "has {found} tests and the coverage has {expected}, so they cannot be joined by position"
                    ),
                ));
            }
            faults.tests.clone_from(&self.tests);
        }
        self.respell(&mut faults.tests, path);
        let absent: Vec<&String> = self
            .tests
            .iter()
            .zip(faults.positions_of(&self.tests))
            .filter(|(_, row)| row.is_none())
            .map(|(test, _)| test)
            .collect();
        let found = self.tests.len() - absent.len();
        if found == 0 {
            return Err(no_match(path, &faults.tests[0], &self.tests[0]));
        }
        if !absent.is_empty() && faults.format != Format::Pairs {
            self.notes.push(format!(
                "{}: lacks {}, taken to detect nothing: {}",
                path.display(),
                counted_tests(absent.len()),
                some_of(&absent)
            ));
        }
        if found < faults.tests.len() {
            self.notes.push(format!(
                "{}: names {} that the suite lacks",
                path.display(),
                counted_tests(faults.tests.len() - found)
            ));
        }
        self.files.append(&mut faults.files);
        self.notes.append(&mut faults.notes);
        Ok(faults.rows_of(&self.tests))
    }

    pub(crate) fn respell<'a>(
        &mut self,
        names: impl IntoIterator<Item = &'a mut String>,
        path: &Path,
    ) {
        if let count @ 1.. = spelling::respell(names, &self.tests) {
            let tests = counted_tests(count);
            self.notes.push(format!(
                "{}: names {tests} in another letter case or form of accent",
                path.display()
            ));
        }
    }

    /// The rows of `tests`, in that order. An unknown test covers nothing.
    pub fn rows_of(&self, tests: &[String]) -> Matrix {
        let row = |position: Option<usize>| {
            position
                .map_or(&[][..], |row| self.matrix.row(row))
                .iter()
                .copied()
        };
        Matrix::from_rows(self.matrix.width(), self.positions_of(tests).map(row))
    }

    /// Where each of `tests` is among these.
    pub fn positions_of<'a>(&'a self, tests: &'a [String]) -> impl Iterator<Item = Option<usize>> {
        let known: HashMap<&String, usize> = self.tests.iter().zip(0..).collect();
        tests.iter().map(move |test| known.get(test).copied())
    }

    /// What the input calls a column of the matrix.
    pub fn element(&self, column: usize) -> Cow<'_, str> {
        String::from_utf8_lossy(self.elements.name(column))
    }

    /// Whether the input names even the tests that cover nothing.
    pub fn names_every_test(&self) -> bool {
        !matches!(self.format, Format::Pairs | Format::CoveragePy)
    }
}

pub(crate) fn no_match(path: &Path, its_name: &str, known_name: &str) -> ReadError {
    let (its_name, known_name) = (quoted(its_name), quoted(known_name));
    let cure = "use a file from the same suite, with the same test names";
    ReadError::of(
        path,
        format!(
            "matches no test: it has names like {its_name}, and the coverage has names like {known_name}; {cure}"
        ),
    )
}

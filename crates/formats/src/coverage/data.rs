//! Coverage once it is read.

use std::borrow::Cow;
use std::collections::HashMap;

use forerun_model::{Matrix, SourceMap};

use super::options::Format;
use crate::known_tests::KnownTests;
use crate::names::Names;
use crate::numbers::whole;
use crate::sources::split_location;

/// Named tests, with a row of the matrix and perhaps a cost for each.
#[derive(Debug)]
pub struct Coverage {
    /// The tests' names, in their original order.
    pub tests: Vec<String>,
    /// A row for each test, and a column for each element.
    pub matrix: Matrix,
    /// What each test costs.
    pub costs: Option<Vec<f64>>,
    /// Whether the criterion chose among several that the input has.
    pub has_criteria: bool,
    pub(crate) elements: Names,
    pub(crate) format: Format,
    pub(crate) are_tests_numbered: bool,
    /// Whether this is coverage.py data with so few tests that `sysmon` may have lost the others.
    pub(crate) may_have_lost_tests: bool,
}

impl Coverage {
    /// Tests of which no coverage is known. `are_numbered` says that their names are only positions.
    pub fn of_names(tests: Vec<String>, are_numbered: bool) -> Self {
        Self {
            matrix: Matrix::without_columns(tests.len()),
            tests,
            costs: None,
            has_criteria: false,
            elements: Names::default(),
            format: Format::Matrix,
            are_tests_numbered: are_numbered,
            may_have_lost_tests: false,
        }
    }

    /// Whether the input has no names, so that the tests are called 1, 2, 3 and so on.
    pub fn are_tests_numbered(&self) -> bool {
        self.are_tests_numbered
    }

    /// The rows of `tests`, in that order. An unknown test covers nothing.
    pub fn rows_of(&self, tests: &[String]) -> Matrix {
        let mut matrix = Matrix::new(self.matrix.width());
        for position in self.positions_of(tests) {
            matrix.push(
                position
                    .map_or(&[][..], |row| self.matrix.row(row))
                    .iter()
                    .copied(),
            );
        }
        matrix
    }

    /// For each column, whether some test reaches it.
    pub(crate) fn reached(&self) -> Vec<bool> {
        let mut reached = vec![false; self.matrix.width()];
        for &column in self.matrix.rows().flatten() {
            reached[column as usize] = true;
        }
        reached
    }

    /// Where each of `tests` is among these.
    pub fn positions_of(&self, tests: &[String]) -> Vec<Option<usize>> {
        let known: HashMap<&String, usize> = self.tests.iter().zip(0..).collect();
        tests.iter().map(|test| known.get(test).copied()).collect()
    }

    /// What the input calls a column of the matrix.
    pub fn element(&self, column: usize) -> Cow<'_, str> {
        String::from_utf8_lossy(self.elements.name(column))
    }

    /// Whether the input names even the tests that cover nothing.
    pub fn names_every_test(&self) -> bool {
        !matches!(
            self.format,
            Format::Pairs | Format::CoveragePy | Format::Pit | Format::Junit
        )
    }

    /// The file and line of each element whose name starts with `file:line`.
    pub fn source_map(&self) -> SourceMap {
        let mut map = SourceMap::default();
        for element in 0..self.matrix.width() {
            let Some((file, place)) = split_location(self.elements.name(element)) else {
                continue;
            };
            let digits = place
                .iter()
                .take_while(|byte| byte.is_ascii_digit())
                .count();
            if let Some(line) = whole(&place[..digits]) {
                map.add(&String::from_utf8_lossy(file), line, element as u32);
            }
        }
        map
    }

    /// Adds a test that covers nothing.
    pub fn add_idle_test(&mut self, name: String) {
        self.tests.push(name);
        self.matrix.push([]);
    }

    pub(crate) fn known(&self) -> KnownTests<'_> {
        KnownTests {
            tests: &self.tests,
            are_numbered: self.are_tests_numbered,
        }
    }
}

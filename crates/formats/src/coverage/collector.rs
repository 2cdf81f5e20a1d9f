//! Gathers the tests and elements of one or more files, within the limits.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use forerun_model::{Matrix, limits};
use forerun_wording::quoted;

use super::data::Coverage;
use super::options::{Criterion, Format, Options};
use crate::error::{InFile, Problem, Result, ambiguous, invalid};
use crate::log::Log;
use crate::names::{NameList, Names};
use crate::sources::{Checkout, unify_files};
use crate::spelling::check_test_name;
use crate::table::headings::is_one_of;

pub struct Collector<'a> {
    pub options: Options<'a>,
    pub log: &'a mut Log,
    /// The coverage's tests, while their faults are read.
    pub known_tests: &'a [String],
    pub formats: Vec<Format>,
    /// Describes each row, column or file that was left out.
    pub set_aside: Vec<String>,
    pub costs: Option<Vec<f64>>,
    pub has_criteria: bool,
    pub are_tests_numbered: bool,
    pub may_have_lost_tests: bool,
    /// The file or folder after which a test is named.
    namesakes: HashMap<usize, PathBuf>,
    tests: Names,
    elements: Names,
    rows: Vec<Vec<u32>>,
    points: usize,
}

impl<'a> Collector<'a> {
    pub fn new(options: Options<'a>, known_tests: &'a [String], log: &'a mut Log) -> Self {
        Self {
            options,
            log,
            known_tests,
            formats: Vec::new(),
            set_aside: Vec::new(),
            costs: None,
            has_criteria: false,
            are_tests_numbered: false,
            may_have_lost_tests: false,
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
            other => Err(invalid!(
                "has no criterion `{other}`: choose `statement`, `decision` or `function`"
            )
            .of(path)),
        }
    }

    pub fn test_count(&self) -> usize {
        self.rows.len()
    }

    pub fn test(&mut self, name: &[u8]) -> Result<usize, Problem> {
        let test = self.tests.number(name) as usize;
        if test == self.rows.len() {
            check_test_name(name)?;
            limits::TESTS.check(test + 1)?;
            self.rows.push(Vec::new());
        }
        Ok(test)
    }

    /// A further test, named by its number.
    pub fn next_test(&mut self) -> Result<usize, Problem> {
        self.are_tests_numbered = true;
        self.test((self.rows.len() + 1).to_string().as_bytes())
    }

    /// The test that a file or folder stands for.
    pub fn test_named_after(&mut self, path: &Path, name: &str) -> Result<usize> {
        let test = self.test(name.as_bytes()).in_file(path)?;
        match self.namesakes.insert(test, path.to_owned()) {
            Some(other) if other != path => Err(invalid!(
                "would be the test `{name}`, as {} is: give each test's coverage its own name",
                other.display()
            )
            .of(path)),
            _ => Ok(test),
        }
    }

    pub fn element(&mut self, name: &[u8]) -> Result<u32, Problem> {
        let element = self.elements.number(name);
        limits::ELEMENTS.check(self.elements.len())?;
        Ok(element)
    }

    /// As [`Self::element`], for a name that no element has yet.
    pub fn new_element(&mut self, name: &[u8]) -> Result<u32, Problem> {
        let element = self.elements.add_new(name);
        limits::ELEMENTS.check(self.elements.len())?;
        Ok(element)
    }

    pub fn cover(&mut self, test: usize, elements: &[u32]) -> Result<(), Problem> {
        self.points += elements.len();
        limits::POINTS.check(self.points)?;
        self.rows[test].extend_from_slice(elements);
        Ok(())
    }

    /// Makes an element known, and covered by `test` if `is_covered`.
    pub fn record(&mut self, test: usize, element: &[u8], is_covered: bool) -> Result<(), Problem> {
        let element = self.element(element)?;
        if is_covered {
            self.cover(test, &[element])
        } else {
            Ok(())
        }
    }

    /// As [`Self::record`], for many elements and the test that covers each, if one does.
    pub fn record_all(
        &mut self,
        elements: &NameList,
        tests: &[Option<usize>],
    ) -> Result<(), Problem> {
        let elements = self.elements.numbers(elements);
        limits::ELEMENTS.check(self.elements.len())?;
        for (element, test) in elements.into_iter().zip(tests) {
            if let Some(test) = test {
                self.cover(*test, &[element])?;
            }
        }
        Ok(())
    }

    /// Returns the coverage, and what was set aside.
    pub fn finish(mut self) -> Result<(Coverage, Vec<String>), Problem> {
        let format = self.check()?;
        let checkout = Checkout::new(self.options.working_folder, self.options.roots);
        unify_files(&mut self.elements, &mut self.rows, &checkout)?;
        let mut matrix = Matrix::new(self.elements.len());
        matrix.reserve(self.points);
        for row in self.rows {
            matrix.push(row);
        }
        let coverage = Coverage {
            tests: self.tests.texts(),
            matrix,
            costs: self.costs,
            has_criteria: self.has_criteria,
            elements: self.elements,
            format,
            are_tests_numbered: self.are_tests_numbered,
            may_have_lost_tests: self.may_have_lost_tests,
        };
        for &test in self.namesakes.keys() {
            check_is_no_merge(&coverage, test)?;
        }
        Ok((coverage, self.set_aside))
    }

    fn check(&self) -> Result<Format, Problem> {
        let Some(&format) = self.formats.first() else {
            return Err(invalid!(
                "holds no coverage: name a coverage file, or a folder with a file or folder for each test"
            ));
        };
        if self.rows.is_empty() {
            return Err(invalid!(
                "has no tests: it may be truncated, so collect or export it again"
            ));
        }
        if self.rows.len() == 1 && self.namesakes.len() == 1 && !self.options.is_one_test {
            return Err(invalid!(
                "has no per-test data, only one total: collect each test's coverage apart, as a \
                 `TN:` section, a file or a folder, and name them all"
            ));
        }
        if self.formats.len() > 1
            && (self.are_tests_numbered || self.formats.contains(&Format::Gzoltar))
        {
            return Err(invalid!(
                "cannot be united with other files, since tests go by position: name one file"
            ));
        }
        if self.has_criteria && self.elements.len() == 0 {
            return Err(invalid!(
                "has no {} data: collect it (branches must be asked for), or choose another criterion",
                self.options.criterion
            ));
        }
        Ok(format)
    }
}

/// Refuses a tracefile that merges all the others. Users often leave one in the tests' folder.
fn check_is_no_merge(coverage: &Coverage, test: usize) -> Result<(), Problem> {
    let name = &coverage.tests[test];
    if !is_one_of(
        name.as_bytes(),
        &["total", "all", "merged", "combined", "coverage", "lcov"],
    ) {
        return Ok(());
    }
    let own = coverage.matrix.row(test);
    if coverage.tests.len() > 2
        && coverage
            .matrix
            .rows()
            .flatten()
            .all(|element| own.binary_search(element).is_ok())
    {
        return Err(ambiguous!(
            "{} covers all that the others do, so it may be their total: remove it, or rename it",
            quoted(name)
        ));
    }
    Ok(())
}

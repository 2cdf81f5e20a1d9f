//! What a user can say about how coverage is read.

use std::path::Path;

use serde::{Deserialize, Serialize};

/// A kind of file that holds coverage or faults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// A table with a test a row.
    Matrix,
    /// A table with a test a column.
    Transposed,
    /// A table with a test and an element in each row.
    #[serde(alias = "major")]
    Pairs,
    /// A test a line, as the ids of its elements.
    #[serde(alias = "fast", alias = "aga")]
    Lists,
    /// A test a line, as one string of 0s and 1s.
    Bits,
    /// A requirement a row, with sums in the last row and column.
    #[serde(alias = "modificare")]
    Raise,
    /// GZoltar's `matrix.txt`.
    Gzoltar,
    /// lcov's tracefiles.
    Lcov,
    /// gcov's JSON.
    Gcov,
    /// coverage.py's database.
    CoveragePy,
    /// PIT's `mutations.xml`, with the full mutation matrix.
    Pit,
    /// Stryker's JSON report.
    Stryker,
    /// Faults as a folder with JUnit XML for each mutant.
    Junit,
    /// SelectQA's `X_coverage.txt`, beside its `X_costs.txt`.
    Selectqa,
    /// FAST's fault matrix.
    Pickle,
    /// The numbers of the tests that reveal one fault, as FAST-R has them.
    Revealing,
}

impl Format {
    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::Matrix => "a matrix",
            Self::Transposed => "a transposed matrix",
            Self::Pairs => "pairs",
            Self::Lists => "lists of ids",
            Self::Bits => "bit strings",
            Self::Raise => "a RAISE matrix",
            Self::Gzoltar => "a GZoltar matrix",
            Self::Lcov => "lcov data",
            Self::Gcov => "gcov data",
            Self::CoveragePy => "coverage.py data",
            Self::Pickle => "a pickle",
            Self::Revealing => "the tests that reveal one fault",
            Self::Selectqa => "SelectQA's lists",
            Self::Pit => "a PIT matrix",
            Self::Stryker => "Stryker's report",
            Self::Junit => "JUnit XML for each mutant",
        }
    }
}

/// How to read coverage or faults.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// Which coverage to take, where the input has several.
    pub criterion: &'a str,
    /// Detected, where it is not given.
    pub format: Option<Format>,
    /// Accept coverage.py data in which tests share almost no lines.
    pub allow_disjoint: bool,
    /// Whether the input is known to be one test's, and so is no total of many.
    pub is_one_test: bool,
    /// The project's folder on each machine that measured it.
    pub roots: &'a [String],
    /// A folder in a checkout of the project, whose files help to tell source paths apart.
    pub working_folder: Option<&'a Path>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            criterion: "statement",
            format: None,
            allow_disjoint: false,
            is_one_test: false,
            roots: &[],
            working_folder: None,
        }
    }
}

/// What the formats with several criteria can be asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Criterion {
    Statement,
    Decision,
    Function,
}

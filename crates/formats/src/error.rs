//! What went wrong with a file, and where.

use std::path::{Path, PathBuf};

use forerun_model::limits::PastLimit;

pub type Result<T, E = ReadError> = std::result::Result<T, E>;

/// Why a file was refused.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {problem}", path.display(), line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub struct ReadError {
    /// The file or folder.
    pub path: PathBuf,
    /// The line, from 1, if one is to blame.
    pub line: Option<u64>,
    /// What is wrong there.
    pub problem: Problem,
}

/// What is wrong with a file. Each text names the cause, and then the cure.
#[derive(Debug, thiserror::Error)]
pub enum Problem {
    /// The system cannot open or read it.
    #[error("cannot be read: {0}")]
    Unreadable(#[from] std::io::Error),
    /// It is larger than forerun accepts.
    #[error(transparent)]
    PastLimit(#[from] PastLimit),
    /// It breaks the rules of its format, or lacks what is needed.
    #[error("{0}")]
    Invalid(String),
    /// It has several readings.
    #[error("{0}")]
    Ambiguous(String),
    /// It does not fit another file.
    #[error("{0}")]
    Mismatch(String),
}

impl Problem {
    /// This problem, in the file as a whole.
    pub fn of(self, path: &Path) -> ReadError {
        ReadError {
            path: path.to_owned(),
            line: None,
            problem: self,
        }
    }

    /// This problem, in one line of a file.
    pub fn at(self, path: &Path, line: u64) -> ReadError {
        ReadError {
            path: path.to_owned(),
            line: Some(line),
            problem: self,
        }
    }
}

/// Gives an error the file that it is about.
pub trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<Problem>> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|error| error.into().of(path))
    }
}

macro_rules! invalid {
    ($($text:tt)*) => { $crate::error::Problem::Invalid(format!($($text)*)) };
}

macro_rules! ambiguous {
    ($($text:tt)*) => { $crate::error::Problem::Ambiguous(format!($($text)*)) };
}

macro_rules! mismatch {
    ($($text:tt)*) => { $crate::error::Problem::Mismatch(format!($($text)*)) };
}

pub(crate) use {ambiguous, invalid, mismatch};

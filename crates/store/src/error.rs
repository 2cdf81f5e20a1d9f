//! Why results could not be stored or opened.

use std::fmt::Display;
use std::path::{Path, PathBuf};

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

/// Why results could not be stored or opened. Each variant starts with the file or folder.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// The folder is not what the command needs. Nothing was changed.
    #[error("{path}: {1}", path = .0.display())]
    Refused(PathBuf, String),
    /// A stored file has changed since it was written.
    #[error("{path}: is not as forerun wrote it ({1}): restore it, or run the experiment again", path = .0.display())]
    Damaged(PathBuf, String),
    /// The system could not read or write.
    #[error("{path}: {1}", path = .0.display())]
    Io(PathBuf, std::io::Error),
}

impl StoreError {
    /// A refusal of this file or folder.
    pub fn refused(path: &Path, message: impl Into<String>) -> Self {
        Self::Refused(path.to_owned(), message.into())
    }

    /// A refusal of a file that has changed.
    pub fn damaged(path: &Path, cause: impl Display) -> Self {
        Self::Damaged(path.to_owned(), cause.to_string())
    }
}

/// Gives an I/O error its path.
pub trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for std::io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| StoreError::Io(path.to_owned(), cause))
    }
}

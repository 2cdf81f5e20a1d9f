//! What can go wrong in a user's project.

use std::path::PathBuf;

use forerun_formats::ReadError;

/// Why results could not be recorded.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file was refused.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// What is remembered cannot be used.
    #[error(transparent)]
    State(#[from] StateError),
}

/// Why what is remembered cannot be used. Each variant starts with the folder or file.
#[derive(Debug, thiserror::Error)]
pub enum StateError {
    /// There is nothing.
    #[error("nothing is remembered in {}: run `forerun test` or `forerun record` first", .0.display())]
    Missing(PathBuf),
    /// A later release wrote it.
    #[error("{path} has format {1}, which is newer than this forerun's: upgrade forerun", path = .0.display())]
    Newer(PathBuf, u64),
    /// It is not as forerun wrote it.
    #[error("{} is damaged", .0.display())]
    Damaged(PathBuf),
    /// It would have more tests than forerun takes.
    #[error("{path} cannot take these results: {1}", path = .0.display())]
    Full(PathBuf, forerun_model::limits::PastLimit),
    /// The system could not read or write.
    #[error("{path}: {1}", path = .0.display())]
    Io(PathBuf, std::io::Error),
}

/// Why git cannot tell what has changed.
#[derive(Clone, Debug, thiserror::Error)]
pub enum GitError {
    #[error("git cannot be started ({0})")]
    Start(String),
    #[error("git says \"{0}\"")]
    Failed(String),
    #[error("git does not know the base `{0}`")]
    UnknownBase(String),
    #[error("git has no base to compare with (name one with --base, or fetch more history)")]
    NoBase,
}

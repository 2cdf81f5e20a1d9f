//! What can go wrong in a user's project.

use std::path::PathBuf;

use forerun_formats::ReadError;

/// Why a command could not be done. `forerun test` gives only the first three.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The test command, by its first word, could not be started.
    #[error("`{0}` cannot be started: {1}")]
    Start(String, std::io::Error),
    /// A file was refused.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// A dry run could not learn the tests.
    #[error("the tests cannot be listed: {0}")]
    Unlisted(String),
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
    /// The system could not read or write.
    #[error("{path}: {1}", path = .0.display())]
    Io(PathBuf, std::io::Error),
}

/// Why a runner could not be steered. The tests then run as the user's command has them.
#[derive(Debug, thiserror::Error)]
pub enum Obstacle {
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("its answer is not as expected ({0})")]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("`{0}` failed")]
    Failed(String),
    #[error("{0}")]
    Unsupported(&'static str),
}

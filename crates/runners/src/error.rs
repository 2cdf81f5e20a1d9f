//! Why a runner does not do what forerun asks of it.

use forerun_formats::ReadError;

/// Why a runner does not do what forerun asks of it. The user's command then runs as it is.
#[derive(Debug, thiserror::Error)]
pub enum Obstacle {
    /// A program could not be started, or a scratch file not be written.
    #[error("{0}")]
    Io(#[from] std::io::Error),
    /// The runner answered in an unknown form.
    #[error("its answer is not as expected ({0})")]
    Json(#[from] serde_json::Error),
    /// The runner's report was refused.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// A program failed.
    #[error("`{program}` ended with exit code {code}{}{message}", if message.is_empty() { "" } else { ": " })]
    Failed {
        /// Its first words.
        program: String,
        /// Its exit code.
        code: i32,
        /// Some of what it printed, on one line.
        message: String,
    },
    /// This source file is newer than the program that was measured.
    #[error("{0} has changed since it was built")]
    Outdated(String),
    /// The command asks for something that forerun's own runs would disturb.
    #[error("{0}")]
    Unsupported(String),
}

//! What went wrong with a file, and where.

use std::fmt::Display;
use std::path::{Path, PathBuf};

pub type Result<T, E = ReadError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
#[error("{}{}: {message}", path.display(), line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub struct ReadError {
    pub path: PathBuf,
    pub line: Option<u64>,
    pub message: String,
}

impl ReadError {
    pub fn of(path: &Path, message: impl Display) -> Self {
        Self {
            path: path.to_owned(),
            line: None,
            message: message.to_string(),
        }
    }

    pub fn at(path: &Path, line: u64, message: impl Display) -> Self {
        Self {
            line: Some(line),
            ..Self::of(path, message)
        }
    }
}

/// A piece of a file, short and plain enough for a message.
pub fn quoted(bytes: impl AsRef<[u8]>) -> String {
    const MOST: usize = 200;
    let bytes = bytes.as_ref();
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(MOST)])
        .replace(char::is_control, "\u{FFFD}");
    format!("`{text}{}`", if bytes.len() > MOST { "…" } else { "" })
}

pub fn counted_tests(count: usize) -> String {
    format!("{count} test{}", if count == 1 { "" } else { "s" })
}

/// The first few of `names`, for a message.
pub fn some_of<T: AsRef<[u8]>>(names: &[T]) -> String {
    const SHOWN: usize = 3;
    let shown: Vec<String> = names.iter().take(SHOWN).map(quoted).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

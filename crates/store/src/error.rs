use std::path::{Path, PathBuf};

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// The folder is not what the command needs. Nothing was changed.
    #[error("{}: {message}", path.display())]
    Refused { path: PathBuf, message: String },
    #[error("{}: {cause}", path.display())]
    Io {
        path: PathBuf,
        cause: std::io::Error,
    },
}

impl StoreError {
    pub fn refused(path: &Path, message: impl Into<String>) -> Self {
        Self::Refused {
            path: path.to_owned(),
            message: message.into(),
        }
    }
}

/// Gives an I/O error its path.
pub trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for std::io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| StoreError::Io {
            path: path.to_owned(),
            cause,
        })
    }
}

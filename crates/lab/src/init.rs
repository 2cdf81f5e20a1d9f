//! `init`: writes bundled files, and never over a user's.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use forerun_store::StoreError;

use crate::error::Error;

/// Writes the files that are missing, and returns how many. If one is there and differs, none is written.
pub fn init(files: &[(PathBuf, &[u8])]) -> Result<usize, Error> {
    let mut missing = Vec::new();
    for (path, bytes) in files {
        if path.symlink_metadata().is_err() {
            missing.push((path, bytes));
        } else if !fs::read(path).is_ok_and(|found| found == *bytes) {
            let message = "exists and differs from the bundled file: nothing was written, so move it or choose another folder";
            return Err(StoreError::refused(path, message).into());
        }
    }
    for (path, bytes) in &missing {
        write(path, bytes).map_err(|error| Error::Io(path.into(), error))?;
    }
    Ok(missing.len())
}

fn write(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
    let mut options = File::options();
    #[cfg(unix)]
    if bytes.starts_with(b"#!") {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
    }
    options
        .write(true)
        .create_new(true)
        .open(path)?
        .write_all(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_missing_files_are_written_and_none_if_one_differs() {
        let folder = tempfile::tempdir().unwrap();
        let file = |name: &str, text: &'static str| (folder.path().join(name), text.as_bytes());
        assert_eq!(init(&[file("a/one", "1")]).unwrap(), 1);
        assert_eq!(init(&[file("a/one", "1"), file("two", "2")]).unwrap(), 1);
        assert!(init(&[file("three", "3"), file("two", "other")]).is_err());
        assert!(!folder.path().join("three").exists());
        assert_eq!(fs::read(folder.path().join("two")).unwrap(), b"2");
    }
}

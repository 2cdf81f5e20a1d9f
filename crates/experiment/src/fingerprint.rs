//! Hashes of what rows depend on.

use std::fs::File;
use std::path::{Path, PathBuf};

use forerun_formats::{Log, Problem, ReadError};
use serde_json::{Value, json};
use sha2::{Digest as _, Sha256};

/// A SHA-256, as text.
pub type Digest = String;

pub fn of(value: &Value) -> Digest {
    format!("{:x}", Sha256::digest(value.to_string()))
}

/// The bytes that a reader parsed, each file with its place under the `given` paths. Where those
/// paths themselves are does not count.
pub fn of_files(given: &[PathBuf], log: &Log) -> Digest {
    let mut files = Vec::new();
    for (path, hash) in log.hashes() {
        let place = given.iter().enumerate().find_map(|(index, given)| {
            Some((index, path.strip_prefix(given).ok()?.to_string_lossy()))
        });
        files.push(json!([place, hash]).to_string());
    }
    files.sort();
    of(&json!(files))
}

pub fn of_file(path: &Path) -> Result<Digest, ReadError> {
    let mut hasher = Sha256::new();
    let copied = File::open(path).and_then(|mut file| std::io::copy(&mut file, &mut hasher));
    copied.map_err(|error| Problem::from(error).of(path))?;
    Ok(format!("{:x}", hasher.finalize()))
}

pub fn of_program() -> Result<Digest, ReadError> {
    // Linux's link leads to the running program even after a build has replaced its file.
    let path = if cfg!(target_os = "linux") {
        Ok("/proc/self/exe".into())
    } else {
        std::env::current_exe()
    };
    of_file(&path.map_err(|error| Problem::from(error).of(Path::new("forerun")))?)
}

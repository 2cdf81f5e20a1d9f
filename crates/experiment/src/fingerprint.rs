//! Digests of what rows depend on.

use std::fs::File;
use std::path::Path;

use forerun_formats::{Problem, ReadError};
use forerun_model::Digest;
use serde_json::Value;
use xxhash_rust::xxh3::Xxh3;

pub fn of(value: &Value) -> Digest {
    Digest::of(value.to_string())
}

pub fn of_file(path: &Path) -> Result<Digest, ReadError> {
    let digest = File::open(path).and_then(Digest::of_stream);
    digest.map_err(|error| Problem::from(error).of(path))
}

/// The file with forerun's code: the `library`, or else the running program.
pub fn of_program(library: Option<&Path>) -> Result<Digest, ReadError> {
    let path = match library {
        Some(library) => Ok(library.to_owned()),
        // Linux's link leads to the running program even after a build has replaced its file.
        None if cfg!(target_os = "linux") => Ok("/proc/self/exe".into()),
        None => std::env::current_exe(),
    };
    // SHA-256 of so large a file would be half of a small study's time.
    let mut hasher = Xxh3::new();
    path.and_then(File::open)
        .and_then(|mut file| std::io::copy(&mut file, &mut hasher))
        .map_err(|error| Problem::from(error).of(library.unwrap_or(Path::new("forerun"))))?;
    Ok(Digest::of(hasher.digest128().to_le_bytes()))
}

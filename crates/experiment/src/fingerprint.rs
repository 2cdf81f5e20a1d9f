//! Digests of what rows depend on.

use std::fs::File;
use std::path::Path;

use forerun_formats::{Problem, ReadError};
use forerun_model::Digest;
use serde_json::Value;

pub fn of(value: &Value) -> Digest {
    Digest::of(value.to_string())
}

pub fn of_file(path: &Path) -> Result<Digest, ReadError> {
    let digest = File::open(path).and_then(Digest::of_stream);
    digest.map_err(|error| Problem::from(error).of(path))
}

/// The file with forerun's code: the `library`, or else the running program.
pub fn of_program(library: Option<&Path>) -> Result<Digest, ReadError> {
    if let Some(library) = library {
        return of_file(library);
    }
    // Linux's link leads to the running program even after a build has replaced its file.
    let path = if cfg!(target_os = "linux") {
        Ok("/proc/self/exe".into())
    } else {
        std::env::current_exe()
    };
    of_file(&path.map_err(|error| Problem::from(error).of(Path::new("forerun")))?)
}

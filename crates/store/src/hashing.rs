//! The hashes by which a manifest knows its files.

use std::fs::File;
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::error::{At, Result};

pub fn of_bytes(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

pub fn of_file(path: &Path) -> Result<String> {
    let mut hasher = Sha256::new();
    std::io::copy(&mut File::open(path).at(path)?, &mut hasher).at(path)?;
    Ok(format!("{:x}", hasher.finalize()))
}

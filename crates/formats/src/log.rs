//! The record of a reading: which files were opened, and what the user should know about them.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use forerun_model::{Digest, limits};
use serde_json::json;
use sha2::{Digest as _, Sha256};

use crate::error::{InFile, Result};

/// It is set once a reader has asked which files the project has.
pub(crate) type LooksAround = Arc<OnceLock<()>>;

/// Opens every input, and keeps the readers' notes.
#[derive(Default)]
pub struct Log {
    /// `None` where nobody needs the hashes.
    hashes: Option<Vec<(PathBuf, Arc<Mutex<Sha256>>)>>,
    notes: Vec<Note>,
    pub(crate) looks_around: LooksAround,
}

/// One thing that the user should know about a file.
#[derive(Clone, Debug)]
pub struct Note {
    /// The file or folder.
    pub path: PathBuf,
    /// What was read, set aside or assumed.
    pub text: String,
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.path.display(), self.text)
    }
}

impl Log {
    /// A log that also hashes each file, from the very bytes that its reader gets.
    pub fn hashing() -> Self {
        Self {
            hashes: Some(Vec::new()),
            ..Self::default()
        }
    }

    /// An empty log of the same kind, for a reading that runs beside this one or may be dropped.
    pub fn branch(&self) -> Self {
        Self {
            hashes: self.hashes.as_ref().map(|_| Vec::new()),
            notes: Vec::new(),
            looks_around: self.looks_around.clone(),
        }
    }

    /// Whether the reading depends on more than the files that were read.
    pub fn has_looked_around(&self) -> bool {
        self.looks_around.get().is_some()
    }

    /// The notes so far.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Each file that was read, with its SHA-256.
    pub fn hashes(&self) -> Vec<(PathBuf, Digest)> {
        let mut hashes = Vec::new();
        for (path, hasher) in self.hashes.iter().flatten() {
            let hasher = hasher.lock().expect("no reader panics").clone();
            hashes.push((path.clone(), hasher.into()));
        }
        hashes
    }

    /// The digest of all that was read, each file with its place under the `given` paths. Where
    /// those paths themselves are does not count.
    pub(crate) fn digest(&self, given: &[PathBuf]) -> Digest {
        let mut files = Vec::new();
        for (path, hash) in self.hashes() {
            let place = given.iter().enumerate().find_map(|(index, given)| {
                Some((index, path.strip_prefix(given).ok()?.to_string_lossy()))
            });
            files.push(json!([place, hash]).to_string());
        }
        files.sort();
        Digest::of(files.concat())
    }

    /// Adds the files and notes of another reading.
    pub fn append(&mut self, mut other: Self) {
        if other.has_looked_around() {
            _ = self.looks_around.set(());
        }
        self.notes.append(&mut other.notes);
        if let Some(hashes) = &mut self.hashes {
            hashes.extend(other.hashes.into_iter().flatten());
        }
    }

    /// Adds a note.
    pub fn note(&mut self, path: &Path, text: impl Into<String>) {
        self.notes.push(Note {
            path: path.to_owned(),
            text: text.into(),
        });
    }

    /// Notes what was read, and what was set aside.
    pub(crate) fn note_reading(&mut self, path: &Path, mut read: String, set_aside: &[String]) {
        const SHOWN: usize = 8;
        if !set_aside.is_empty() {
            read += "; set aside ";
            read += &set_aside[..set_aside.len().min(SHOWN)].join(", ");
        }
        if set_aside.len() > SHOWN {
            read += &format!(" and {} more", set_aside.len() - SHOWN);
        }
        self.note(path, read);
    }

    /// All of a file's bytes, as they are.
    pub fn read_bytes(&mut self, path: &Path) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut file = self.open(path)?.take(limits::FILE_BYTES.most + 1);
        file.read_to_end(&mut bytes).in_file(path)?;
        limits::FILE_BYTES.check(bytes.len()).in_file(path)?;
        Ok(bytes)
    }

    pub(crate) fn open(&mut self, path: &Path) -> Result<Box<dyn Read>> {
        let file = File::open(path).in_file(path)?;
        let size = file.metadata().in_file(path)?.len();
        limits::FILE_BYTES.check(size).in_file(path)?;
        let Some(hashes) = &mut self.hashes else {
            return Ok(Box::new(file));
        };
        let hasher = Arc::new(Mutex::new(Sha256::new()));
        hashes.push((path.to_owned(), hasher.clone()));
        Ok(Box::new(HashingReader { file, hasher }))
    }
}

struct HashingReader {
    file: File,
    hasher: Arc<Mutex<Sha256>>,
}

impl Read for HashingReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        self.hasher
            .lock()
            .expect("no reader panics")
            .update(&buffer[..length]);
        Ok(length)
    }
}

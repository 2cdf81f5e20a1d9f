//! The files of `.forerun/`. Each is replaced in one step, so a killed run leaves it whole.

use std::fs::{self, File};
use std::io::{BufReader, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use flate2::{Compression, GzBuilder};

use super::state_file::StateFile;
use super::stream::from_reader;
use crate::error::StateError;

pub const FOLDER: &str = ".forerun";
/// The version of the files' format, which the file `format` holds.
const FORMAT: u64 = 2;
/// No file that forerun writes is larger, once it is decompressed.
const MOST_BYTES: u64 = 1 << 30;

pub struct StateFolder {
    pub path: PathBuf,
    /// The folder of the project that it is about.
    pub root: PathBuf,
}

pub struct Lock {
    _file: File,
}

impl StateFolder {
    fn io(&self) -> impl Fn(std::io::Error) -> StateError {
        |error| StateError::Io(self.path.clone(), error)
    }

    /// `None` if there is no such file.
    fn open(&self, name: &str) -> Result<Option<File>, StateError> {
        let path = self.path.join(name);
        match path.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Ok(found) if found.is_file() => File::open(path).map(Some).map_err(self.io()),
            _ => Err(StateError::Damaged(path)),
        }
    }

    fn check_format(&self) -> Result<(), StateError> {
        let Some(file) = self.open("format")? else {
            return Ok(());
        };
        match std::io::read_to_string(file.take(64))
            .ok()
            .and_then(|text| text.trim().parse().ok())
        {
            Some(1..=FORMAT) => Ok(()),
            Some(newer) if newer > FORMAT => Err(StateError::Newer(self.path.clone(), newer)),
            _ => Err(StateError::Damaged(self.path.join("format"))),
        }
    }

    /// A part that was never written is empty.
    pub fn read<P: StateFile>(&self) -> Result<P, StateError> {
        self.check_format()?;
        let Some(file) = self.open(P::FILE)? else {
            return Ok(P::default());
        };
        self.decode(file)
            .filter(P::is_sound)
            .ok_or_else(|| StateError::Damaged(self.path.join(P::FILE)))
    }

    /// Each file says its own format, so a run that is killed between two files loses neither.
    fn decode<P: StateFile>(&self, file: File) -> Option<P> {
        let decoder = GzDecoder::new(file);
        let is_format_1 = decoder.header()?.comment().is_none();
        let mut reader = BufReader::new(decoder.take(MOST_BYTES));
        let mut rest = Vec::new();
        if is_format_1 {
            reader.read_to_end(&mut rest).ok()?;
            return P::from_format_1(&rest, &self.root);
        }
        let part = from_reader(&mut reader).ok()?;
        // The checksum is at the end.
        reader.read_to_end(&mut rest).ok()?;
        Some(part)
    }

    /// Changes a part, while no other forerun does. A damaged one starts afresh.
    pub fn update<P: StateFile>(&self, change: impl FnOnce(&mut P)) -> Result<(), StateError> {
        let lock = self.lock()?;
        let mut part = match self.read() {
            Err(StateError::Damaged(_)) => P::default(),
            other => other?,
        };
        change(&mut part);
        self.write(&part, lock)
    }

    /// Keeps any other forerun from writing, until the lock is dropped.
    pub fn lock(&self) -> Result<Lock, StateError> {
        if let Err(newer @ StateError::Newer(..)) = self.check_format() {
            return Err(newer);
        }
        Ok(Lock {
            _file: self.locked_file().map_err(self.io())?,
        })
    }

    /// Replaces a part that was read under this lock.
    pub fn write<P: StateFile>(&self, part: &P, _: Lock) -> Result<(), StateError> {
        let encoder = GzBuilder::new()
            .comment(format!("format {FORMAT}"))
            .write(Vec::new(), Compression::new(2));
        let writer = postcard::to_io(part, BufWriter::new(encoder));
        let writer = writer.expect("the parts have only lists, numbers and text");
        let encoder = writer.into_inner().map_err(std::io::Error::from);
        let compressed = encoder.and_then(GzEncoder::finish).map_err(self.io())?;
        self.replace("format", format!("{FORMAT}\n").as_bytes())
            .and_then(|()| self.replace(P::FILE, &compressed))
            .map_err(self.io())
    }

    fn locked_file(&self) -> std::io::Result<File> {
        fs::create_dir_all(&self.path)?;
        let path = self.path.join("lock");
        // A link from a shared cache could lead anywhere.
        if self.path.is_symlink() {
            return Err(std::io::Error::other(
                "it is a link, and forerun writes only inside the project",
            ));
        }
        if path.is_symlink() {
            fs::remove_file(&path)?;
        }
        let lock = File::options()
            .create(true)
            .truncate(false)
            .write(true)
            .open(path)?;
        lock.lock()?;
        self.replace(".gitignore", b"*\n")?;
        Ok(lock)
    }

    fn replace(&self, name: &str, bytes: &[u8]) -> std::io::Result<()> {
        let (new, path) = (self.path.join("new"), self.path.join(name));
        remove_any(&new)?;
        File::create_new(&new)?.write_all(bytes)?;
        if path.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            remove_any(&path)?;
        }
        fs::rename(new, path)
    }
}

fn remove_any(path: &Path) -> std::io::Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

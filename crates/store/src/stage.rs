//! New results, while they are being made.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use forerun_model::Digest;
use indexmap::IndexMap;

use crate::error::{At, Result, StoreError};
use crate::files::is_own_name;
use crate::journal::Journal;
use crate::plan::Plan;
use crate::record::SubjectSize;
use crate::row_writer::RowWriter;

/// New results that are not yet in place.
pub struct Stage {
    pub(crate) path: PathBuf,
    /// Each file's hash, by its name.
    pub(crate) hashes: IndexMap<String, Digest>,
}

impl Stage {
    /// The folder that holds the new files.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Adds a file that consists of these parts.
    pub fn write(&mut self, name: &str, parts: &[Vec<u8>]) -> Result<()> {
        if !is_own_name(name) {
            return Err(StoreError::refused(
                &self.path,
                format!("`{name}` is no name for a file of results"),
            ));
        }
        write_synced(&self.path.join(name), parts)?;
        self.add(name)
    }

    fn add(&mut self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        let digest = File::open(&path).and_then(Digest::of_stream).at(&path)?;
        self.hashes.insert(name.to_owned(), digest);
        Ok(())
    }

    /// A journal in which rows from other folders are merged. It is removed with the stage.
    pub fn journal<'a>(&self, plan: &'a Plan, fingerprints: &'a [String]) -> Result<Journal<'a>> {
        Journal::open(&self.path.join("journal"), plan, fingerprints, |_, _| true)
    }

    /// Makes the stored files from a complete journal.
    pub fn write_rows(
        &mut self,
        journal: &Journal,
        sizes: &[SubjectSize],
        saves_orders: bool,
    ) -> Result<()> {
        let mut writer = RowWriter::new(&self.path, journal.plan(), sizes, saves_orders)?;
        journal.for_each(|row, record| writer.write(row, &record))?;
        for name in writer.finish()? {
            self.add(name)?;
        }
        Ok(())
    }
}

pub(crate) fn write_synced(path: &Path, parts: &[Vec<u8>]) -> Result<()> {
    let mut file = File::create(path).at(path)?;
    for part in parts {
        file.write_all(part).at(path)?;
    }
    file.sync_all().at(path)
}

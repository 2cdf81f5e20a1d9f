//! New results, while they are being made.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::error::{At, Result, StoreError};
use crate::journal::{self, Record};
use crate::manifest::is_own_name;
use crate::rows;

/// New results that are not yet in place.
pub struct Stage {
    pub(crate) path: PathBuf,
    pub(crate) files: Vec<String>,
}

impl Stage {
    pub fn path(&self) -> &Path {
        &self.path
    }

    fn add(&mut self, name: &str) -> Result<PathBuf> {
        if !is_own_name(name) {
            return Err(StoreError::refused(
                &self.path,
                format!("`{name}` is no name for a file of results"),
            ));
        }
        self.files.push(name.to_owned());
        Ok(self.path.join(name))
    }

    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        write_synced(&self.add(name)?, bytes)
    }

    pub fn copy(&mut self, name: &str, folder: &Path) -> Result<()> {
        let (from, to) = (folder.join(name), self.add(name)?);
        let mut source = File::open(&from).at(&from)?;
        File::create(&to)
            .and_then(|mut copy| {
                std::io::copy(&mut source, &mut copy).and_then(|_| copy.sync_all())
            })
            .at(&to)
    }

    /// Makes the stored files from journals, one record at a time, and returns how many there
    /// were. With `keeps_records`, they are also kept for a later merge.
    pub fn assemble(&mut self, journals: &[&Path], keeps_records: bool) -> Result<usize> {
        let (mut records, mut readers) = (Vec::new(), Vec::new());
        for (source, path) in journals.iter().enumerate() {
            records.extend(
                journal::index(path)?
                    .0
                    .into_iter()
                    .map(|(rank, offset)| (rank, source, offset)),
            );
            readers.push((
                BufReader::with_capacity(2048, File::open(path).at(path)?),
                0,
            ));
        }
        records.sort_unstable();
        records.dedup_by_key(|record| record.0);

        let mut writers: BTreeMap<String, BufWriter<File>> = BTreeMap::new();
        let mut line = Vec::new();
        for &(_, source, offset) in &records {
            let (path, (reader, position)) = (journals[source], &mut readers[source]);
            line.clear();
            reader
                .seek_relative(offset as i64 - *position as i64)
                .at(path)?;
            *position = offset + reader.read_until(b'\n', &mut line).at(path)? as u64;
            let texts = Record::split(&line)
                .and_then(|(_, json)| serde_json::from_str::<BTreeMap<String, String>>(json).ok());
            let mut texts = texts
                .ok_or_else(|| StoreError::refused(path, "has a damaged record: run it again"))?;
            if keeps_records {
                texts.insert(
                    rows::RECORDS.into(),
                    String::from_utf8_lossy(&line).into_owned(),
                );
            }
            for (name, text) in texts {
                let writer = match writers.entry(name) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => {
                        let path = self.add(entry.key())?;
                        entry.insert(BufWriter::with_capacity(
                            1 << 16,
                            File::create(&path).at(&path)?,
                        ))
                    }
                };
                writer.write_all(text.as_bytes()).at(&self.path)?;
            }
        }
        for (name, mut writer) in writers {
            writer
                .flush()
                .and_then(|()| writer.get_ref().sync_all())
                .at(&self.path.join(name))?;
        }
        Ok(records.len())
    }
}

pub(crate) fn write_synced(path: &Path, bytes: &[u8]) -> Result<()> {
    File::create(path)
        .and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()))
        .at(path)
}

//! The log of finished runs. Each is a line with a checksum, written as soon as it is done.

use std::collections::BTreeMap;
use std::fs::{self, File, OpenOptions};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::error::{At, Result, StoreError};
use crate::manifest::Identity;

const IDENTITY: &str = "identity.json";
const JOURNAL: &str = "journal";
/// The most work that a power cut may lose. A killed process loses none.
const SYNC_EVERY: Duration = Duration::from_secs(10);

/// What one run adds to each stored file. Files are the records' texts, in order of rank.
pub struct Record {
    pub rank: u64,
    pub texts: BTreeMap<String, String>,
}

impl Record {
    fn line(&self) -> String {
        let body = format!(
            "{} {}",
            self.rank,
            serde_json::to_string(&self.texts).expect("text is JSON")
        );
        format!("{:08x} {body}\n", crc32fast::hash(body.as_bytes()))
    }

    /// The rank and the JSON of a line, unless it is torn or damaged.
    pub(crate) fn split(line: &[u8]) -> Option<(u64, &str)> {
        let (checksum, body) = std::str::from_utf8(line)
            .ok()?
            .strip_suffix('\n')?
            .split_once(' ')?;
        let (rank, json) = body.split_once(' ')?;
        (u32::from_str_radix(checksum, 16).ok()? == crc32fast::hash(body.as_bytes()))
            .then_some((rank.parse().ok()?, json))
    }
}

/// The rank and offset of each sound record in a file, by rank, and where the last one ends.
pub(crate) fn index(path: &Path) -> Result<(Vec<(u64, u64)>, u64)> {
    let mut reader = BufReader::new(File::open(path).at(path)?);
    let (mut records, mut line, mut offset, mut end) = (Vec::new(), Vec::new(), 0, 0);
    while let length @ 1.. = reader.read_until(b'\n', &mut line).at(path)? as u64 {
        if let Some((rank, _)) = Record::split(&line) {
            records.push((rank, offset));
            end = offset + length;
        }
        offset += length;
        line.clear();
    }
    records.sort_unstable();
    records.dedup_by_key(|record| record.0);
    Ok((records, end))
}

/// How a journal was found.
pub enum Start {
    New,
    Resumed,
    /// Earlier work was dropped, for this reason.
    Afresh(String),
}

pub struct Journal {
    path: PathBuf,
    finished: Vec<u64>,
    /// The file, and when it was last synced.
    writer: Mutex<(File, Instant)>,
}

impl Journal {
    /// The identity of the unfinished work in a folder, if it has any.
    pub(crate) fn identity(work: &Path) -> Option<Identity> {
        serde_json::from_slice(&fs::read(work.join(IDENTITY)).ok()?).ok()
    }

    pub(crate) fn open(work: &Path, identity: &Identity) -> Result<(Self, Start)> {
        let path = work.join(JOURNAL);
        let start = match Self::identity(work) {
            _ if !path.exists() => Start::New,
            Some(earlier) if earlier == *identity => Start::Resumed,
            Some(earlier) => Start::Afresh(
                identity
                    .difference(&earlier)
                    .unwrap_or("the shard differs".into()),
            ),
            None => Start::Afresh("the record of what it was made from is damaged".into()),
        };
        let file = OpenOptions::new()
            .create(true)
            .append(true)
            .open(&path)
            .at(&path)?;
        let (records, end) = if matches!(start, Start::Resumed) {
            index(&path)?
        } else {
            (Vec::new(), 0)
        };
        // The old records go before the new identity comes, so that a crash never pairs them.
        file.set_len(end).and_then(|()| file.sync_all()).at(&path)?;
        if !matches!(start, Start::Resumed) {
            crate::stage::write_synced(
                &work.join(IDENTITY),
                &serde_json::to_vec(identity).expect("an identity is JSON"),
            )?;
        }
        let finished = records.into_iter().map(|record| record.0).collect();
        Ok((
            Self {
                path,
                finished,
                writer: Mutex::new((file, Instant::now())),
            },
            start,
        ))
    }

    /// Whether an earlier process finished this record.
    pub fn has(&self, rank: u64) -> bool {
        self.finished.binary_search(&rank).is_ok()
    }

    pub fn append(&self, record: &Record) -> Result<()> {
        let line = record.line();
        let (file, synced) = &mut *self.writer.lock().expect("no writer panics");
        file.write_all(line.as_bytes()).at(&self.path)?;
        if synced.elapsed() > SYNC_EVERY {
            file.sync_data().at(&self.path)?;
            *synced = Instant::now();
        }
        Ok(())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Removes the journal, once its records are published.
    pub fn discard(self) -> Result<(), StoreError> {
        let Self { path, writer, .. } = self;
        drop(writer);
        [path.clone(), path.with_file_name(IDENTITY)]
            .iter()
            .try_for_each(|path| fs::remove_file(path).at(path))
    }
}

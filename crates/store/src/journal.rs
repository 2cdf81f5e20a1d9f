//! The log of finished rows. Each is a line with a checksum, written as soon as it is done.
//!
//! A line names its row by a fingerprint of all that the row depends on. So a journal outlives any
//! edit of the spec, and a line that is out of date simply matches no row.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::error::{At, Result, StoreError};
use crate::plan::{Plan, RowId};
use crate::record::Record;

/// The most work that a power cut may lose. A killed process loses none.
const SYNC_EVERY: Duration = Duration::from_secs(10);
/// The offset of a row that is not finished.
const NO_LINE: u64 = u64::MAX;

#[derive(Serialize, Deserialize)]
enum Line<S, R> {
    /// A series' fingerprint, a suite's number, a repetition, and the row.
    Row(S, usize, usize, R),
    /// The earlier rows of this series cannot be trusted.
    Revoked(S),
}

fn encode(line: &Line<&str, &Record>, bytes: &mut Vec<u8>) {
    let json = serde_json::to_string(line).expect("a row is JSON");
    writeln!(bytes, "{:08x} {json}", crc32fast::hash(json.as_bytes()))
        .expect("writing to memory cannot fail");
}

/// `None` for a line that is torn or damaged.
fn decode(bytes: &[u8]) -> Option<Line<&str, Record>> {
    let (checksum, json) = std::str::from_utf8(bytes)
        .ok()?
        .strip_suffix('\n')?
        .split_once(' ')?;
    let is_whole = u32::from_str_radix(checksum, 16).ok()? == crc32fast::hash(json.as_bytes());
    serde_json::from_str(json).ok().filter(|_| is_whole)
}

/// The finished rows of one plan.
pub struct Journal<'a> {
    path: PathBuf,
    plan: &'a Plan<'a>,
    fingerprints: &'a [String],
    state: Mutex<State>,
}

struct State {
    file: File,
    length: u64,
    synced: Instant,
    /// By rank, where each row's line starts.
    offsets: Vec<u64>,
}

impl<'a> Journal<'a> {
    /// Opens or starts a journal. A row in it counts if the plan has it and `is_usable` accepts it.
    pub(crate) fn open(
        path: &Path,
        plan: &'a Plan,
        fingerprints: &'a [String],
        is_usable: impl Fn(RowId, &Record) -> bool,
    ) -> Result<Self> {
        // Windows cannot truncate a file that is open only for appending.
        let mut file = File::options()
            .create(true)
            .truncate(false)
            .read(true)
            .write(true)
            .open(path)
            .at(path)?;
        let series: HashMap<&str, RowId> = fingerprints
            .iter()
            .map(String::as_str)
            .zip(plan.series())
            .collect();
        let mut offsets = vec![NO_LINE; plan.ranks()];
        let mut revoked_at: HashMap<usize, u64> = HashMap::new();
        let (mut offset, mut length) = (0, 0);
        let (mut reader, mut bytes) = (BufReader::new(&file), Vec::new());
        while let read @ 1.. = reader.read_until(b'\n', &mut bytes).at(path)? as u64 {
            match decode(&bytes) {
                Some(Line::Row(fingerprint, number, repetition, record)) => {
                    let row = series
                        .get(fingerprint)
                        .and_then(|&first| plan.locate(first, number, repetition));
                    if let Some(row) = row.filter(|&row| is_usable(row, &record)) {
                        offsets[plan.rank(row)] = offset;
                    }
                }
                Some(Line::Revoked(fingerprint)) => {
                    if let Some(&first) = series.get(fingerprint) {
                        revoked_at.insert(plan.series_of(first), offset);
                    }
                }
                None => {}
            }
            offset += read;
            if bytes.ends_with(b"\n") {
                length = offset;
            }
            bytes.clear();
        }
        if !revoked_at.is_empty() {
            for row in plan.rows() {
                let offset = &mut offsets[plan.rank(row)];
                let revoked = revoked_at.get(&plan.series_of(row));
                if revoked.is_some_and(|revoked| *offset < *revoked) {
                    *offset = NO_LINE;
                }
            }
        }
        // A last line without its end was cut short by a crash, and new lines replace it.
        file.set_len(length)
            .and_then(|()| file.seek(SeekFrom::End(0)))
            .at(path)?;
        let state = State {
            file,
            length,
            synced: Instant::now(),
            offsets,
        };
        Ok(Self {
            path: path.to_owned(),
            plan,
            fingerprints,
            state: Mutex::new(state),
        })
    }

    fn state(&self) -> std::sync::MutexGuard<'_, State> {
        self.state.lock().expect("no writer panics")
    }

    /// The plan whose rows it holds.
    pub fn plan(&self) -> &'a Plan<'a> {
        self.plan
    }

    /// Whether the row is finished.
    pub fn has(&self, row: RowId) -> bool {
        self.state().offsets[self.plan.rank(row)] != NO_LINE
    }

    /// Makes a finished row count as unfinished, for this process.
    pub fn forget(&self, row: RowId) {
        self.state().offsets[self.plan.rank(row)] = NO_LINE;
    }

    /// Adds finished rows, in one write.
    pub fn append(&self, rows: &[(RowId, Record)]) -> Result<()> {
        let (mut bytes, mut starts) = (Vec::new(), Vec::new());
        for (row, record) in rows {
            let number = self.plan.design.cells[row.cell].suite_number(row.suite);
            starts.push((self.plan.rank(*row), bytes.len() as u64));
            let fingerprint = &*self.fingerprints[self.plan.series_of(*row)];
            let line = Line::Row(fingerprint, number, row.repetition, record);
            encode(&line, &mut bytes);
        }
        let mut state = self.state();
        let offset = state.write(&bytes).at(&self.path)?;
        for (rank, start) in starts {
            state.offsets[rank] = offset + start;
        }
        Ok(())
    }

    /// Keeps every later process from reusing the rows of this algorithm.
    pub fn revoke(&self, slot: usize) -> Result<()> {
        let mut bytes = Vec::new();
        for (first, fingerprint) in self.plan.series().into_iter().zip(self.fingerprints) {
            if first.slot == slot {
                encode(&Line::Revoked(fingerprint), &mut bytes);
            }
        }
        self.state().write(&bytes).map(drop).at(&self.path)
    }

    /// Shows `visit` every row of the plan, by rank. All must be finished.
    pub(crate) fn for_each(
        &self,
        mut visit: impl FnMut(RowId, Record) -> Result<()>,
    ) -> Result<()> {
        let (state, path) = (self.state(), &self.path);
        let mut reader = BufReader::with_capacity(2048, File::open(path).at(path)?);
        let (mut position, mut bytes) = (0, Vec::new());
        for row in self.plan.rows() {
            let offset = state.offsets[self.plan.rank(row)];
            bytes.clear();
            if offset != NO_LINE {
                reader
                    .seek_relative(offset as i64 - position as i64)
                    .at(path)?;
                position = offset + reader.read_until(b'\n', &mut bytes).at(path)? as u64;
            }
            let Some(Line::Row(.., record)) = decode(&bytes) else {
                return Err(StoreError::refused(
                    path,
                    "has a damaged row: run the experiment again",
                ));
            };
            visit(row, record)?;
        }
        Ok(())
    }

    /// Removes the journal, once its rows are published.
    pub(crate) fn discard(self) -> Result<()> {
        drop(self.state);
        fs::remove_file(&self.path).at(&self.path)
    }
}

impl State {
    /// Returns where the bytes start.
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<u64> {
        self.file.write_all(bytes)?;
        if self.synced.elapsed() > SYNC_EVERY {
            self.file.sync_data()?;
            self.synced = Instant::now();
        }
        self.length += bytes.len() as u64;
        Ok(self.length - bytes.len() as u64)
    }
}

//! Follows measured lines to today's code by their hashes, so no old commit is needed.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::path::{Component, Path};
use std::time::{Duration, Instant};

use forerun_model::{Change, ChangedFile, Hunk, SourceMap};
use rayon::prelude::*;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};

/// A larger file is not source code.
const MOST_FILE_BYTES: u64 = 16 << 20;
/// A file has been renamed to one that has this share of its distinct lines.
const LIKENESS: f64 = 0.5;

/// Each file's path from the root, and the hash of each of its lines.
pub type Snapshot = Vec<(String, Vec<u32>)>;

/// Shows `visit` each line with its end. `None` unless the path is that of a plain file inside the
/// project.
fn for_each_line(root: &Path, path: &str, visit: &mut dyn FnMut(&[u8])) -> Option<()> {
    let is_inside = Path::new(path)
        .components()
        .all(|part| matches!(part, Component::Normal(_)));
    let path = root.join(path);
    path.metadata()
        .ok()
        .filter(|file| is_inside && file.is_file() && file.len() <= MOST_FILE_BYTES)?;
    let (mut reader, mut line) = (BufReader::new(File::open(path).ok()?), Vec::new());
    loop {
        line.clear();
        reader.read_until(b'\n', &mut line).ok()?;
        // After a last line feed there is an empty line.
        visit(&line);
        if !line.ends_with(b"\n") {
            return Some(());
        }
    }
}

pub fn line_hashes(root: &Path, path: &str) -> Option<Vec<u32>> {
    let mut hashes = Vec::new();
    for_each_line(root, path, &mut |line| {
        hashes.push(crc32fast::hash(line.trim_ascii_end()))
    })?;
    Some(hashes)
}

/// A hash of a file of tests, without the lines that are blank or only a comment.
pub fn code_hash(root: &Path, path: &str) -> Option<u32> {
    let comment: &[u8] = if path.ends_with(".py") { b"#" } else { b"//" };
    let mut hasher = crc32fast::Hasher::new();
    for_each_line(root, path, &mut |line| {
        let code = line.trim_ascii_start();
        if !code.is_empty() && !code.starts_with(comment) {
            hasher.update(line);
        }
    })?;
    Some(hasher.finalize())
}

/// Where the files of a snapshot are today.
#[derive(Default)]
pub struct Followed {
    /// In the snapshot's order. `None` for a file that is gone.
    pub files: Vec<Option<FollowedFile>>,
}

pub struct FollowedFile {
    pub path: String,
    pub hashes: Vec<u32>,
    /// One for each line that was measured.
    pub lines: Vec<FollowedLine>,
}

#[derive(Clone, Copy, Default)]
pub struct FollowedLine {
    /// Today's line, from 0. For one that was edited or removed, the line that is in its place.
    pub index: u32,
    pub is_unchanged: bool,
}

/// Each stretch of the diff, with its lines before and after.
fn differences(old: &[u32], new: &[u32]) -> Vec<(DiffTag, Range<usize>, Range<usize>)> {
    // Past the deadline the diff is coarser, and still right.
    let deadline = Instant::now() + Duration::from_millis(500);
    let stretches = capture_diff_slices_deadline(Algorithm::Patience, old, new, Some(deadline));
    stretches.iter().map(DiffOp::as_tag_tuple).collect()
}

impl FollowedFile {
    fn new(path: String, old: &[u32], hashes: Vec<u32>) -> Self {
        let mut lines = vec![FollowedLine::default(); old.len()];
        for (tag, before, after) in differences(old, &hashes) {
            for (offset, line) in lines[before].iter_mut().enumerate() {
                let index = (after.start + offset)
                    .min(after.end.max(1) - 1)
                    .min(hashes.len() - 1);
                *line = FollowedLine {
                    index: index as u32,
                    is_unchanged: tag == DiffTag::Equal,
                };
            }
        }
        Self {
            path,
            hashes,
            lines,
        }
    }
}

impl Followed {
    /// `all_files` is asked for the project's files only if a measured one is gone.
    pub fn of(snapshot: &Snapshot, root: &Path, all_files: impl FnOnce() -> Vec<String>) -> Self {
        let follow = |(path, old): &(String, Vec<u32>)| {
            let hashes = line_hashes(root, path)?;
            Some(FollowedFile::new(path.clone(), old, hashes))
        };
        let mut followed = Self {
            files: snapshot.par_iter().map(follow).collect(),
        };
        if followed.files.iter().any(Option::is_none) {
            followed.find_renamed(snapshot, root, all_files());
        }
        followed
    }

    fn find_renamed(&mut self, snapshot: &Snapshot, root: &Path, mut candidates: Vec<String>) {
        /// A line that more files have, such as a blank one, tells nothing.
        const MOST_HOLDERS: usize = 20;
        let gone: Vec<usize> = (0..snapshot.len())
            .filter(|&file| self.files[file].is_none())
            .collect();
        let measured: HashSet<&String> = snapshot.iter().map(|(path, _)| path).collect();
        let extensions: HashSet<_> = gone
            .iter()
            .map(|&file| Path::new(&snapshot[file].0).extension())
            .collect();
        candidates.retain(|path| {
            !measured.contains(path) && extensions.contains(&Path::new(path).extension())
        });
        let candidates: Snapshot = candidates
            .into_par_iter()
            .filter_map(|path| line_hashes(root, &path).map(|hashes| (path, hashes)))
            .collect();
        let mut holders: HashMap<u32, Vec<usize>> = HashMap::new();
        for (candidate, (_, hashes)) in candidates.iter().enumerate() {
            for hash in hashes.iter().copied().collect::<HashSet<u32>>() {
                holders.entry(hash).or_default().push(candidate);
            }
        }
        for file in gone {
            let old = &snapshot[file].1;
            let mut telling: HashSet<u32> = old.iter().copied().collect();
            let holders_of = |hash: &u32| holders.get(hash).map_or(&[][..], Vec::as_slice);
            telling.retain(|hash| holders_of(hash).len() <= MOST_HOLDERS);
            let mut shared: HashMap<usize, usize> = HashMap::new();
            for &candidate in telling.iter().flat_map(holders_of) {
                *shared.entry(candidate).or_default() += 1;
            }
            let best = shared
                .into_iter()
                .max_by_key(|&(candidate, lines)| (lines, std::cmp::Reverse(candidate)));
            if let Some((candidate, _)) =
                best.filter(|&(_, lines)| lines as f64 >= LIKENESS * telling.len() as f64)
            {
                let (path, hashes) = candidates[candidate].clone();
                self.files[file] = Some(FollowedFile::new(path, old, hashes));
            }
        }
    }

    /// Where the covered lines are today, and the share of them that is unchanged.
    pub fn sources(&self, snapshot: &Snapshot, is_covered: &[bool]) -> (SourceMap, f64) {
        let (mut sources, mut unchanged, mut start) = (SourceMap::default(), 0, 0_usize);
        for (file, (_, hashes)) in self.files.iter().zip(snapshot) {
            if let Some(file) = file {
                for (number, line) in (start..).zip(&file.lines) {
                    if is_covered[number] {
                        sources.add(&file.path, u64::from(line.index) + 1, number as u32);
                        unchanged += usize::from(line.is_unchanged);
                    }
                }
            }
            start += hashes.len();
        }
        let covered = is_covered.iter().filter(|&&is_covered| is_covered).count();
        (sources, unchanged as f64 / covered.max(1) as f64)
    }

    /// Today's files that are not as the snapshot has them.
    pub fn edited(&self, snapshot: &Snapshot) -> Snapshot {
        let files = self
            .files
            .iter()
            .zip(snapshot)
            .filter_map(|(file, (_, old))| file.as_ref().filter(|file| file.hashes != *old));
        files
            .map(|file| (file.path.clone(), file.hashes.clone()))
            .collect()
    }

    /// What has changed since the snapshot, or since `later` for the files that it has.
    pub fn change(&self, snapshot: &Snapshot, later: &Snapshot) -> Change {
        let later: HashMap<&String, &Vec<u32>> =
            later.iter().map(|(path, hashes)| (path, hashes)).collect();
        let mut change = Change::default();
        for (file, (_, measured)) in self.files.iter().zip(snapshot) {
            let Some(file) = file else { continue };
            let old = later.get(&file.path).copied().unwrap_or(measured);
            let mut changed = ChangedFile::named(&file.path);
            for (tag, before, after) in differences(old, &file.hashes) {
                if tag != DiffTag::Equal {
                    changed.hunks.push(Hunk {
                        line: (after.start + usize::from(!after.is_empty())) as u64,
                        removed: after.len() as u64,
                        added: before.len() as u64,
                    });
                }
            }
            if !changed.hunks.is_empty() {
                change.files.push(changed);
            }
        }
        change
    }
}

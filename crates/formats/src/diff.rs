//! Unified diffs, and which tests cover the lines that they change.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use forerun_model::Matrix;

use crate::coverage::Coverage;
use crate::error::{ReadError, Result};
use crate::numbers::whole;
use crate::text::{Text, words};

/// The version of the code on which the coverage was measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Old,
    New,
}

/// The changes to each file, in the line numbers of one side.
#[derive(Debug, Default)]
pub struct Changes {
    files: Vec<ChangedFile>,
}

#[derive(Debug, Default)]
struct ChangedFile {
    /// The path on the measured side, then on the other. A new or deleted file has one.
    paths: Vec<String>,
    /// The line to report, and the measured lines that stand for it.
    lines: Vec<(u64, [u64; 2])>,
}

/// What a change means for a suite.
pub struct Impact {
    /// The changed lines that each test covers.
    pub covered: Matrix,
    /// The changed lines that no test covers, by file.
    pub uncovered: BTreeMap<String, Vec<u64>>,
}

/// A hunk's next line number and the lines still to come, for the measured side and the other.
#[derive(Default)]
struct Hunk {
    next: [u64; 2],
    left: [u64; 2],
    /// The first of a run of lines that only the other side has.
    foreign: Option<u64>,
    replaces: bool,
}

impl Changes {
    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path, side: Side) -> Result<Self> {
        let text = if path == "-" {
            Text::new(Path::new("standard input"), std::io::stdin())?
        } else {
            Text::open(path)?
        };
        let (path, mut is_diff) = (text.path.clone(), text.is_blank());
        let own = usize::from(side == Side::New);
        let (mut changes, mut hunk, mut old_path) = (Self::default(), Hunk::default(), None);
        text.for_each_line(|line| {
            if let Some(file) = changes.files.last_mut().filter(|_| hunk.left != [0, 0]) {
                return hunk.take(line, b"-+"[own], file);
            }
            if let Some(path) = line.strip_prefix(b"--- ") {
                old_path = Some(header_path(path));
            } else if let Some((new, old)) = line.strip_prefix(b"+++ ").zip(old_path.take()) {
                let mut paths = without_prefixes([old, header_path(new)]);
                paths.rotate_left(own);
                changes.files.push(ChangedFile {
                    paths: paths
                        .into_iter()
                        .filter(|path| path != "/dev/null")
                        .collect(),
                    lines: Vec::new(),
                });
                is_diff = true;
            } else if line.starts_with(b"@@") {
                hunk = Hunk::new(line, own)
                    .filter(|_| !changes.files.is_empty())
                    .ok_or("this is not a hunk of a unified diff between two versions")?;
            }
            is_diff |= line.starts_with(b"diff --git ");
            Ok(())
        })?;
        if hunk.left != [0, 0] {
            return Err(ReadError::of(
                &path,
                "ends inside a hunk, so it is truncated: make the diff again",
            ));
        }
        is_diff.then_some(changes).ok_or_else(|| {
            ReadError::of(
                &path,
                "is not a unified diff: make one with `git diff --no-color` or `diff -u`",
            )
        })
    }

    /// The impact on `tests`. `None` if the elements of `statements` are not named `file:line`.
    pub fn impact(&self, statements: &Coverage, tests: &[String]) -> Option<Impact> {
        let mut measured: HashMap<String, HashMap<u64, Vec<u32>>> = HashMap::new();
        for element in 0..statements.matrix.width() {
            let name = statements.element(element);
            let Some((file, line)) = name.rsplit_once(':') else {
                continue;
            };
            let Some(line) = line
                .split('#')
                .next()
                .and_then(|line| whole(line.as_bytes()))
            else {
                continue;
            };
            measured
                .entry(normal(file))
                .or_default()
                .entry(line)
                .or_default()
                .push(element as u32);
        }
        if measured.is_empty() {
            return None;
        }
        let mut is_covered = vec![false; statements.matrix.width()];
        statements
            .matrix
            .rows()
            .flatten()
            .for_each(|&element| is_covered[element as usize] = true);
        let mut is_changed = vec![false; statements.matrix.width()];
        let mut uncovered: BTreeMap<String, Vec<u64>> = BTreeMap::new();
        for file in &self.files {
            let lines = file
                .paths
                .iter()
                .find_map(|path| same_file(&normal(path), measured.keys()))
                .map(|name| &measured[name]);
            for (shown, standing) in &file.lines {
                let elements = standing
                    .iter()
                    .filter_map(|line| lines?.get(line))
                    .flatten()
                    .map(|&element| element as usize);
                elements
                    .clone()
                    .for_each(|element| is_changed[element] = true);
                if !elements.clone().any(|element| is_covered[element]) {
                    uncovered
                        .entry(file.paths.first().cloned().unwrap_or_default())
                        .or_default()
                        .push(*shown);
                }
            }
        }
        let rows = statements.rows_of(tests);
        let rows = rows.rows().map(|row| {
            row.iter()
                .copied()
                .filter(|&element| is_changed[element as usize])
        });
        Some(Impact {
            covered: Matrix::from_rows(is_changed.len(), rows),
            uncovered,
        })
    }
}

impl Hunk {
    fn new(header: &[u8], own: usize) -> Option<Self> {
        let mut ranges = words(header.strip_prefix(b"@@ ")?);
        let mut range = |sign: &[u8]| {
            let mut numbers = ranges
                .next()?
                .strip_prefix(sign)?
                .split(|&byte| byte == b',')
                .map(|number| whole(number).filter(|&number| number < 1 << 40));
            let (start, count) = (numbers.next()??, numbers.next().unwrap_or(Some(1))?);
            // An empty range names the line before it.
            Some((start + u64::from(count == 0), count))
        };
        let mut sides = [range(b"-")?, range(b"+")?];
        sides.rotate_left(own);
        Some(Self {
            next: sides.map(|side| side.0),
            left: sides.map(|side| side.1),
            ..Self::default()
        })
    }

    fn take(&mut self, line: &[u8], own_sign: u8, file: &mut ChangedFile) -> Result<(), String> {
        let sides = match line.first() {
            Some(b'\\') => return Ok(()),
            None | Some(b' ') => [true, true],
            Some(&sign @ (b'-' | b'+')) => [sign == own_sign, sign != own_sign],
            Some(_) => {
                return Err("the hunk is shorter than its header says: make the diff again".into());
            }
        };
        let here = self.next[0];
        match sides {
            [true, false] => {
                file.lines.push((here, [here; 2]));
                self.replaces = true;
            }
            [false, _] => _ = self.foreign.get_or_insert(self.next[1]),
            [true, true] => self.end_run(file),
        }
        for side in (0..2).filter(|&side| sides[side]) {
            self.left[side] = self.left[side]
                .checked_sub(1)
                .ok_or("the hunk is longer than its header says: make the diff again")?;
            self.next[side] += 1;
        }
        if self.left == [0, 0] {
            self.end_run(file);
        }
        Ok(())
    }

    /// Lines that replace none were never measured, so the lines on either side stand for them.
    fn end_run(&mut self, file: &mut ChangedFile) {
        let replaces = std::mem::take(&mut self.replaces);
        if let Some(first) = self.foreign.take().filter(|_| !replaces) {
            file.lines.extend(
                (first..self.next[1])
                    .map(|line| (line, [self.next[0].saturating_sub(1), self.next[0]])),
            );
        }
    }
}

/// The path in a `---` or `+++` line, without a time stamp or git's quoting.
fn header_path(rest: &[u8]) -> String {
    let path = rest
        .split(|&byte| byte == b'\t')
        .next()
        .unwrap_or_default()
        .trim_ascii_end();
    let [b'"', inner @ .., b'"'] = path else {
        return String::from_utf8_lossy(path).into_owned();
    };
    let (mut bytes, mut rest) = (Vec::new(), inner);
    loop {
        let (byte, length) = match rest {
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
            [
                b'\\',
                high @ b'0'..=b'3',
                middle @ b'0'..=b'7',
                low @ b'0'..=b'7',
                ..,
            ] => ((high & 7) << 6 | (middle & 7) << 3 | low & 7, 4),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', escaped, ..] => (*escaped, 2),
            [plain, ..] => (*plain, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// Drops the first folders where they differ, as `a/` and `b/` do.
fn without_prefixes(paths: [String; 2]) -> [String; 2] {
    let [old, new] = paths
        .each_ref()
        .map(|path| path.split_once('/').map(|(first, _)| first));
    let has_prefixes = match (old, new) {
        (Some(""), Some(other)) | (Some(other), Some("")) => other.len() == 1,
        (Some(old), Some(new)) => old != new,
        _ => false,
    };
    paths.map(|path| match path.split_once('/') {
        Some((first, rest)) if has_prefixes && !first.is_empty() => rest.to_owned(),
        _ => path,
    })
}

/// The path between slashes, with a slash before it and `.` and `..` resolved.
fn normal(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path
        .split(['/', '\\'])
        .filter(|part| !["", "."].contains(part))
    {
        if part == ".." {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    format!("/{}", parts.join("/"))
}

/// The measured file that `changed` is. Coverage has absolute or installed paths and a diff
/// relative ones, so one must end with the other; the nearest in length is taken.
fn same_file<'a>(changed: &str, measured: impl Iterator<Item = &'a String>) -> Option<&'a String> {
    let matches = |file: &&String| {
        let installed = file
            .rsplit_once("-packages")
            .map_or(file.as_str(), |(_, inside)| inside);
        file.ends_with(changed) || (installed.starts_with('/') && changed.ends_with(installed))
    };
    let here = std::env::current_dir()
        .map(|folder| normal(&format!("{}{changed}", folder.display())))
        .unwrap_or_default();
    measured
        .filter(matches)
        .min_by_key(|&file| (*file != here, file.len().abs_diff(changed.len()), file))
}

//! A change to the code, and where in the code the covered elements are.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::matrix::Matrix;

/// The file and line of each element that has them.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    files: Vec<SourceFile>,
    positions: HashMap<String, usize>,
}

/// One measured file.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Its path, with `/` between the folders.
    pub path: String,
    /// Each line with its element, in no order. A line may have several.
    pub lines: Vec<(u64, u32)>,
}

impl SourceMap {
    /// Records that `element` is on a line of the file at `path`.
    pub fn add(&mut self, path: &str, line: u64, element: u32) {
        let file = self.position(path).unwrap_or_else(|| {
            self.positions.insert(path.to_owned(), self.files.len());
            self.files.push(SourceFile {
                path: path.to_owned(),
                lines: Vec::new(),
            });
            self.files.len() - 1
        });
        self.files[file].lines.push((line, element));
    }

    /// The measured files.
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// Where the file with exactly this path is among the files.
    pub fn position(&self, path: &str) -> Option<usize> {
        self.positions.get(path).copied()
    }
}

/// The difference between the code that was measured and another version of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    /// The files that differ.
    pub files: Vec<ChangedFile>,
}

/// One file of a change.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChangedFile {
    /// Its path in the newer version, or in the older one if it was deleted.
    pub path: String,
    /// Its path in the older version, if it was renamed.
    pub old_path: Option<String>,
    /// Its position in the [`SourceMap`], if it was measured.
    pub measured: Option<usize>,
    /// Empty where only the file is known.
    pub hunks: Vec<Hunk>,
    /// The changed lines and the headings of the functions that hold them, where they are known.
    /// Copies of a change share them.
    pub text: Arc<str>,
}

/// Adjacent changed lines, numbered as `git diff -U0` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hunk {
    /// The first measured line that changes. If none does, the new lines follow this one.
    pub line: u64,
    /// How many measured lines change.
    pub removed: u64,
    /// How many lines the other version has in their place.
    pub added: u64,
}

impl Hunk {
    /// The measured lines that change. For an insertion, those on either side stand in.
    pub fn lines(self) -> std::ops::RangeInclusive<u64> {
        match self.removed {
            0 => self.line..=self.line + 1,
            removed => self.line..=self.line + removed - 1,
        }
    }
}

impl ChangedFile {
    /// A file of which only the path is known.
    pub fn named(path: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            ..Self::default()
        }
    }

    /// How many lines lie between `line` and the nearest change: 0 if it changes itself.
    /// The hunks must be in order.
    pub fn distance(&self, line: u64) -> Option<u64> {
        let next = self
            .hunks
            .partition_point(|hunk| *hunk.lines().end() < line);
        let to_next = self
            .hunks
            .get(next)
            .map(|hunk| hunk.line.saturating_sub(line));
        let to_last = self.hunks[..next]
            .last()
            .map(|hunk| line - hunk.lines().end());
        to_next.into_iter().chain(to_last).min()
    }
}

impl Change {
    /// For each test of `coverage`, the elements on changed lines that it covers.
    pub fn covered_by(&self, coverage: &Matrix, sources: &SourceMap) -> Matrix {
        let mut is_changed = vec![false; coverage.width()];
        for file in &self.files {
            for &(line, element) in file
                .measured
                .iter()
                .flat_map(|&at| &sources.files[at].lines)
            {
                is_changed[element as usize] |= file.distance(line) == Some(0);
            }
        }
        let mut changed = Matrix::new(coverage.width());
        for row in coverage.rows() {
            changed.push(
                row.iter()
                    .copied()
                    .filter(|&element| is_changed[element as usize]),
            );
        }
        changed
    }

    /// By file, the changed lines that no test covers. Inserted lines have their new numbers.
    pub fn uncovered(&self, coverage: &Matrix, sources: &SourceMap) -> BTreeMap<&str, Vec<u64>> {
        let mut is_covered = vec![false; coverage.width()];
        for &element in coverage.rows().flatten() {
            is_covered[element as usize] = true;
        }
        let mut uncovered: BTreeMap<&str, Vec<u64>> = BTreeMap::new();
        for file in &self.files {
            let measured = file
                .measured
                .iter()
                .flat_map(|&at| &sources.files[at].lines);
            let covered: std::collections::HashSet<u64> = measured
                .filter(|(_, element)| is_covered[*element as usize])
                .map(|(line, _)| *line)
                .collect();
            let mut lines = Vec::new();
            let mut shift = 0;
            for hunk in &file.hunks {
                if hunk.removed > 0 {
                    lines.extend(hunk.lines().filter(|line| !covered.contains(line)));
                } else if !hunk.lines().any(|line| covered.contains(&line)) {
                    let first = (hunk.line + 1).saturating_add_signed(shift);
                    lines.extend(first..first + hunk.added);
                }
                shift += hunk.added as i64 - hunk.removed as i64;
            }
            if !lines.is_empty() {
                uncovered.entry(&file.path).or_default().extend(lines);
            }
        }
        uncovered
    }
}

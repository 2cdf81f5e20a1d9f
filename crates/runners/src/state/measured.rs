//! The remembered coverage: each test's lines, and a hash of each line of the measured files.

use std::collections::HashMap;
use std::path::Path;

use forerun_model::Matrix;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::folder::Part;
use super::following::{Followed, Snapshot, line_hashes};

/// The lines that one test ran, by the files' paths.
#[derive(Deserialize)]
pub struct TestCoverage {
    pub test: String,
    pub files: HashMap<String, Vec<u32>>,
}

/// The lines of all files are numbered in one sequence, from 0.
#[derive(Default, Serialize, Deserialize)]
pub struct Measured {
    pub files: Snapshot,
    tests: Vec<MeasuredTest>,
}

#[derive(Serialize, Deserialize)]
struct MeasuredTest {
    name: String,
    /// When it was measured.
    time: u64,
    /// Each line's distance from the one before, which takes a byte or two.
    gaps: Vec<u32>,
}

impl MeasuredTest {
    fn new(name: String, time: u64, mut lines: Vec<u32>) -> Self {
        lines.sort_unstable();
        lines.dedup();
        let gaps = lines
            .iter()
            .scan(0, |last, &line| Some(line - std::mem::replace(last, line)))
            .collect();
        Self { name, time, gaps }
    }

    fn lines(&self) -> impl Iterator<Item = u32> {
        self.gaps.iter().scan(0, |line, gap| {
            *line += gap;
            Some(*line)
        })
    }
}

impl Part for Measured {
    const FILE: &str = "coverage";

    fn is_sound(&self) -> bool {
        let width = self.width() as u64;
        let last_line =
            |test: &MeasuredTest| test.gaps.iter().map(|&gap| u64::from(gap)).sum::<u64>();
        self.tests
            .iter()
            .all(|test| test.gaps.is_empty() || last_line(test) < width)
    }
}

impl Measured {
    /// What a run has just measured. Files outside the project are left out.
    pub fn of(coverage: Vec<TestCoverage>, root: &Path, time: u64) -> Self {
        let root = root.canonicalize().unwrap_or(root.to_owned());
        let mut measured = Self::default();
        let mut starts: HashMap<String, Option<(u32, u32)>> = HashMap::new();
        let mut by_test: IndexMap<String, Vec<u32>> = IndexMap::new();
        let mut end = 0;
        for TestCoverage { test, files } in coverage {
            let own = by_test.entry(test).or_default();
            for (file, lines) in files {
                let place = starts.entry(file).or_insert_with_key(|file| {
                    let path = root.join(file).canonicalize().ok()?;
                    let path = path.strip_prefix(&root).ok()?.to_str()?.replace('\\', "/");
                    let hashes = line_hashes(&root, &path)?;
                    let place = (end, hashes.len() as u32);
                    end += place.1;
                    measured.files.push((path, hashes));
                    Some(place)
                });
                if let Some((start, length)) = *place {
                    own.extend(
                        lines
                            .into_iter()
                            .filter(|line| (1..=length).contains(line))
                            .map(|line| start + line - 1),
                    );
                }
            }
        }
        measured.tests = by_test
            .into_iter()
            .map(|(name, lines)| MeasuredTest::new(name, time, lines))
            .collect();
        measured
    }

    fn width(&self) -> usize {
        self.files.iter().map(|(_, hashes)| hashes.len()).sum()
    }

    /// Whether no test covers anything.
    pub fn is_empty(&self) -> bool {
        self.tests.iter().all(|test| test.gaps.is_empty())
    }

    pub fn tests(&self) -> impl Iterator<Item = &String> {
        self.tests.iter().map(|test| &test.name)
    }

    /// When the middle one of its tests was measured.
    pub fn time(&self) -> u64 {
        let mut times: Vec<u64> = self.tests.iter().map(|test| test.time).collect();
        times.sort_unstable();
        times.get(times.len() / 2).copied().unwrap_or_default()
    }

    /// A row for each of these tests. One that was not measured covers nothing.
    pub fn matrix(&self, tests: &[String]) -> Matrix {
        let by_name: HashMap<&String, &MeasuredTest> =
            self.tests.iter().map(|test| (&test.name, test)).collect();
        Matrix::from_rows(
            self.width(),
            tests
                .iter()
                .map(|test| by_name.get(test).into_iter().flat_map(|test| test.lines())),
        )
    }

    /// For each line, whether some test covers it.
    pub fn covered_lines(&self) -> Vec<bool> {
        let mut is_covered = vec![false; self.width()];
        for line in self.tests.iter().flat_map(MeasuredTest::lines) {
            is_covered[line as usize] = true;
        }
        is_covered
    }

    /// All of these in today's lines, with the newest measurement of each test that `is_wanted`.
    pub fn merged(parts: Vec<(Self, Followed)>, is_wanted: impl Fn(&str) -> bool) -> Self {
        let mut merged = Self::default();
        let mut starts: HashMap<String, u32> = HashMap::new();
        let mut tests: IndexMap<String, MeasuredTest> = IndexMap::new();
        let mut end = 0;
        for (part, followed) in parts {
            let mut lines_today: Vec<Option<u32>> = Vec::new();
            for ((_, hashes), file) in part.files.iter().zip(followed.files) {
                let Some(file) = file else {
                    lines_today.extend(hashes.iter().map(|_| None));
                    continue;
                };
                let start = *starts.entry(file.path.clone()).or_insert_with(|| {
                    let start = end;
                    end += file.hashes.len() as u32;
                    merged.files.push((file.path, file.hashes));
                    start
                });
                lines_today.extend(file.lines.iter().map(|line| Some(start + line.index)));
            }
            for test in part.tests.into_iter().filter(|test| is_wanted(&test.name)) {
                if tests
                    .get(&test.name)
                    .is_none_or(|known| known.time <= test.time)
                {
                    let lines = test
                        .lines()
                        .filter_map(|line| lines_today[line as usize])
                        .collect();
                    tests.insert(
                        test.name.clone(),
                        MeasuredTest::new(test.name, test.time, lines),
                    );
                }
            }
        }
        merged.tests = tests.into_values().collect();
        merged
    }
}

//! The lines and files that each test uses, for ordering, and a hash of each line of those files.

use std::path::Path;

use foldhash::{HashMap, HashSet};
use forerun_model::{Footprint, Input, Matrix, TestId};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::numbers::Numbers;
use super::snapshot::{Followed, Snapshot, line_hashes};

/// The lines of all files are numbered in one sequence, from 0.
#[derive(Default, Serialize, Deserialize)]
pub struct StoredCoverage {
    pub files: Snapshot,
    pub entries: Vec<MeasuredTest>,
    /// The lines that ran while modules were imported.
    pub(super) at_import: Numbers,
}

/// One test, or what the tests of one file share.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct MeasuredTest {
    pub name: String,
    /// When it was measured.
    pub time: u64,
    pub lines: Numbers,
    /// The files that it loaded or read, by their positions.
    pub files: Numbers,
}

/// A changed file that tests load or read, and the element that stands for it.
pub struct UsedFile {
    pub file: usize,
    pub element: u32,
}

/// Where a file is in a [`StoredCoverage`].
#[derive(Clone, Copy)]
struct Place {
    file: u32,
    first_line: u32,
    lines: u32,
}

/// The files of a [`StoredCoverage`] that is being made.
#[derive(Default)]
struct Files {
    snapshot: Snapshot,
    places: HashMap<String, Place>,
    lines: u32,
}

impl Files {
    fn add(&mut self, path: String, hashes: Vec<u32>) -> Place {
        *self.places.entry(path).or_insert_with_key(|path| {
            let place = Place {
                file: self.snapshot.len() as u32,
                first_line: self.lines,
                lines: hashes.len() as u32,
            };
            self.lines += place.lines;
            self.snapshot.push((path.clone(), hashes));
            place
        })
    }
}

impl StoredCoverage {
    /// What a run has just measured. Files outside the project are left out.
    pub fn of(footprints: Vec<Footprint>, root: &Path, time: u64) -> Self {
        let root = root.canonicalize().unwrap_or(root.to_owned());
        let (mut files, mut places) = (Files::default(), HashMap::default());
        let mut place_of = |file: String| -> Option<Place> {
            *places.entry(file).or_insert_with_key(|file| {
                let path = root.join(file).canonicalize().ok()?;
                let path = path.strip_prefix(&root).ok()?.to_str()?.replace('\\', "/");
                let hashes = line_hashes(&root, &path)?;
                Some(files.add(path, hashes))
            })
        };
        let mut entries: IndexMap<String, MeasuredTest> = IndexMap::new();
        for footprint in footprints {
            let own_file = TestId(&footprint.name).path().to_owned();
            let entry = entries.entry(footprint.name.clone()).or_default();
            let mut lines = Vec::from_iter(entry.lines.iter());
            for (file, numbers) in footprint.lines {
                let Some(place) = place_of(file) else {
                    continue;
                };
                let within = numbers
                    .into_iter()
                    .filter(|n| (1..=place.lines).contains(n));
                lines.extend(within.map(|number| place.first_line + number - 1));
            }
            let others = footprint
                .inputs
                .into_iter()
                .filter_map(|input| match input {
                    Input::Module(file) | Input::File(file) if file != own_file => Some(file),
                    _ => None,
                });
            let used = others.filter_map(&mut place_of).map(|place| place.file);
            *entry = MeasuredTest {
                name: footprint.name,
                time,
                lines: lines.into_iter().collect(),
                files: entry.files.iter().chain(used).collect(),
            };
        }
        let shared = entries.shift_remove("").unwrap_or_default();
        for entry in entries
            .values_mut()
            .filter(|it| TestId(&it.name).path() == it.name)
        {
            entry.files = entry.files.iter().chain(shared.files.iter()).collect();
        }
        Self {
            at_import: shared.lines,
            entries: entries.into_values().collect(),
            files: files.snapshot,
        }
    }

    pub(super) fn width(&self) -> usize {
        self.files.iter().map(|(_, hashes)| hashes.len()).sum()
    }

    /// The numbers of each file's lines.
    pub(super) fn ranges(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        self.files.iter().scan(0, |end, (_, hashes)| {
            Some(std::mem::replace(end, *end + hashes.len())..*end)
        })
    }

    /// Whether no test uses anything.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.entries.iter().map(|entry| &entry.name)
    }

    /// When the middle one of its tests was measured.
    pub fn time(&self) -> u64 {
        let mut times: Vec<u64> = self.entries.iter().map(|entry| entry.time).collect();
        times.sort_unstable();
        times.get(times.len() / 2).copied().unwrap_or_default()
    }

    /// A row for each of these tests, with its lines and those of the `used_files` that it uses.
    pub fn matrix(&self, tests: &[String], used_files: &[UsedFile]) -> Matrix {
        let mut elements = vec![None; self.files.len()];
        for used in used_files {
            elements[used.file] = Some(used.element);
        }
        let mut rows: HashMap<&str, (&Numbers, Vec<u32>)> = HashMap::default();
        for entry in &self.entries {
            let used = entry
                .files
                .iter()
                .filter_map(|file| elements[file as usize]);
            rows.insert(&entry.name, (&entry.lines, used.collect()));
        }
        let row = |test: &String| {
            let shared = Some(TestId(test).path()).filter(|file| file != test);
            let found = [Some(test.as_str()), shared].map(|name| rows.get(name?));
            let found = found.into_iter().flatten();
            found.flat_map(|(lines, used)| lines.iter().chain(used.iter().copied()))
        };
        Matrix::from_rows(self.width() + used_files.len(), tests.iter().map(row))
    }

    /// For each line, whether some test runs it.
    pub fn covered_lines(&self) -> Vec<bool> {
        self.marked(self.entries.iter().flat_map(|entry| entry.lines.iter()))
    }

    pub(super) fn marked(&self, lines: impl Iterator<Item = u32>) -> Vec<bool> {
        let mut is_marked = vec![false; self.width()];
        for line in lines {
            is_marked[line as usize] = true;
        }
        is_marked
    }

    /// Whether a line ran that belongs to no test. Product code may have doctests, so a line that
    /// a test of another file runs counts too.
    pub fn has_product_code(&self) -> bool {
        let starts = Vec::from_iter(self.ranges().map(|lines| lines.start));
        let file_of = |line: u32| {
            let (path, _) =
                &self.files[starts.partition_point(|&start| start <= line as usize) - 1];
            path.as_str()
        };
        let of_tests = HashSet::<&str>::from_iter(self.names().map(|name| TestId(name).path()));
        let leaves_its_file = |entry: &MeasuredTest| {
            let own = TestId(&entry.name).path();
            entry.lines.iter().any(|line| file_of(line) != own)
        };
        self.entries.iter().any(leaves_its_file)
            || self
                .at_import
                .iter()
                .any(|line| !of_tests.contains(file_of(line)))
    }

    /// All of these in today's lines, with the newest measurement of each name that `is_wanted`.
    pub fn merged(parts: Vec<(Self, Followed)>, is_wanted: impl Fn(&str) -> bool) -> Self {
        let mut files = Files::default();
        let mut entries: IndexMap<String, MeasuredTest> = IndexMap::new();
        let mut at_import = Vec::new();
        for (part, followed) in parts {
            let (mut files_today, mut lines_today) = (Vec::new(), Vec::new());
            for ((_, hashes), file) in part.files.iter().zip(followed.files) {
                let Some(file) = file else {
                    files_today.push(None);
                    lines_today.extend(hashes.iter().map(|_| None));
                    continue;
                };
                let place = files.add(file.path, file.hashes);
                files_today.push(Some(place.file));
                let lines = file.lines.iter();
                lines_today.extend(lines.map(|line| Some(place.first_line + line.index)));
            }
            let renumbered = |numbers: &Numbers, today: &[Option<u32>]| -> Numbers {
                numbers
                    .iter()
                    .filter_map(|old| today[old as usize])
                    .collect()
            };
            at_import.extend(renumbered(&part.at_import, &lines_today).iter());
            for entry in part.entries {
                let known = entries.get(&entry.name);
                if is_wanted(&entry.name) && known.is_none_or(|known| known.time <= entry.time) {
                    let entry = MeasuredTest {
                        lines: renumbered(&entry.lines, &lines_today),
                        files: renumbered(&entry.files, &files_today),
                        ..entry
                    };
                    entries.insert(entry.name.clone(), entry);
                }
            }
        }
        Self {
            files: files.snapshot,
            entries: entries.into_values().collect(),
            at_import: at_import.into_iter().collect(),
        }
    }
}

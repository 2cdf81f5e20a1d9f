//! The files of `.forerun/` as format 1 had them. Its ids of pytest's tests have their parameters,
//! and start at pytest's root folder.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use forerun_formats::{TestResult, one_per_test};
use forerun_model::{TestId, Verdict, is_source_file};
use indexmap::IndexMap;
use serde::Deserialize;

use super::coverage::{MeasuredTest, StoredCoverage};
use super::memory::{Memory, RunFacts};
use super::numbers::Numbers;
use super::snapshot::Snapshot;
use crate::git::Repository;

#[derive(Deserialize)]
pub struct Builds {
    tests: Vec<String>,
    builds: Vec<Build>,
    /// These two were for reordering a run, which forerun no longer does.
    _kept_files: BTreeMap<String, u32>,
    _confirmed_failures: BTreeSet<String>,
    skipped: BTreeSet<String>,
    green_commit: Option<String>,
    green_files: Snapshot,
}

#[derive(Deserialize)]
struct Build {
    time: u64,
    commit: Option<String>,
    part: Option<(u32, u32)>,
    changed_files: Vec<String>,
    /// Each test's number, whether it failed, and its microseconds.
    results: Vec<(u32, bool, Option<u64>)>,
}

#[derive(Deserialize)]
pub struct Coverage {
    files: Snapshot,
    /// Each test's name, when it was measured, and its lines.
    tests: Vec<(String, u64, Numbers)>,
}

impl Builds {
    pub fn into_memory(self, root: &Path) -> Option<Memory> {
        let mut ids = Ids::new(root);
        let tests = Vec::from_iter(self.tests.iter().map(|test| ids.of(test)));
        let mut memory = Memory::default();
        for build in self.builds {
            let mut results = Vec::new();
            for (test, has_failed, microseconds) in build.results {
                results.push(TestResult {
                    name: tests.get(test as usize)?.clone(),
                    verdict: if has_failed {
                        Verdict::Failed
                    } else {
                        Verdict::Passed
                    },
                    seconds: microseconds.map(|time| time as f64 / 1e6),
                });
            }
            let facts = RunFacts {
                time: build.time,
                commit: build.commit,
                version: None,
                part: build.part,
                changed_files: build.changed_files,
            };
            memory.add(facts, one_per_test(results), None);
        }
        let have_run = BTreeSet::from_iter(memory.tests().iter().cloned());
        for old in &self.skipped {
            // One skipped case does not make its function skipped.
            let id = ids.of(old);
            if TestId(old).without_parameters() == old || !have_run.contains(&id) {
                memory.skipped.insert(id);
            }
        }
        (memory.green_commit, memory.green_files) = (self.green_commit, self.green_files);
        Some(memory)
    }
}

impl Coverage {
    pub fn into_measured(self, root: &Path) -> Option<StoredCoverage> {
        let width = self.files.iter().map(|(_, hashes)| hashes.len()).sum();
        let mut ids = Ids::new(root);
        let mut functions: IndexMap<String, (u64, Vec<u32>)> = IndexMap::new();
        for (test, time, lines) in self.tests {
            lines.are_below(width).then_some(())?;
            let function = functions.entry(ids.of(&test)).or_insert((time, Vec::new()));
            function.1.extend(lines.iter());
        }
        let entry = |(name, (time, lines)): (String, (u64, Vec<u32>))| MeasuredTest {
            name,
            time,
            lines: lines.into_iter().collect(),
            ..MeasuredTest::default()
        };
        Some(StoredCoverage {
            files: self.files,
            entries: functions.into_iter().map(entry).collect(),
            ..StoredCoverage::default()
        })
    }
}

/// Turns old ids into today's.
struct Ids<'a> {
    root: &'a Path,
    /// The project's files, once they are needed.
    files: Option<Vec<String>>,
    /// What goes before each old path.
    prefixes: HashMap<String, String>,
}

impl<'a> Ids<'a> {
    fn new(root: &'a Path) -> Self {
        Self {
            root,
            files: None,
            prefixes: HashMap::new(),
        }
    }

    /// An id gets a folder before it if its file is not at the root, and is in just one folder.
    fn of(&mut self, old: &str) -> String {
        let (old, path) = (TestId(old).without_parameters(), TestId(old).path());
        let prefix = self.prefixes.entry(path.into()).or_insert_with(|| {
            if !is_source_file(path) || self.root.join(path).exists() {
                return String::new();
            }
            let root = self.root.to_owned();
            let files = self
                .files
                .get_or_insert_with(|| Repository { root }.files(&[]));
            let folders = files.iter().filter_map(|file| file.strip_suffix(path));
            match Vec::from_iter(folders.filter(|folder| folder.ends_with('/')))[..] {
                [only] => only.into(),
                _ => String::new(),
            }
        });
        format!("{prefix}{old}")
    }
}

//! What runners without a plugin leave behind: JUnit XML, and a file of coverage for each test.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use forerun_formats::{Log, Options, Report, TestResult, read_coverage, test_results};

use crate::error::Obstacle;
use crate::state::TestCoverage;

/// A JUnit file that a run is about to write.
pub struct Expected {
    path: PathBuf,
    /// The earlier report, and when it was written.
    earlier: Option<(Vec<u8>, SystemTime)>,
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

impl Expected {
    pub fn at(path: PathBuf) -> Self {
        Self {
            earlier: std::fs::read(&path).ok().zip(modified(&path)),
            path,
        }
    }

    /// The results of these `tests`, unless the file is still the earlier one. After a quiet run,
    /// the user gets the earlier one back.
    pub fn results(self, tests: &[String], was_quiet: bool) -> Vec<TestResult> {
        if modified(&self.path) == self.earlier.as_ref().map(|earlier| earlier.1) {
            return Vec::new();
        }
        let report = Report::read(std::slice::from_ref(&self.path), &mut Log::default());
        if let Some((bytes, _)) = self.earlier.filter(|_| was_quiet) {
            _ = std::fs::write(&self.path, bytes);
        }
        report
            .and_then(|report| test_results(&report, tests))
            .unwrap_or_default()
    }
}

/// The lines that the gcov or lcov data in `file` credits to `test`.
pub fn test_coverage(test: &str, file: PathBuf) -> Result<TestCoverage, Obstacle> {
    let coverage = read_coverage(
        &[file],
        Options {
            is_one_test: true,
            ..Options::default()
        },
        &mut Log::default(),
    )?;
    let mut is_covered = vec![false; coverage.matrix.width()];
    for &element in coverage.matrix.rows().flatten() {
        is_covered[element as usize] = true;
    }
    let mut files = HashMap::new();
    for file in coverage.source_map().files() {
        let covered = file
            .lines
            .iter()
            .filter(|(_, element)| is_covered[*element as usize]);
        files.insert(
            file.path.clone(),
            covered.map(|&(line, _)| line as u32).collect(),
        );
    }
    Ok(TestCoverage {
        test: test.into(),
        files,
    })
}

/// All files below `folder` that have this extension.
pub fn files_below(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
    {
        if path.is_dir() {
            files.extend(files_below(&path, extension));
        } else if path.extension().is_some_and(|own| own == extension) {
            files.push(path);
        }
    }
    files
}

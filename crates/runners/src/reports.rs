//! What a run leaves behind: its output, JUnit XML, and a file of coverage for each test.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use forerun_formats::{Log, Options, Report, read_coverage, test_results};
use forerun_model::{Footprint, Input, Untraced};
use walkdir::WalkDir;

use crate::error::Obstacle;
use crate::process::{self, Output};
use crate::runner::{CaseResult, Purpose, Ran, RunRequest};

/// Runs the command to its end. The adapter adds the results.
pub fn start(command: &mut Command, request: RunRequest) -> std::io::Result<Ran> {
    let (ending, output) = match request.purpose {
        Purpose::Full => (process::run(command)?, Output::default()),
        _ => process::run_quietly(command)?,
    };
    Ok(Ran {
        ending,
        output,
        ..Ran::default()
    })
}

/// A JUnit file that a run is about to write.
pub struct ExpectedReport {
    path: PathBuf,
    /// When an earlier run wrote it.
    earlier: Option<SystemTime>,
}

pub fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

impl ExpectedReport {
    pub fn at(path: PathBuf) -> Self {
        let earlier = modified(&path);
        Self { path, earlier }
    }

    /// The results, unless the file is still the earlier one. `names` are as the runner lists its
    /// tests, and each gets the `prefix` to make its id.
    pub fn outcomes(self, names: &[String], prefix: &str) -> Vec<CaseResult> {
        if modified(&self.path) == self.earlier {
            return Vec::new();
        }
        let report = Report::read(&[self.path], &mut Log::default());
        let results = report.and_then(|report| test_results(&report, names));
        let mut outcomes = Vec::new();
        for result in results.unwrap_or_default() {
            let test = format!("{prefix}{}", result.name);
            outcomes.push(CaseResult::of(test, result.verdict, result.seconds));
        }
        outcomes
    }
}

/// The lines that the gcov or lcov data in `file` credits to the test `name`.
pub fn footprint(name: String, file: PathBuf) -> Result<Footprint, Obstacle> {
    let options = Options {
        is_one_test: true,
        ..Options::default()
    };
    let coverage = read_coverage(&[file], options, &mut Log::default())?;
    let mut is_covered = vec![false; coverage.matrix.width()];
    for &element in coverage.matrix.rows().flatten() {
        is_covered[element as usize] = true;
    }
    let mut footprint = Footprint {
        name,
        inputs: vec![Input::Untraced(Untraced::Program)],
        ..Footprint::default()
    };
    for file in coverage.source_map().files() {
        let covered = file
            .lines
            .iter()
            .filter(|(_, element)| is_covered[*element as usize]);
        let lines = Vec::from_iter(covered.map(|&(line, _)| line as u32));
        if !lines.is_empty() {
            footprint.lines.insert(file.path.clone(), lines);
        }
    }
    Ok(footprint)
}

/// All files below `folder` that have this extension, in the order of their names.
pub fn files_below(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let paths = entries.map(walkdir::DirEntry::into_path);
    paths
        .filter(|path| path.extension().is_some_and(|own| own == extension))
        .collect()
}

//! Which files a subject has, before any of them is read.

use std::path::PathBuf;

use forerun_model::Criterion;
use walkdir::WalkDir;

use crate::coverage::{Format, Options, companions};
use crate::subject_folder::find_coverage;

/// Where a subject's data is, and how it is read. Any file may be missing.
#[derive(Clone, Debug, Default)]
pub struct SubjectFiles {
    /// Files or folders for each criterion. The first gives the tests their order.
    pub coverage: Vec<(Criterion, Vec<PathBuf>)>,
    /// Each test's time.
    pub costs: Vec<PathBuf>,
    /// The faults that each test detects.
    pub faults: Option<PathBuf>,
    /// How severe each of them is.
    pub severities: Option<PathBuf>,
    /// The change that brings each fault.
    pub fault_changes: Option<PathBuf>,
    /// A number for each test, which is above 0 if it has failed before.
    pub failed_before: Option<PathBuf>,
    /// Each test's source text.
    pub text: Option<PathBuf>,
    /// Earlier builds.
    pub history: Vec<PathBuf>,
    /// Each build's changed files.
    pub build_changes: Vec<PathBuf>,
    /// Tables of features.
    pub features: Vec<PathBuf>,
    /// The headings of the history's columns that are features. One may end in `*`.
    pub history_features: Vec<String>,
    /// The coverage's format, if it is not to be detected.
    pub format: Option<Format>,
    /// The same for the faults.
    pub faults_format: Option<Format>,
    /// The project's folder on each machine that measured it.
    pub roots: Vec<String>,
    /// Where the user is, if the project is on this machine.
    pub working_folder: Option<PathBuf>,
    /// Whether coverage.py data counts in which tests share almost no lines.
    pub allow_disjoint: bool,
    /// Whether the elements are placed in the code.
    pub needs_sources: bool,
    /// Whether the elements' names are kept.
    pub needs_names: bool,
    /// Whether the tests that only the history names join the others.
    pub adds_history_tests: bool,
}

impl SubjectFiles {
    /// How the coverage of this criterion is read.
    pub fn options<'a>(&'a self, criterion: &'a str) -> Options<'a> {
        Options {
            criterion,
            format: self.format,
            allow_disjoint: self.allow_disjoint,
            roots: &self.roots,
            working_folder: self.working_folder.as_deref(),
            ..Options::default()
        }
    }

    /// Every file and folder that [`Self::read`] could read.
    pub fn within_reach(&self) -> std::io::Result<Vec<PathBuf>> {
        // Naming every field means that a new one cannot be forgotten.
        let Self {
            coverage,
            costs,
            faults,
            severities,
            fault_changes,
            failed_before,
            text,
            history,
            build_changes,
            features,
            history_features: _,
            format: _,
            faults_format: _,
            roots: _,
            working_folder: _,
            allow_disjoint: _,
            needs_sources: _,
            needs_names: _,
            adds_history_tests: _,
        } = self;
        let mut given = Vec::new();
        for (criterion, paths) in coverage {
            for path in paths {
                // A folder with the criterion's table may hold anything else, even the results.
                let table = find_coverage(path, criterion).ok().flatten();
                given.push(table.unwrap_or_else(|| path.clone()));
            }
        }
        given.extend(
            [costs, history, build_changes, features]
                .into_iter()
                .flatten()
                .cloned(),
        );
        given.extend(
            [faults, severities, fault_changes, failed_before, text]
                .into_iter()
                .flatten()
                .cloned(),
        );
        let mut paths = Vec::new();
        for path in given {
            paths.extend(companions::beside(&path));
            for entry in WalkDir::new(path).follow_links(true) {
                paths.push(entry?.into_path());
            }
        }
        Ok(paths)
    }
}

//! A user's project: its root, its repository and its `.forerun/`.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use forerun_model::{Footprint, History, Survey, TestId};

use crate::error::{GitError, StateError};
use crate::git::Repository;
use crate::state::{FOLDER, Followed, Memory, StateFolder, StoredCoverage, Traces, now};
use crate::tracing::Tracing;
use crate::tree::Tree;

/// A user's project: its root, its repository and its `.forerun/`.
pub struct Project {
    /// The repository's root, or else the current folder.
    pub root: PathBuf,
    /// The current folder.
    pub folder: PathBuf,
    /// The names that the base of a pull request may have, from [`crate::pull_request_base`].
    pub pull_request_base: Vec<String>,
    pub(crate) repository: Result<Repository, GitError>,
    pub(crate) state: StateFolder,
}

/// What a job with `--collect` has found.
pub struct Collected<'a> {
    /// The files at its start.
    pub tree: &'a Tree,
    /// What the runner said of them.
    pub survey: &'a Survey,
    /// What the measured tests used.
    pub footprints: Vec<Footprint>,
    /// The tests and files that failed in the full run.
    pub failed: HashSet<&'a str>,
    /// All files of tests that the command finds, if they can stand for a listing.
    pub test_files: Option<Vec<String>>,
}

impl Project {
    /// The repository that holds `folder`. Without one, `folder` itself is the project.
    pub fn around(folder: &Path) -> Self {
        let repository = Repository::around(folder);
        let root = repository.as_ref().map_or(folder, |found| &found.root);
        Self {
            root: root.to_owned(),
            folder: folder.to_owned(),
            pull_request_base: crate::pull_request_base(),
            state: StateFolder {
                path: root.join(FOLDER),
                root: root.to_owned(),
            },
            repository,
        }
    }

    /// The current folder from the root, with a `/` after each name.
    pub fn prefix(&self) -> String {
        TestId::prefix(&self.root, &self.folder)
    }

    /// The remembered builds, and the tests that have both failed and passed on the same code.
    pub fn history(&self) -> Result<(History, BTreeSet<String>), StateError> {
        let memory = self.memory()?;
        Ok((memory.history(), memory.flaky_tests()))
    }

    pub(crate) fn memory(&self) -> Result<Memory, StateError> {
        let memory: Memory = self.state.read()?;
        if memory.is_empty() {
            return Err(StateError::Missing(self.state.path.clone()));
        }
        Ok(memory)
    }

    /// The files that git tracks or does not ignore.
    pub fn files(&self) -> Vec<String> {
        let repository = self.repository.as_ref();
        repository.map_or(Vec::new(), |found| found.files(&["--cached", "--others"]))
    }

    pub(crate) fn follow(&self, measured: &StoredCoverage) -> Followed {
        Followed::of(&measured.files, &self.root, || self.files())
    }

    /// Today's files.
    pub fn tree(&self) -> Tree {
        Tree::of(&self.root, self.files())
    }

    /// Remembers what tests were seen to use. Returns whether any product code ran.
    pub fn remember_collected(&self, collected: Collected) -> Result<bool, StateError> {
        let Collected {
            tree,
            survey,
            footprints,
            failed,
            test_files,
        } = collected;
        let wanted = self.wanted_names()?;
        self.state.update(|traces: &mut Traces| {
            let mut tracing = Tracing::new(tree);
            let compiles = |path: &String| !survey.broken.contains(path);
            tracing.add_older(std::mem::take(traces), &compiles, &wanted);
            tracing.add_measured(&footprints, survey.setup, now());
            tracing.add_failures(&failed);
            tracing.set_listing(survey.setup, test_files);
            *traces = tracing.finish();
        })?;
        let measured = StoredCoverage::of(footprints, &self.root, now());
        let has_product_code = measured.has_product_code();
        self.remember_coverage(measured, &wanted)?;
        Ok(has_product_code)
    }

    /// Takes in what another worker has measured.
    pub(crate) fn remember_from_worker(
        &self,
        coverage: StoredCoverage,
        other: Traces,
    ) -> Result<(), StateError> {
        let (wanted, tree) = (self.wanted_names()?, self.tree());
        self.state.update(|traces: &mut Traces| {
            let mut tracing = Tracing::new(&tree);
            for part in [std::mem::take(traces), other] {
                // No runner is at hand to say that an edited module compiles.
                tracing.add_older(part, &|_| false, &wanted);
            }
            *traces = tracing.finish();
        })?;
        self.remember_coverage(coverage, &wanted)
    }

    /// The remembered tests and their files. What was measured of others is dropped.
    fn wanted_names(&self) -> Result<HashSet<String>, StateError> {
        let memory: Memory = self.state.read()?;
        let names = memory.tests().iter().chain(&memory.skipped);
        Ok(names
            .flat_map(|test| [test.clone(), TestId(test).path().into()])
            .collect())
    }

    fn remember_coverage(
        &self,
        new: StoredCoverage,
        wanted: &HashSet<String>,
    ) -> Result<(), StateError> {
        let new_names: HashSet<String> = new.names().cloned().collect();
        self.state.update(|measured: &mut StoredCoverage| {
            let parts = [std::mem::take(measured), new].map(|part| {
                let followed = self.follow(&part);
                (part, followed)
            });
            let is_wanted = |name: &str| wanted.contains(name) || new_names.contains(name);
            *measured = StoredCoverage::merged(parts.into(), is_wanted);
        })
    }
}

//! A user's project: its root, its repository and its `.forerun/`.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use forerun_model::{Footprint, History, TestId};

use crate::error::{GitError, StateError};
use crate::git::Repository;
use crate::state::{FOLDER, Followed, Footprints, Memory, StateFolder, now};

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

    pub(crate) fn follow(&self, measured: &Footprints) -> Followed {
        Followed::of(&measured.files, &self.root, || self.files())
    }

    /// Remembers what tests were seen to use. Returns how many files have lines that ran.
    pub fn remember_footprints(&self, footprints: Vec<Footprint>) -> Result<usize, StateError> {
        let measured = Footprints::of(footprints, &self.root, now());
        let covered_files = measured.covered_files();
        self.remember_coverage(measured)?;
        Ok(covered_files)
    }

    /// Adds to the remembered coverage. That of tests which have not run for long is dropped.
    pub(crate) fn remember_coverage(&self, new: Footprints) -> Result<(), StateError> {
        let memory: Memory = self.state.read()?;
        let names = memory.tests().iter().chain(&memory.skipped);
        let mut wanted: HashSet<String> = new.names().cloned().collect();
        wanted.extend(names.flat_map(|test| [test.clone(), TestId(test).path().into()]));
        self.state.update(|measured: &mut Footprints| {
            let parts = [std::mem::take(measured), new].map(|part| {
                let followed = self.follow(&part);
                (part, followed)
            });
            *measured = Footprints::merged(parts.into(), |name| wanted.contains(name));
        })
    }
}

//! A user's project: its root, its repository and its `.forerun/`.

use std::path::{Path, PathBuf};

use forerun_model::History;

use crate::error::StateError;
use crate::git::Repository;
use crate::state::{FOLDER, Followed, Measured, Memory, StateFolder};

/// A user's project: its root, its repository and its `.forerun/`.
pub struct Project {
    pub(crate) root: PathBuf,
    pub(crate) repository: Option<Repository>,
    pub(crate) state: StateFolder,
}

impl Project {
    /// The repository that holds `folder`. Without one, `folder` itself is the project.
    pub fn around(folder: &Path) -> Self {
        let repository = Repository::around(folder);
        let root = repository
            .as_ref()
            .map_or(folder, |repository| &repository.root)
            .to_owned();
        Self {
            state: StateFolder {
                path: root.join(FOLDER),
            },
            root,
            repository,
        }
    }

    /// The remembered builds.
    pub fn history(&self) -> Result<History, StateError> {
        let memory: Memory = self.state.read()?;
        if memory.is_empty() {
            return Err(StateError::Missing(self.state.path.clone()));
        }
        Ok(memory.history())
    }

    pub(crate) fn head(&self) -> Option<String> {
        self.repository.as_ref()?.commit("HEAD")
    }

    pub(crate) fn follow(&self, measured: &Measured) -> Followed {
        let all_files = || {
            self.repository
                .as_ref()
                .map(|repository| repository.files(&["--cached", "--others"]))
                .unwrap_or_default()
        };
        Followed::of(&measured.files, &self.root, all_files)
    }

    /// Adds to the remembered coverage. That of tests which have not run for long is dropped.
    pub(crate) fn remember_coverage(&self, new: Measured) -> Result<(), StateError> {
        let memory: Memory = self.state.read()?;
        let known: std::collections::HashSet<&str> =
            memory.tests().iter().map(String::as_str).collect();
        self.state.update(|measured: &mut Measured| {
            let parts = [std::mem::take(measured), new].map(|part| {
                let followed = self.follow(&part);
                (part, followed)
            });
            *measured = Measured::merged(parts.into(), |test| known.contains(test));
        })
    }
}

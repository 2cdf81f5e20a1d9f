//! Which study a folder belongs to.

use std::path::Path;

use forerun_model::Digest;
use serde::{Deserialize, Serialize};

/// Where a spec is, as seen from its results.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpecLocation {
    /// The relative path. It is left out where it would show the folders of this machine.
    path: Option<String>,
    /// The SHA-256 of that path.
    hash: Digest,
}

impl SpecLocation {
    /// Both the spec and the folder must exist.
    pub fn of(spec: &Path, folder: &Path) -> Option<Self> {
        /// The root, and two folders such as `home/user`.
        const PRIVATE_COMPONENTS: usize = 3;
        let (spec, folder) = (spec.canonicalize().ok()?, folder.canonicalize().ok()?);
        let path = pathdiff::diff_paths(&spec, &folder)?
            .to_string_lossy()
            .replace('\\', "/");
        let shared = spec
            .components()
            .zip(folder.components())
            .take_while(|(a, b)| a == b)
            .count();
        let hash = Digest::of(path.as_bytes());
        Some(Self {
            path: (shared >= PRIVATE_COMPONENTS).then_some(path),
            hash,
        })
    }

    /// The same spec as seen from another folder, if it can still be found.
    pub fn seen_from(self, own_folder: &Path, folder: &Path) -> Option<Self> {
        if own_folder.canonicalize().ok() == folder.canonicalize().ok() {
            return Some(self);
        }
        Self::of(&own_folder.join(self.path?), folder)
    }
}

/// What tells one study from another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The spec's stem.
    pub experiment: String,
    /// `None` where it is not known.
    pub location: Option<SpecLocation>,
    /// The report's title.
    pub title: String,
    /// The subjects' and generators' names.
    pub subjects: Vec<String>,
    /// The hashes of the input files.
    pub data: Vec<Digest>,
    /// The algorithms' names.
    pub algorithms: Vec<String>,
}

impl Origin {
    /// Why the results in `folder`, which have this origin, are not those of the study `new`.
    pub(crate) fn conflict(&self, new: &Self, folder: &Path) -> Option<String> {
        if self.experiment != new.experiment {
            return Some(format!(
                "holds the experiment `{}`, not `{}`",
                self.experiment, new.experiment
            ));
        }
        let hash = |origin: &Self| Some(origin.location.as_ref()?.hash.clone());
        let location = new.location.clone();
        let is_copy = *new
            == Self {
                location,
                ..self.clone()
            };
        if is_copy || (self.location.is_some() && hash(self) == hash(new)) {
            return None;
        }
        let own_spec = self
            .location
            .as_ref()
            .and_then(|location| location.path.as_ref());
        if let Some(path) =
            own_spec.filter(|path| new.location.is_some() && folder.join(path).is_file())
        {
            return Some(format!(
                "holds the results of another spec of that name, {path} from there"
            ));
        }
        // The spec has moved, and may have been edited too.
        let signs = [
            self.title == new.title,
            self.subjects.iter().any(|it| new.subjects.contains(it)),
            self.data.iter().any(|it| new.data.contains(it)),
        ];
        let is_same_study = signs.into_iter().filter(|&sign| sign).count() >= 2;
        (!is_same_study).then(|| format!("holds another study of that name, `{}`", self.title))
    }
}

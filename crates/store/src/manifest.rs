//! `manifest.json`: what a folder holds, what made it, and which files are forerun's.

use std::io::ErrorKind;
use std::path::Path;

use forerun_model::{Digest, MOST_OBJECTIVES, limits};
use forerun_questions::Filter;
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::design::{CellKind, Design};
use crate::error::{At, Result, StoreError};
use crate::files::{MANIFEST, ORDERS, RUNS, is_own_name};
use crate::migration;
use crate::origin::{Origin, SpecLocation};
use crate::plan::Shard;

/// The version of the stored results' format.
pub const FORMAT: u64 = 3;

/// What a folder holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// The version of the format in which the folder was written.
    pub format: u64,
    /// The version of forerun that computed the rows.
    pub version: String,
    /// The spec's stem.
    pub experiment: String,
    /// Where the spec is.
    pub location: Option<SpecLocation>,
    /// The part that the folder holds, if it is not the whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// The only subjects and algorithms in its report, if that leaves some out.
    #[serde(default, skip_serializing_if = "Filter::is_empty")]
    pub kept: Filter,
    /// Every file that forerun wrote there.
    pub files: Vec<String>,
    /// The SHA-256 of each of those files.
    pub hashes: IndexMap<String, Digest>,
    /// The resolved spec.
    pub spec: Design,
    /// What the rows were made from.
    pub provenance: Provenance,
}

/// What rows were made from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// A hash of the program.
    pub program: Digest,
    /// The SHA-256 of each file that was read, by its path from the spec.
    pub inputs: IndexMap<String, Digest>,
    /// For each of the plan's series, a hash of all that its rows depend on.
    pub fingerprints: Vec<String>,
    /// A hash of all the settings and files that the rows depend on, if all may be reused.
    pub stamp: Option<Digest>,
    /// How the rows differ from those that this version would compute. Every report says so.
    pub warnings: Vec<String>,
}

impl Manifest {
    /// A manifest that lists no files yet.
    pub fn new(experiment: String, spec: Design, provenance: Provenance) -> Self {
        Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            experiment,
            location: None,
            shard: None,
            kept: Filter::new(),
            files: Vec::new(),
            hashes: IndexMap::new(),
            spec,
            provenance,
        }
    }

    /// `None` if the folder has none.
    pub(crate) fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(MANIFEST);
        let bytes = match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            other => other.at(&path)?,
        };
        let foreign = |cause: &dyn std::fmt::Display| {
            StoreError::refused(
                &path,
                format!("is damaged, or forerun did not write it ({cause}): use another folder"),
            )
        };
        let mut json: Value = serde_json::from_slice(&bytes).map_err(|error| foreign(&error))?;
        match json["format"].as_u64() {
            Some(FORMAT) => {}
            Some(format @ 1..FORMAT) => migration::upgrade(&mut json, format)
                .ok_or_else(|| foreign(&"a part is missing"))?,
            Some(format @ FORMAT..) => {
                let message = format!(
                    "has format {format}, which is newer than this forerun's {FORMAT}: upgrade forerun"
                );
                return Err(StoreError::refused(&path, message));
            }
            _ => return Err(foreign(&"it names no format")),
        }
        let manifest: Self = serde_json::from_value(json).map_err(|error| foreign(&error))?;
        if let Some(name) = manifest.files.iter().find(|name| !is_own_name(name)) {
            return Err(foreign(&format!(
                "it lists `{name}`, which is no file of forerun's"
            )));
        }
        if !manifest.is_consistent() {
            return Err(foreign(&"its counts contradict each other"));
        }
        Ok(Some(manifest))
    }

    fn is_consistent(&self) -> bool {
        let design = &self.spec;
        let is_sound = |cell: &crate::design::Cell| {
            let has_numbers = !matches!(&cell.kind, CellKind::Builds { scored, .. } if scored.len() != cell.count);
            has_numbers && cell.repetitions > 0 && !cell.criteria.is_empty()
        };
        limits::RUNS.check(design.rows()).is_ok()
            && design.cells.iter().all(is_sound)
            && design.objectives.len() <= MOST_OBJECTIVES
            && !design.metrics.is_empty()
            && !design.algorithms.is_empty()
            && self
                .shard
                .is_none_or(|shard| (1..=shard.of).contains(&shard.number))
    }

    /// Whether forerun wrote a file of this name into the folder.
    pub fn lists(&self, name: &str) -> bool {
        name == MANIFEST || self.files.iter().any(|file| file == name)
    }

    pub(crate) fn origin(&self) -> Origin {
        let subjects: IndexSet<&String> =
            self.spec.cells.iter().map(|cell| &cell.subject).collect();
        Origin {
            experiment: self.experiment.clone(),
            location: self.location.clone(),
            title: self.spec.questions.title.clone(),
            subjects: subjects.into_iter().cloned().collect(),
            data: self.provenance.inputs.values().cloned().collect(),
            algorithms: self
                .spec
                .algorithms
                .iter()
                .map(|entry| entry.name.clone())
                .collect(),
        }
    }

    /// Why the two shards cannot be merged, if they cannot. Their questions may differ.
    pub(crate) fn difference(&self, other: &Self) -> Option<String> {
        let (own, theirs) = (&self.provenance, &other.provenance);
        let mut inputs = own.inputs.iter();
        let changed =
            inputs.find(|(path, hash)| theirs.inputs.get(*path).is_some_and(|its| its != *hash));
        // Format 1 has no fingerprints, so there all of the spec must be the same.
        let is_spec_same = own.fingerprints == theirs.fingerprints
            && self.spec.cells == other.spec.cells
            && self.spec.columns(RUNS) == other.spec.columns(RUNS)
            && (!own.fingerprints.is_empty() || self.spec == other.spec);
        Some(if self.experiment != other.experiment {
            "the experiment's name differs".into()
        } else if own.program != theirs.program {
            "the program differs".into()
        } else if let Some((path, _)) = changed {
            format!("the data in {path} differs")
        } else if !is_spec_same {
            "the spec differs".into()
        } else if self.lists(ORDERS) != other.lists(ORDERS) {
            "--save-orders differs".into()
        } else {
            return None;
        })
    }
}

//! `manifest.json`: what a folder holds, what made it, and which files are forerun's.

use std::fmt;
use std::path::Path;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::design::Design;
use crate::error::{At, Result, StoreError};
use crate::rows;

/// The version of the stored results' format.
pub const FORMAT: u64 = 1;
pub(crate) const MANIFEST: &str = "manifest.json";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u64,
    pub version: String,
    pub experiment: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<ShardFacts>,
    pub files: Vec<String>,
    /// The SHA-256 of each file that was read, by its path from the spec.
    pub inputs: IndexMap<String, String>,
    pub spec: Design,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub number: u64,
    pub of: u64,
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "shard {}/{}", self.number, self.of)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShardFacts {
    #[serde(flatten)]
    pub shard: Shard,
    /// The SHA-256 of the program that ran it.
    pub program: String,
    pub records: usize,
}

/// Everything that finished runs depend on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub experiment: String,
    pub shard: Option<Shard>,
    pub program: String,
    pub saves_orders: bool,
    pub inputs: IndexMap<String, String>,
    /// Plain JSON, so that any version can read and compare it.
    pub spec: serde_json::Value,
}

impl Identity {
    /// What keeps runs made under `other` from standing beside these.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let changed = |one: &Self, other: &Self| {
            one.inputs
                .iter()
                .find(|(path, hash)| other.inputs.get(*path) != Some(hash))
                .map(|(path, _)| path.clone())
        };
        Some(if self.experiment != other.experiment {
            "the experiment's name differs".into()
        } else if self.program != other.program {
            "the program differs".into()
        } else if self.spec != other.spec {
            "the spec differs".into()
        } else if let Some(path) = changed(self, other).or_else(|| changed(other, self)) {
            format!("the data in {path} differs")
        } else if self.saves_orders != other.saves_orders {
            "--save-orders differs".into()
        } else {
            return None;
        })
    }
}

impl Manifest {
    /// A manifest that lists no files yet.
    pub fn new(identity: &Identity, spec: &Design) -> Self {
        let (experiment, inputs) = (identity.experiment.clone(), identity.inputs.clone());
        Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            experiment,
            shard: None,
            files: Vec::new(),
            inputs,
            spec: spec.clone(),
        }
    }

    /// `None` if the folder has none.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Stamp {
            format: u64,
        }
        let path = folder.join(MANIFEST);
        let bytes = match std::fs::read(&path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
            other => other.at(&path)?,
        };
        let foreign = |error| {
            StoreError::refused(
                &path,
                format!("is damaged, or forerun did not write it ({error}): use another folder"),
            )
        };
        let Stamp { format } = serde_json::from_slice(&bytes).map_err(foreign)?;
        if format > FORMAT {
            return Err(StoreError::refused(
                &path,
                format!(
                    "has format {format}, which is newer than this forerun's {FORMAT}: upgrade forerun"
                ),
            ));
        }
        let manifest: Self = serde_json::from_slice(&bytes).map_err(foreign)?;
        match manifest.files.iter().find(|name| !is_own_name(name)) {
            Some(name) => Err(StoreError::refused(
                &path,
                format!("lists `{name}`, which is no file of forerun's: use another folder"),
            )),
            None => Ok(Some(manifest)),
        }
    }

    pub(crate) fn lists(&self, name: &str) -> bool {
        name == MANIFEST || self.files.iter().any(|file| file == name)
    }
}

pub(crate) const SUBFOLDERS: [&str; 2] = ["tables", "figures"];

/// Whether forerun could have written a file of this name. No such name leaves the folder.
pub(crate) fn is_own_name(name: &str) -> bool {
    let is_plain = |file: &str| {
        !file.starts_with('.')
            && file
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
    };
    match name.split_once('/') {
        Some((folder, file)) => SUBFOLDERS.contains(&folder) && !file.is_empty() && is_plain(file),
        None => rows::RAW.contains(&name) || name == rows::REPORT,
    }
}

//! Finds stored runs to report on: one whole run, or every shard of one, each once.

use std::path::{Path, PathBuf};

use crate::error::{Result, StoreError};
use crate::folder::Folder;
use crate::journal;
use crate::manifest::{Identity, Manifest, ShardFacts};
use crate::rows;

pub enum Stored {
    Whole(Manifest),
    /// The manifest that a single run would have, without its files, and each shard's records.
    Shards(Manifest, Vec<PathBuf>),
}

impl Stored {
    /// `folders` is not empty.
    pub fn open(folders: &[PathBuf]) -> Result<Self> {
        let manifests: Vec<Manifest> = folders
            .iter()
            .map(|folder| finished(folder))
            .collect::<Result<_>>()?;
        if let [whole @ Manifest { shard: None, .. }] = manifests.as_slice() {
            if !folders[0].join(rows::RUNS).exists() {
                return Err(StoreError::refused(
                    &folders[0],
                    "has no runs.csv, only what was made from it: run the experiment again",
                ));
            }
            return Ok(Self::Whole(whole.clone()));
        }
        let mut shards: Vec<(&Path, &ShardFacts, Identity)> = Vec::new();
        for (folder, manifest) in folders.iter().zip(&manifests) {
            let facts = manifest.shard.as_ref().ok_or_else(|| {
                StoreError::refused(folder, "is a whole run and not a shard: report on it alone")
            })?;
            let identity = identity(manifest, facts);
            if let Some((first, first_facts, first_identity)) = shards.first() {
                let other_split = (facts.shard.of != first_facts.shard.of)
                    .then(|| format!("it is {}, and that is {}", facts.shard, first_facts.shard));
                if let Some(difference) = identity.difference(first_identity).or(other_split) {
                    return Err(StoreError::refused(
                        folder,
                        format!("does not match {}: {difference}", first.display()),
                    ));
                }
            }
            if let Some((other, ..)) = shards
                .iter()
                .find(|(_, other, _)| other.shard == facts.shard)
            {
                return Err(StoreError::refused(
                    folder,
                    format!(
                        "{} is repeated: {} holds it too",
                        facts.shard,
                        other.display()
                    ),
                ));
            }
            shards.push((folder, facts, identity));
        }
        let of = shards[0].1.shard.of;
        let missing = (1..=of).filter(|&number| {
            shards
                .iter()
                .all(|(_, facts, _)| facts.shard.number != number)
        });
        let missing: Vec<String> = missing
            .take(50)
            .map(|number| format!("{number}/{of}"))
            .collect();
        if !missing.is_empty() {
            return Err(StoreError::refused(
                &folders[0],
                format!(
                    "cannot be merged while shards are missing: {}",
                    missing.join(", ")
                ),
            ));
        }
        for (folder, facts, _) in &shards {
            if !has_all_records(folder, facts)? {
                return Err(StoreError::refused(
                    &folder.join(rows::RECORDS),
                    format!(
                        "is missing, truncated or damaged: copy or run {} again",
                        facts.shard
                    ),
                ));
            }
        }
        let merged = Manifest {
            shard: None,
            files: Vec::new(),
            ..manifests[0].clone()
        };
        Ok(Self::Shards(
            merged,
            folders
                .iter()
                .map(|folder| folder.join(rows::RECORDS))
                .collect(),
        ))
    }
}

/// Whether `folder` holds the whole of a shard that was made from just what `wanted` names.
pub fn holds_finished_shard(folder: &Path, wanted: &Identity) -> Result<bool> {
    let Some(manifest) = Manifest::read(folder)? else {
        return Ok(false);
    };
    let facts = manifest
        .shard
        .as_ref()
        .filter(|facts| identity(&manifest, facts) == *wanted);
    facts.map_or(Ok(false), |facts| has_all_records(folder, facts))
}

fn has_all_records(folder: &Path, facts: &ShardFacts) -> Result<bool> {
    let path = folder.join(rows::RECORDS);
    Ok(path.exists() && journal::index(&path)?.0.len() == facts.records)
}

fn finished(folder: &Path) -> Result<Manifest> {
    Folder::settle(folder)?;
    Manifest::read(folder)?.ok_or_else(|| {
        StoreError::refused(
            folder,
            "holds no finished results, since it has no manifest.json: run or resume the experiment",
        )
    })
}

fn identity(manifest: &Manifest, facts: &ShardFacts) -> Identity {
    Identity {
        experiment: manifest.experiment.clone(),
        shard: Some(facts.shard),
        program: facts.program.clone(),
        saves_orders: manifest.lists(rows::ORDERS),
        inputs: manifest.inputs.clone(),
        spec: serde_json::to_value(&manifest.spec).expect("a design is JSON"),
    }
}

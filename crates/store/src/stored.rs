//! Finished results: one whole run, or every shard of one, each once.

use std::fs::File;
use std::path::{Path, PathBuf};

use forerun_model::Digest;

use crate::error::{At, Result, StoreError};
use crate::files::{self, ORDERS, RUNS};
use crate::folder::Folder;
use crate::manifest::Manifest;
use crate::plan::{Plan, RowId, Shard};
use crate::record::{Record, SubjectSize};
use crate::row_reader::{RowReader, read_sizes};

/// A folder whose rows are as forerun wrote them.
pub struct Stored {
    /// The folder.
    pub path: PathBuf,
    /// What it holds.
    pub manifest: Manifest,
}

impl Stored {
    /// Checks each file of rows against its hash.
    pub fn verified(path: &Path, manifest: Manifest) -> Result<Self> {
        if !path.join(RUNS).exists() {
            return Err(StoreError::refused(
                path,
                "has no runs.csv, only what was made from it: run the experiment again",
            ));
        }
        for name in files::ROWS.into_iter().filter(|name| manifest.lists(name)) {
            let file = path.join(name);
            if !file.exists() {
                return Err(StoreError::damaged(&file, "it is missing"));
            }
            let digest = File::open(&file).and_then(Digest::of_stream).at(&file)?;
            if manifest.format > 1 && manifest.hashes.get(name) != Some(&digest) {
                return Err(StoreError::damaged(&file, "it was cut or edited"));
            }
        }
        Ok(Self {
            path: path.to_owned(),
            manifest,
        })
    }

    /// Whether every file of its report is as forerun wrote it.
    pub fn is_report_intact(&self) -> bool {
        let mut hashes = self.manifest.hashes.iter();
        hashes.all(|(name, hash)| {
            let digest = || File::open(self.path.join(name)).and_then(Digest::of_stream);
            files::ROWS.contains(&name.as_str()) || digest().is_ok_and(|digest| digest == *hash)
        })
    }

    /// Whether the orders were saved.
    pub fn has_orders(&self) -> bool {
        self.manifest.lists(ORDERS)
    }

    /// The sizes of the subjects.
    pub fn sizes(&self) -> Result<Vec<SubjectSize>> {
        read_sizes(&self.path)
    }

    /// The rows that it holds.
    pub fn plan(&self) -> Plan<'_> {
        Plan::new(&self.manifest.spec, self.manifest.shard)
    }

    /// Shows `visit` each row, by rank in [`Self::plan`].
    pub fn for_each_row(
        &self,
        reads_orders: bool,
        mut visit: impl FnMut(RowId, Record) -> Result<()>,
    ) -> Result<()> {
        let plan = self.plan();
        let mut reader = RowReader::open(&self.path, &plan, reads_orders && self.has_orders())?;
        for row in plan.rows() {
            visit(row, reader.read(row)?)?;
        }
        reader.finish()
    }
}

/// Opens one whole run, or all of its shards. `folders` is not empty.
pub fn open_all(folders: &[PathBuf]) -> Result<Vec<Stored>> {
    let mut all: Vec<Stored> = Vec::new();
    for folder in folders {
        Folder::settle(folder)?;
        let Some(manifest) = Manifest::read(folder)? else {
            let message = "holds no finished results, since it has no manifest.json: run or resume the experiment";
            return Err(StoreError::refused(folder, message));
        };
        if folders.len() > 1 {
            check_fits(folder, &manifest, &all)?;
        }
        all.push(Stored::verified(folder, manifest)?);
    }
    if let Some(Shard { of, .. }) = all[0].manifest.shard {
        let is_missing = |&number: &u64| {
            all.iter()
                .all(|stored| stored.manifest.shard != Some(Shard { number, of }))
        };
        let missing: Vec<String> = (1..=of)
            .filter(is_missing)
            .take(50)
            .map(|number| format!("{number}/{of}"))
            .collect();
        if !missing.is_empty() {
            let message = format!(
                "cannot be merged while shards are missing: {}",
                missing.join(", ")
            );
            return Err(StoreError::refused(&folders[0], message));
        }
    }
    Ok(all)
}

fn check_fits(folder: &Path, manifest: &Manifest, others: &[Stored]) -> Result<()> {
    let Some(shard) = manifest.shard else {
        return Err(StoreError::refused(
            folder,
            "is a whole run and not a shard: report on it alone",
        ));
    };
    if let Some(first) = others.first() {
        let other_split = first.manifest.shard.filter(|first| first.of != shard.of);
        let other_split = other_split.map(|first| format!("it is {shard}, and that is {first}"));
        if let Some(difference) = manifest.difference(&first.manifest).or(other_split) {
            return Err(StoreError::refused(
                folder,
                format!("does not match {}: {difference}", first.path.display()),
            ));
        }
    }
    match others
        .iter()
        .find(|other| other.manifest.shard == Some(shard))
    {
        Some(other) => Err(StoreError::refused(
            folder,
            format!("{shard} is repeated: {} holds it too", other.path.display()),
        )),
        None => Ok(()),
    }
}

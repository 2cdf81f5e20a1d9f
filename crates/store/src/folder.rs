//! An output folder: one writer at a time, and old results that stay until the new are complete.
//!
//! New files are made in a staging folder. Renaming that folder commits them, and whoever holds
//! the lock next finishes moving them into place.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use same_file::Handle;

use crate::error::{At, Result, StoreError};
use crate::files::{MANIFEST, REPORT, SUBFOLDERS};
use crate::journal::Journal;
use crate::manifest::{FORMAT, Manifest};
use crate::origin::Origin;
use crate::plan::{Plan, RowId, Shard};
use crate::record::Record;
use crate::row_writer;
use crate::stage::{Stage, write_synced};

const WORK: &str = ".forerun";
const LOCK: &str = "lock";
const JOURNAL: &str = "journal";
/// Says whose the unfinished work is.
const OWNER: &str = "owner.json";
const STAGING: &str = "staging";
const COMMITTED: &str = "committed";

/// A folder that this process alone writes to, for as long as this value lives.
pub struct Folder {
    path: PathBuf,
    work: PathBuf,
    _lock: Handle,
}

impl Folder {
    /// Takes the folder, and makes it if need be.
    pub fn lock(path: &Path) -> Result<Self> {
        let work = path.join(WORK);
        let inner_folders = SUBFOLDERS
            .iter()
            .map(|name| path.join(name))
            .chain([work.clone()]);
        if let Some(link) = inner_folders.into_iter().find(|inner| inner.is_symlink()) {
            let message = "is a link, and results must stay in their folder: remove it, or choose another folder";
            return Err(StoreError::refused(&link, message));
        }
        let folder = Self {
            path: path.to_owned(),
            _lock: take_lock(path, &work)?,
            work,
        };
        folder.move_committed()?;
        Ok(folder)
    }

    /// What the folder's finished results are, if it has any.
    pub fn manifest(&self) -> Result<Option<Manifest>> {
        Manifest::read(&self.path)
    }

    /// Refuses unless the results of `new` may replace all that the folder holds.
    pub fn check_owner(&self, new: &Manifest) -> Result<()> {
        let finished = self
            .manifest()?
            .map(|manifest| (manifest.origin(), manifest.shard));
        let owner = fs::read(self.work.join(OWNER)).ok();
        let unfinished =
            owner.and_then(|json| serde_json::from_slice::<(Origin, Option<Shard>)>(&json).ok());
        for (origin, held_shard) in finished.into_iter().chain(unfinished) {
            if let Some(conflict) = origin.conflict(&new.origin(), &self.path) {
                return Err(StoreError::refused(
                    &self.path,
                    format!("{conflict}: choose another folder with --out"),
                ));
            }
            if let Some(shard) = new.shard.filter(|&shard| held_shard != Some(shard)) {
                let held = held_shard.map_or("a whole run".into(), |shard| shard.to_string());
                let message = format!(
                    "holds {held}, which {shard} would replace: give each shard its own folder"
                );
                return Err(StoreError::refused(&self.path, message));
            }
        }
        Ok(())
    }

    /// Refuses early if a file that forerun did not write is in the way of a run's rows or report.
    pub fn check_room(&self, new: &Manifest, saves_orders: bool) -> Result<()> {
        let report = new.shard.is_none().then_some(REPORT);
        self.check_free(
            row_writer::names(&new.spec, saves_orders)
                .into_iter()
                .chain(report),
        )
    }

    /// Completes a replacement that was cut short, so that the folder can be read.
    pub(crate) fn settle(path: &Path) -> Result<()> {
        if path.join(WORK).join(COMMITTED).exists() {
            Self::lock(path).map(drop)
        } else {
            Ok(())
        }
    }

    /// Refuses if any of `names` is there and is not forerun's.
    fn check_free<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let old = Manifest::read(&self.path)?;
        for name in names {
            let path = self.path.join(name);
            let is_foreign = path.symlink_metadata().is_ok_and(|found| {
                found.is_dir() || !old.as_ref().is_some_and(|old| old.lists(name))
            });
            let blocked = path
                .parent()
                .filter(|parent| parent.exists() && !parent.is_dir());
            if let Some(path) = blocked.or(is_foreign.then_some(&path)) {
                return Err(StoreError::refused(
                    path,
                    "is in the way, and forerun did not write it: move it, or choose another folder",
                ));
            }
        }
        Ok(())
    }

    /// Opens the journal of unfinished work. Its rows count if `is_usable` accepts them.
    pub fn journal<'a>(
        &self,
        manifest: &'a Manifest,
        plan: &'a Plan,
        is_usable: impl Fn(RowId, &Record) -> bool,
    ) -> Result<Journal<'a>> {
        let owner =
            serde_json::to_vec(&(manifest.origin(), manifest.shard)).expect("an origin is JSON");
        write_synced(&self.work.join(OWNER), &[owner])?;
        Journal::open(
            &self.work.join(JOURNAL),
            plan,
            &manifest.provenance.fingerprints,
            is_usable,
        )
    }

    /// Whether a run was stopped there.
    pub fn has_unfinished_work(&self) -> bool {
        self.work.join(JOURNAL).exists()
    }

    /// Drops any unfinished work.
    pub fn clear_journal(&self) -> Result<()> {
        let path = self.work.join(JOURNAL);
        unless_missing(fs::remove_file(&path)).at(&path)
    }

    /// Removes the journal, once its rows are published.
    pub fn discard(&self, journal: Journal) -> Result<()> {
        journal.discard()?;
        let path = self.work.join(OWNER);
        fs::remove_file(&path).at(&path)
    }

    /// An empty stage for new results.
    pub fn stage(&self) -> Result<Stage> {
        let path = self.work.join(STAGING);
        unless_missing(fs::remove_dir_all(&path)).at(&path)?;
        for name in SUBFOLDERS {
            fs::create_dir_all(path.join(name)).at(&path)?;
        }
        Ok(Stage {
            path,
            hashes: IndexMap::new(),
        })
    }

    /// Replaces the results with the staged files.
    pub fn publish(&self, mut stage: Stage, manifest: &Manifest) -> Result<()> {
        self.check_free(stage.hashes.keys().map(String::as_str))?;
        stage.hashes.sort_keys();
        let files = stage.hashes.keys().cloned().collect();
        let manifest = Manifest {
            format: FORMAT,
            files,
            hashes: stage.hashes,
            ..manifest.clone()
        };
        let json = serde_json::to_string_pretty(&manifest).expect("a manifest is JSON") + "\n";
        write_synced(&stage.path.join(MANIFEST), &[json.into()])?;
        fs::rename(&stage.path, self.work.join(COMMITTED)).at(&stage.path)?;
        self.move_committed()
    }

    /// It is safe to run again after an interruption, since the manifest is moved last.
    fn move_committed(&self) -> Result<()> {
        let committed = self.work.join(COMMITTED);
        if let Some(new) = Manifest::read(&committed)? {
            for outdated in Manifest::read(&self.path)?
                .iter()
                .flat_map(|old| &old.files)
                .filter(|name| !new.lists(name))
            {
                let path = self.path.join(outdated);
                unless_missing(fs::remove_file(&path)).at(&path)?;
            }
            for name in new.files.iter().map(String::as_str).chain([MANIFEST]) {
                let (from, to) = (committed.join(name), self.path.join(name));
                if from.exists() {
                    fs::create_dir_all(to.parent().unwrap_or(&self.path))
                        .and_then(|()| fs::rename(from, &to))
                        .at(&to)?;
                }
            }
        }
        unless_missing(fs::remove_dir_all(&committed)).at(&committed)
    }
}

impl Drop for Folder {
    /// Leaves nothing behind, unless there is unfinished work.
    fn drop(&mut self) {
        _ = fs::remove_dir_all(self.work.join(STAGING));
        _ = fs::remove_file(self.work.join(LOCK));
        _ = fs::remove_dir(&self.work);
    }
}

fn take_lock(folder: &Path, work: &Path) -> Result<Handle> {
    let path = work.join(LOCK);
    loop {
        fs::create_dir_all(work).at(folder)?;
        // Windows cannot lock a file that is open only for appending.
        let file = File::options()
            .create(true)
            .truncate(false)
            .write(true)
            .open(&path)
            .at(&path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                let message = "is in use by another forerun that is still running: wait for it, or choose another folder";
                return Err(StoreError::refused(folder, message));
            }
            other => other.map_err(std::io::Error::from).at(&path)?,
        }
        // The previous holder may have removed the file since it was opened. Then try again.
        let held = Handle::from_file(file).at(&path)?;
        if Handle::from_path(&path).is_ok_and(|named| named == held) {
            return Ok(held);
        }
    }
}

fn unless_missing(result: std::io::Result<()>) -> std::io::Result<()> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        other => other,
    }
}

//! An output folder: one writer at a time, and old results that stay until the new are complete.
//!
//! New files are made in a staging folder. Renaming that folder commits them, and whoever holds
//! the lock next finishes moving them into place.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::error::{At, Result, StoreError};
use crate::journal::{Journal, Start};
use crate::manifest::{Identity, MANIFEST, Manifest, SUBFOLDERS, Shard};
use crate::stage::{Stage, write_synced};

const WORK: &str = ".forerun";
const LOCK: &str = "lock";
const STAGING: &str = "staging";
const COMMITTED: &str = "committed";

/// A folder that this process alone writes to, for as long as this value lives.
pub struct Folder {
    path: PathBuf,
    work: PathBuf,
    _lock: Handle,
}

impl Folder {
    /// Takes the folder for an experiment, or one shard of it, unless it holds something else.
    pub fn claim(path: &Path, experiment: &str, shard: Option<Shard>) -> Result<Self> {
        let folder = Self::lock(path)?;
        let finished = Manifest::read(path)?
            .map(|manifest| (manifest.experiment, manifest.shard.map(|facts| facts.shard)));
        let unfinished =
            Journal::identity(&folder.work).map(|identity| (identity.experiment, identity.shard));
        for (held, held_shard) in finished.into_iter().chain(unfinished) {
            if held != experiment {
                return Err(StoreError::refused(
                    path,
                    format!(
                        "holds the experiment `{held}`, not `{experiment}`: choose another folder with --out"
                    ),
                ));
            }
            if let Some(shard) = shard.filter(|&shard| held_shard != Some(shard)) {
                let held = held_shard.map_or("a whole run".into(), |shard| shard.to_string());
                return Err(StoreError::refused(
                    path,
                    format!(
                        "holds {held}, which {shard} would replace: give each shard its own folder"
                    ),
                ));
            }
        }
        Ok(folder)
    }

    /// Completes a replacement that was cut short, so that the folder can be read.
    pub(crate) fn settle(path: &Path) -> Result<()> {
        if path.join(WORK).join(COMMITTED).exists() {
            Self::lock(path).map(drop)
        } else {
            Ok(())
        }
    }

    fn lock(path: &Path) -> Result<Self> {
        let work = path.join(WORK);
        if let Some(link) = SUBFOLDERS
            .iter()
            .map(|name| path.join(name))
            .chain([work.clone()])
            .find(|inner| inner.is_symlink())
        {
            return Err(StoreError::refused(
                &link,
                "is a link, and results must stay in their folder: remove it, or choose another folder",
            ));
        }
        let lock_path = work.join(LOCK);
        let lock = loop {
            fs::create_dir_all(&work).at(path)?;
            let file = File::options()
                .create(true)
                .append(true)
                .open(&lock_path)
                .at(&lock_path)?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => {
                    return Err(StoreError::refused(
                        path,
                        "is in use by another forerun that is still running: wait for it, or choose another folder",
                    ));
                }
                other => other.map_err(std::io::Error::from).at(&lock_path)?,
            }
            // The last holder removes the file, perhaps after it was opened here.
            let held = Handle::from_file(file).at(&lock_path)?;
            if Handle::from_path(&lock_path).is_ok_and(|named| named == held) {
                break held;
            }
        };
        let folder = Self {
            path: path.to_owned(),
            work,
            _lock: lock,
        };
        folder.move_committed()?;
        Ok(folder)
    }

    /// Refuses if any of `names` is there and is not forerun's.
    pub fn check_free<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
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

    pub fn journal(&self, identity: &Identity) -> Result<(Journal, Start)> {
        Journal::open(&self.work, identity)
    }

    pub fn stage(&self) -> Result<Stage> {
        let path = self.work.join(STAGING);
        unless_missing(fs::remove_dir_all(&path)).at(&path)?;
        SUBFOLDERS
            .iter()
            .try_for_each(|name| fs::create_dir_all(path.join(name)))
            .at(&path)?;
        Ok(Stage {
            path,
            files: Vec::new(),
        })
    }

    /// Replaces the results with the staged files. Those that `manifest` already lists stay.
    pub fn publish(&self, mut stage: Stage, mut manifest: Manifest) -> Result<()> {
        self.check_free(stage.files.iter().map(String::as_str))?;
        manifest.files.append(&mut stage.files);
        manifest.files.sort();
        let json = serde_json::to_string_pretty(&manifest).expect("a manifest is JSON") + "\n";
        write_synced(&stage.path.join(MANIFEST), json.as_bytes())?;
        fs::rename(&stage.path, self.work.join(COMMITTED)).at(&stage.path)?;
        self.move_committed()
    }

    /// Can be cut short and repeated: the old manifest stays until the very end.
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

fn unless_missing(result: std::io::Result<()>) -> std::io::Result<()> {
    result.or_else(|error| {
        if error.kind() == ErrorKind::NotFound {
            Ok(())
        } else {
            Err(error)
        }
    })
}

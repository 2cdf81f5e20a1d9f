//! The `[[source]]` tables: other people's data, in a git repository at a pinned commit.

use std::path::{Component, Path, PathBuf};

use forerun_model::Digest;
use serde::{Deserialize, Serialize};

use super::document::{Document, Node, Result};
use super::written::WrittenSpec;
use crate::error::Error;
use crate::fingerprint;

/// Files that `forerun fetch` gets.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    /// The repository's URL, or its path from the spec's folder.
    pub git: String,
    /// The commit's whole hash.
    pub commit: String,
    /// The files and folders to get. `*` stands for any part of one name.
    pub files: Vec<String>,
    /// The folder that gets them.
    pub path: PathBuf,
}

/// What a finished fetch leaves beside the files.
#[derive(Serialize, Deserialize)]
struct Receipt {
    git: String,
    commit: String,
    files: Vec<String>,
    /// Every file that was written.
    written: Vec<String>,
    /// The SHA-256 of each of those.
    #[serde(default)]
    hashes: Vec<Digest>,
}

/// What a source's folder holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SourceState {
    /// Nothing, if it exists at all.
    Missing,
    /// What the source names, from a finished fetch.
    Fetched,
    /// The same, but fetched by forerun 0.2.0, whose receipts have no hashes to show an edit.
    Unchecked,
    /// An earlier fetch, in which this file has changed since.
    Edited(PathBuf),
    /// An earlier fetch, of another commit or of other files, or one that has lost files since.
    Outdated,
    /// Files that no fetch put there.
    Foreign,
}

impl Source {
    /// The file in a fetched folder that says what was fetched.
    pub const RECEIPT: &str = ".forerun-source.json";
    const IGNORE: &str = ".gitignore";

    /// What its folder holds now.
    pub fn state(&self) -> SourceState {
        let Some(receipt) = self.receipt() else {
            let is_empty = self
                .path
                .read_dir()
                .map_or(!self.path.exists(), |mut entries| entries.next().is_none());
            return if is_empty {
                SourceState::Missing
            } else {
                SourceState::Foreign
            };
        };
        for (file, hash) in receipt.written.iter().zip(&receipt.hashes) {
            let path = self.path.join(file);
            if fingerprint::of_file(&path).is_ok_and(|now| now != *hash) {
                return SourceState::Edited(path);
            }
        }
        let is_whole = receipt
            .written
            .iter()
            .all(|file| self.path.join(file).is_file());
        if !is_whole || receipt.commit != self.commit || receipt.files != self.files {
            SourceState::Outdated
        } else if receipt.hashes.len() < receipt.written.len() {
            SourceState::Unchecked
        } else {
            SourceState::Fetched
        }
    }

    fn receipt(&self) -> Option<Receipt> {
        serde_json::from_slice(&std::fs::read(self.path.join(Self::RECEIPT)).ok()?).ok()
    }

    /// Marks `folder` as a whole fetch of this source, which wrote these files.
    pub fn write_receipt(&self, folder: &Path, written: Vec<String>) -> std::io::Result<()> {
        let mut hashes = Vec::new();
        for file in &written {
            hashes.push(fingerprint::of_file(&folder.join(file)).map_err(std::io::Error::other)?);
        }
        let receipt = Receipt {
            git: self.git.clone(),
            commit: self.commit.clone(),
            files: self.files.clone(),
            written,
            hashes,
        };
        std::fs::write(
            folder.join(Self::RECEIPT),
            serde_json::to_vec_pretty(&receipt)?,
        )?;
        // Other people's data is not the user's to commit.
        let ignore = folder.join(Self::IGNORE);
        if ignore.exists() {
            Ok(())
        } else {
            std::fs::write(ignore, "*\n")
        }
    }

    /// A file in its folder that no fetch wrote.
    pub fn unfetched_file(&self) -> Option<PathBuf> {
        let written = self
            .receipt()
            .map(|receipt| receipt.written)
            .unwrap_or_default();
        let own = written
            .iter()
            .map(String::as_str)
            .chain([Self::RECEIPT, Self::IGNORE]);
        let own: std::collections::HashSet<PathBuf> =
            own.map(|file| self.path.join(file)).collect();
        let entries = walkdir::WalkDir::new(&self.path)
            .min_depth(1)
            .into_iter()
            .flatten();
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files
            .map(walkdir::DirEntry::into_path)
            .find(|file| !own.contains(file))
    }

    /// The entries of `files` that name this file of the repository, or a folder that holds it.
    pub fn entries_naming(&self, file: &Path) -> Vec<&String> {
        let options = glob::MatchOptions {
            require_literal_separator: true,
            ..glob::MatchOptions::new()
        };
        self.files
            .iter()
            .filter(move |entry| {
                let pattern = glob::Pattern::new(&only_stars(entry));
                pattern.is_ok_and(|pattern| {
                    file.ancestors()
                        .any(|path| pattern.matches_path_with(path, options))
                })
            })
            .collect()
    }

    fn has_files(&self) -> bool {
        let folder = glob::Pattern::escape(&self.path.to_string_lossy());
        let exists = |entry: &String| {
            glob::glob(&format!("{folder}/{}", only_stars(entry)))
                .is_ok_and(|mut found| found.next().is_some())
        };
        self.files.iter().all(exists)
    }

    fn read(table: &Node) -> Result<Self> {
        table.ensure_keys("key", &["git", "commit", "files", "path"], &[])?;
        let mut source: Self = table.parse()?;
        let is_hash = [40, 64].contains(&source.commit.len())
            && source.commit.bytes().all(|byte| byte.is_ascii_hexdigit());
        table.get("commit").ensure(
            is_hash,
            "pin the commit with its whole hash, of 40 hexadecimal digits",
        )?;
        source.commit.make_ascii_lowercase();
        let is_plain = !source.git.is_empty()
            && !source.git.starts_with('-')
            && !source.git.contains("::")
            && !source.git.contains(char::is_control);
        table.get("git").ensure(
            is_plain,
            "this is neither the URL nor the path of a repository",
        )?;
        for (file, item) in source.files.iter().zip(table.get("files").items()) {
            let is_inside = Path::new(file)
                .components()
                .all(|part| matches!(part, Component::Normal(_)));
            item.ensure(
                !file.is_empty() && is_inside,
                "write the file's path from the repository's root, without `..`",
            )?;
        }
        table.get("path").ensure(
            source.path.file_name().is_some(),
            "name a folder of its own for these files",
        )?;
        source.path = table
            .folder()
            .join(source.path.to_string_lossy().replace('\\', "/"));
        Ok(source)
    }
}

/// A pattern in which only `*` is special.
fn only_stars(entry: &str) -> String {
    let parts: Vec<String> = entry
        .trim_end_matches('/')
        .split('*')
        .map(glob::Pattern::escape)
        .collect();
    parts.join("*")
}

/// The sources of the spec at `path`.
pub fn read_sources(path: &Path) -> std::result::Result<Vec<Source>, Error> {
    let document = Document::read(path)?;
    WrittenSpec::read(&document.root())?;
    let mut sources: Vec<Source> = Vec::new();
    for table in document.root().get("source").items() {
        let source = Source::read(&table)?;
        let overlaps = |other: &Source| {
            other.path.starts_with(&source.path) || source.path.starts_with(&other.path)
        };
        table.get("path").ensure(
            !sources.iter().any(overlaps),
            "another source has this folder: give each its own",
        )?;
        sources.push(source);
    }
    Ok(sources)
}

/// Refuses a source that is not there. Files that were copied in by hand count as fetched.
pub fn check_fetched(root: &Node, spec: &Path) -> Result<()> {
    for table in root.get("source").items() {
        let source = Source::read(&table)?;
        let lack = match source.state() {
            SourceState::Fetched | SourceState::Unchecked => continue,
            SourceState::Edited(file) => {
                return Err(table.get("git").error(format!(
                    "{} was edited since it was fetched: move or delete it, and run `forerun fetch {}`",
                    file.display(),
                    spec.display()
                )));
            }
            SourceState::Foreign if source.has_files() => continue,
            SourceState::Missing | SourceState::Foreign => "is missing from",
            SourceState::Outdated => "is out of date in",
        };
        let (folder, spec) = (source.path.display(), spec.display());
        return Err(table.get("git").error(format!(
            "the source {} {lack} {folder}: get it with `forerun fetch {spec}`",
            source.git
        )));
    }
    Ok(())
}

//! A project's files as they are today.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use forerun_model::Input;
use forerun_outline::Outline;
use indexmap::IndexMap;
use rayon::prelude::*;
use walkdir::WalkDir;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

/// The digest of a path at which there is nothing.
pub const ABSENT: u64 = 0;
const FOLDER: u64 = 1;
/// A larger file is not parsed.
const MOST_SOURCE_BYTES: u64 = 4 << 20;
/// These come and go with each run.
const CACHES: [&str; 4] = [".git", ".forerun", "__pycache__", ".pytest_cache"];

/// A digest of each file that git does not ignore, taken before any test runs.
pub struct Tree {
    pub(crate) root: PathBuf,
    pub(crate) files: IndexMap<String, u64>,
    /// For each name that can be imported, the sum of the digests of the paths that have it.
    importable: OnceLock<HashMap<String, u64>>,
}

impl Tree {
    pub(crate) fn of(root: &Path, listed: Vec<String>) -> Self {
        let root = root.canonicalize().unwrap_or(root.to_owned());
        let with_digest = |path: String| {
            let digest = digest_of_file(&root.join(&path));
            (path, digest)
        };
        let paths = listed
            .into_par_iter()
            .flat_map_iter(|path| files_at(&root, path));
        let mut files: Vec<(String, u64)> = paths.map(with_digest).collect();
        files.retain(|&(_, digest)| digest != ABSENT);
        Self {
            root,
            files: files.into_iter().collect(),
            importable: OnceLock::new(),
        }
    }

    /// Whether git has listed no file, as where there is no repository.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// The path from the root, for a file of the project.
    pub(crate) fn name_of(&self, path: &str) -> String {
        let whole = self.root.join(path);
        let whole = whole.canonicalize().unwrap_or(whole);
        let name = whole.strip_prefix(&self.root).unwrap_or(&whole);
        name.to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// That of any file, also of an ignored one or of one outside the project.
    pub(crate) fn digest(&self, path: &str) -> u64 {
        let listed = self.files.get(path).copied();
        listed.unwrap_or_else(|| digest_of_file(&self.root.join(path)))
    }

    /// Whether a file has been written since its digest was taken.
    pub(crate) fn has_moved_on(&self, path: &str) -> bool {
        let listed = self.files.get(path);
        listed.is_some_and(|&digest| digest != digest_of_file(&self.root.join(path)))
    }

    /// `None` also if the file no longer has this `digest`.
    pub(crate) fn outline(&self, path: &str, digest: u64) -> Option<Outline> {
        let whole = self.root.join(path);
        let file = whole.metadata().ok()?;
        (file.is_file() && file.len() <= MOST_SOURCE_BYTES).then_some(())?;
        let source = fs::read(whole).ok()?;
        (xxh3_64(&source) ^ mode(&file) == digest).then(|| Outline::of(path, &source))?
    }

    /// Today's digest of a folder, an import or a variable. Files have theirs apart, and get 0 here.
    pub(crate) fn state_of(&self, input: &Input) -> u64 {
        match input {
            Input::Folder(path) => self.digest_of_names(path),
            Input::Import(name) => {
                let importable = self.importable.get_or_init(|| self.find_importable());
                importable.get(name).copied().unwrap_or(ABSENT)
            }
            // Only 16 bits are kept, since the value may be a secret.
            Input::Variable(name) => std::env::var_os(name).map_or(ABSENT, |value| {
                1 + (xxh3_64(value.as_encoded_bytes()) & 0xffff)
            }),
            _ => 0,
        }
    }

    fn digest_of_names(&self, folder: &str) -> u64 {
        let Ok(entries) = fs::read_dir(self.root.join(folder)) else {
            return ABSENT;
        };
        let names = entries.flatten().map(|entry| entry.file_name());
        let kept = names.filter(|name| !CACHES.iter().any(|cache| name == cache));
        kept.fold(FOLDER, |sum, name| {
            sum.wrapping_add(xxh3_64(name.as_encoded_bytes()))
        })
    }

    /// A module has the name of its file, and any folder can be imported as a package.
    fn find_importable(&self) -> HashMap<String, u64> {
        let mut paths = BTreeSet::new();
        for file in self.files.keys() {
            paths.extend(file.ends_with(".py").then_some(file.as_str()));
            paths.extend(file.match_indices('/').map(|(end, _)| &file[..end]));
        }
        let mut importable: HashMap<String, u64> = HashMap::new();
        for path in paths {
            let name = path.rsplit('/').next().unwrap_or(path);
            let sum = importable
                .entry(name.trim_end_matches(".py").into())
                .or_default();
            *sum = sum.wrapping_add(xxh3_64(path.as_bytes()));
        }
        importable
    }
}

/// git lists a submodule, or a link to a folder, as one path.
fn files_at(root: &Path, path: String) -> Vec<String> {
    if !root.join(&path).is_dir() {
        return vec![path];
    }
    let entries = WalkDir::new(root.join(path)).into_iter();
    let entries =
        entries.filter_entry(|entry| !CACHES.iter().any(|cache| entry.file_name() == *cache));
    let name =
        |entry: walkdir::DirEntry| Some(entry.path().strip_prefix(root).ok()?.to_str()?.into());
    entries.flatten().filter_map(name).collect()
}

fn digest_of_file(path: &Path) -> u64 {
    let mut hasher = Xxh3Default::new();
    match path.metadata() {
        Ok(found) if found.is_file() => File::open(path)
            .and_then(|mut file| std::io::copy(&mut file, &mut hasher))
            .map_or(ABSENT, |_| hasher.digest() ^ mode(&found)),
        Ok(_) => FOLDER,
        Err(_) => ABSENT,
    }
}

/// Whether a file can be run, which is all that git keeps of its permissions.
#[cfg(unix)]
fn mode(file: &fs::Metadata) -> u64 {
    u64::from(std::os::unix::fs::MetadataExt::mode(file) & 0o100)
}

#[cfg(not(unix))]
fn mode(_: &fs::Metadata) -> u64 {
    0
}

//! `fetch`: gets the files that a spec's sources name. Nothing else in forerun uses the network.

use std::fs::{self, File};
use std::path::{Component, Path};

use forerun_experiment::{Source, SourceState, read_sources};
use forerun_store::StoreError;

use crate::error::Error;
use crate::git::{BareRepository, FetchError, TreeEntry};
use crate::observer::{Event, Observer};

/// Fetches each source that is not there yet. Returns how many sources the spec has.
pub fn fetch(spec: &Path, observe: Observer) -> Result<usize, Error> {
    let sources = read_sources(spec)?;
    let states = Vec::from_iter(sources.iter().map(Source::state));
    for (source, state) in sources.iter().zip(&states) {
        if *state == SourceState::Foreign || source.path.is_symlink() {
            let message = "is there already, and forerun did not fetch it: move it, or give the source another `path`";
            return Err(StoreError::refused(&source.path, message).into());
        }
        if let SourceState::Edited(file) = state {
            let message = "was edited since it was fetched: move or delete it, and fetch again";
            return Err(StoreError::refused(file, message).into());
        }
    }
    for (source, state) in sources.iter().zip(states) {
        if state == SourceState::Fetched {
            observe(Event::Note(&format!(
                "{} is up to date",
                source.path.display()
            )));
        } else {
            fetch_one(source, spec.parent().unwrap_or(Path::new("")), observe)?;
        }
    }
    Ok(sources.len())
}

/// Writes the files to a scratch folder beside the source's folder, and then renames it into place.
fn fetch_one(source: &Source, spec_folder: &Path, observe: Observer) -> Result<(), Error> {
    let io = |error| Error::Io(source.path.clone(), error);
    let failed = |error: FetchError| Error::Fetch(source.git.clone(), error.to_string());
    let folder = std::path::absolute(&source.path).map_err(io)?;
    let parent = folder.parent().unwrap_or(&folder);
    fs::create_dir_all(parent).map_err(io)?;
    let scratch = tempfile::Builder::new()
        .prefix(".forerun-fetch-")
        .tempdir_in(parent)
        .map_err(io)?;
    let (bare, files) = (scratch.path().join("git"), scratch.path().join("files"));

    observe(Event::Note(&format!(
        "fetching {} at {}",
        source.git,
        &source.commit[..12]
    )));
    // `git` is a path from the spec's folder if there is such a path, and otherwise a URL.
    let local = spec_folder.join(&source.git).canonicalize();
    let url = local.map_or(source.git.clone(), |path| {
        path.to_string_lossy().into_owned()
    });
    let repository = BareRepository::with_commit(&bare, &url, &source.commit).map_err(failed)?;
    let entries = named(source, repository.entries(&source.commit).map_err(failed)?)?;
    repository
        .download(&source.commit, &entries)
        .map_err(failed)?;
    for (entry, number) in entries.iter().zip(1..) {
        observe(Event::Step(&format!(
            "Writing file {number} of {}",
            entries.len()
        )));
        let path = files.join(&entry.path);
        let file = fs::create_dir_all(path.parent().unwrap_or(&files))
            .and_then(|()| File::create_new(&path));
        repository.write(entry, file.map_err(io)?).map_err(failed)?;
    }
    let paths = entries.into_iter().map(|entry| entry.path).collect();
    source.write_receipt(&files, paths).map_err(io)?;
    if let Some(added) = source.unfetched_file() {
        let message = "was not fetched, and would be lost: move it out of the source's folder";
        return Err(StoreError::refused(&added, message).into());
    }
    if folder.exists() {
        fs::rename(&folder, scratch.path().join("outdated")).map_err(io)?;
    }
    fs::rename(&files, &folder).map_err(io)?;
    observe(Event::Note(&format!("wrote {}", source.path.display())));
    Ok(())
}

/// The entries that the source's `files` name. An item of `files` that names none is refused.
fn named(source: &Source, entries: Vec<TreeEntry>) -> Result<Vec<TreeEntry>, Error> {
    let refusal = |cause: String| Err(Error::Fetch(source.git.clone(), cause));
    let mut unmatched: Vec<&String> = source.files.iter().collect();
    let mut named = Vec::new();
    for entry in entries {
        let path = Path::new(&entry.path);
        let names = source.entries_naming(path);
        if names.is_empty() {
            continue;
        }
        // A folder called `.git` could hold settings that the user's own git would follow.
        let is_plain_name = |part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git") && name != Source::RECEIPT);
        if !entry.is_plain || !path.components().all(is_plain_name) {
            return refusal(format!(
                "`{}` is a link, a submodule or no safe name: name only plain files",
                entry.path
            ));
        }
        unmatched.retain(|name| !names.contains(name));
        named.push(entry);
    }
    match unmatched.first() {
        Some(name) => refusal(format!("the commit has no `{name}`")),
        None => Ok(named),
    }
}

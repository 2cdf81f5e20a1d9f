//! Whether tests that have each run in a process of their own would also pass without the others.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use forerun_model::{Alone, Footprint, Input, Untraced, Verdict};
use walkdir::{DirEntry, WalkDir};

use crate::error::Obstacle;
use crate::reports::modified;
use crate::runner::{Isolation, Ran};

/// Gives each test of a measuring run a footprint that says how it fares alone. Tests in a fixed
/// order may leave files for each other. So they pass alone only if nothing in `folders` has been
/// written since the file `start` was.
pub fn settle(ran: &mut Ran, folders: &[&Path], start: &Path) {
    let written = match ran.traits.isolation {
        Isolation::Serial => folders
            .iter()
            .find_map(|folder| written_since(folder, start)),
        _ => None,
    };
    let is_apart = ran.traits.isolation > Isolation::None && written.is_none();
    let mut verdicts: BTreeMap<&String, Verdict> = BTreeMap::new();
    for outcome in &ran.outcomes {
        let verdict = verdicts.entry(&outcome.test).or_insert(outcome.verdict);
        *verdict = outcome.verdict.max(*verdict);
    }
    // Each tracer adds an `Untraced` input. A test without one was not traced, so any change affects it.
    let states_limit = |it: &&Footprint| {
        it.inputs
            .iter()
            .any(|input| matches!(input, Input::Untraced(_)))
    };
    let traced = HashSet::<String>::from_iter(
        ran.footprints
            .iter()
            .filter(states_limit)
            .map(|it| it.name.clone()),
    );
    for (test, verdict) in verdicts {
        let alone = match verdict {
            Verdict::Failed => Alone::Fails,
            _ if is_apart => Alone::Passes,
            _ => Alone::Unknown,
        };
        ran.footprints.push(Footprint {
            name: test.clone(),
            alone,
            inputs: Vec::from_iter(
                (!traced.contains(test)).then_some(Input::Untraced(Untraced::Everything)),
            ),
            ..Footprint::default()
        });
    }
    if let Some(path) = written {
        let path = path.display();
        let reason = format!("the tests write to {path}, so none is known to pass alone");
        ran.shortfall.get_or_insert(Obstacle::Unsupported(reason));
    }
}

/// A folder's time shows a file that was made and removed again.
fn written_since(folder: &Path, start: &Path) -> Option<PathBuf> {
    let start = modified(start)?;
    let is_cache = |entry: &DirEntry| {
        let is_known = [".git", ".forerun", "node_modules"].map(std::ffi::OsStr::new);
        let is_tagged = || entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
        is_known.contains(&entry.file_name()) || is_tagged()
    };
    let entries = WalkDir::new(folder)
        .into_iter()
        .filter_entry(|entry| !is_cache(entry));
    let mut paths = entries.flatten().map(DirEntry::into_path);
    paths.find(|path| modified(path).is_some_and(|time| time > start))
}

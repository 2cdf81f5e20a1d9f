//! Finds the measured file that each file of a change is.

use std::collections::HashMap;

use forerun_model::{Change, SourceMap};

use super::checkout::Checkout;
use super::paths::{INSTALLED, below, cuts, is_absolute, is_external, normal};

/// The folders that hold a project's packages, and are no part of a package's own paths.
const SOURCE_FOLDERS: [&str; 5] = ["src", "lib", "java", "kotlin", "python"];

/// Sets [`forerun_model::ChangedFile::measured`] for each file of the change.
pub fn match_change(change: &mut Change, sources: &SourceMap, checkout: &Checkout) {
    let resolve = |path: &str| {
        let path = normal(path);
        if checkout.has(&path) {
            path
        } else {
            checkout.from_working_folder(&path).unwrap_or(path)
        }
    };
    let spellings: Vec<Vec<String>> = change
        .files
        .iter()
        .map(|file| {
            file.old_path
                .iter()
                .chain([&file.path])
                .map(|path| resolve(path))
                .collect()
        })
        .collect();
    let root = unknown_root(sources, &spellings);
    for (file, paths) in change.files.iter_mut().zip(&spellings) {
        file.measured = paths.iter().find_map(|path| {
            let under_root = || sources.position(&format!("{}/{path}", root?));
            sources
                .position(path)
                .or_else(under_root)
                .or_else(|| in_package(path, sources, checkout))
        });
    }
}

/// The root of absolute paths that no checkout explained. It is the one folder that holds all the
/// project's measured files, and under which most changed files are found.
fn unknown_root<'a>(sources: &'a SourceMap, spellings: &[Vec<String>]) -> Option<&'a str> {
    let paths = sources.files().iter().map(|file| file.path.as_str());
    let absolute: Vec<&str> = paths
        .filter(|path| is_absolute(path) && !is_external(path))
        .collect();
    let mut files_by_top_folder: HashMap<&str, Vec<&str>> = HashMap::new();
    for path in absolute {
        let top = cuts(path)
            .map(|(folder, _)| folder)
            .find(|folder| !folder.is_empty());
        files_by_top_folder
            .entry(top.unwrap_or_default())
            .or_default()
            .push(path);
    }
    let mut candidates = Vec::new();
    for files in files_by_top_folder.values() {
        let folders = cuts(files[0]).map(|(folder, _)| folder);
        candidates.extend(
            folders.take_while(|folder| files.iter().all(|path| below(folder, path).is_some())),
        );
    }
    let found_under = |root: &str| {
        spellings
            .iter()
            .flatten()
            .filter(|path| sources.position(&format!("{root}/{path}")).is_some())
            .count()
    };
    candidates
        .into_iter()
        .max_by_key(|root| (found_under(root), std::cmp::Reverse(*root)))
}

/// A file that was measured by its path in a package: as installed, or as Java's tools name it.
fn in_package(path: &str, sources: &SourceMap, checkout: &Checkout) -> Option<usize> {
    let installed = |inside: &str| sources.position(&format!("{INSTALLED}{inside}"));
    installed(path).or_else(|| {
        cuts(path).find_map(|(folder, inside)| {
            let holds_packages = folder
                .rsplit('/')
                .next()
                .is_some_and(|name| SOURCE_FOLDERS.contains(&name));
            if holds_packages {
                return installed(inside)
                    .or_else(|| sources.position(inside).filter(|_| !checkout.has(inside)));
            }
            let is_package_itself =
                checkout.has(&format!("{folder}/__init__.py")) || folder.contains("test");
            installed(inside).filter(|_| inside.contains('/') && !is_package_itself)
        })
    })
}

//! Makes one element of those that only spell their file's path differently.

use std::collections::{HashMap, HashSet};

use super::checkout::Checkout;
use super::paths::{below, cuts, is_absolute, is_external, split_location};
use crate::error::{Problem, ambiguous};
use crate::names::Names;

/// `rows` holds each test's elements.
pub fn unify_files(
    elements: &mut Names,
    rows: &mut [Vec<u32>],
    checkout: &Checkout,
) -> Result<(), Problem> {
    let mut files = Names::default();
    let file_of_element: Vec<Option<usize>> = (0..elements.len())
        .map(|element| {
            let (file, _) = split_location(elements.name(element))?;
            file.iter()
                .any(|byte| b"./\\".contains(byte))
                .then(|| files.number(file) as usize)
        })
        .collect();
    let written = files.texts();
    let written: Vec<&str> = written.iter().map(AsRef::as_ref).collect();
    let resolved = checkout.resolve(&written);
    check_one_root(&resolved, &file_of_element, rows)?;
    if written == resolved {
        return Ok(());
    }

    let mut renamed = Names::default();
    let mut numbers = Vec::new();
    for (element, file) in file_of_element.iter().enumerate() {
        let name = elements.name(element);
        numbers.push(match *file {
            Some(file) => renamed
                .number(&[resolved[file].as_bytes(), &name[files.name(file).len()..]].concat()),
            None => renamed.number(name),
        });
    }
    for element in rows.iter_mut().flatten() {
        *element = numbers[*element as usize];
    }
    *elements = renamed;
    Ok(())
}

/// Refuses two folders that have a file of one name, and may be two checkouts of one project.
fn check_one_root(
    paths: &[String],
    file_of_element: &[Option<usize>],
    rows: &[Vec<u32>],
) -> Result<(), Problem> {
    let mut paths_by_name: HashMap<&str, &str> = HashMap::new();
    let mut suspects = Vec::new();
    for path in paths
        .iter()
        .filter(|path| is_absolute(path) && !is_external(path))
    {
        let name = path.rsplit('/').next().unwrap_or_default();
        let first = *paths_by_name.entry(name).or_insert(path);
        suspects.extend(differing_folders(first, path));
    }
    if suspects.is_empty() {
        return Ok(());
    }
    suspects.sort_unstable();
    suspects.dedup();
    let files_of_test = |row: &Vec<u32>| {
        let mut files: Vec<usize> = row
            .iter()
            .filter_map(|&element| file_of_element[element as usize])
            .collect();
        files.sort_unstable();
        files.dedup();
        files
    };
    let file_sets: HashSet<Vec<usize>> = rows.iter().map(files_of_test).collect();
    for (one, other) in suspects {
        // A test runs in one checkout. If one covers files in both folders, they are one project.
        let (fork, branches) = fork(one, other);
        let mut is_reached = [false; 2];
        let mut is_one_tree = false;
        for files in &file_sets {
            let own = || {
                files
                    .iter()
                    .map(|&file| &paths[file])
                    .filter(|path| !is_external(path))
            };
            for (branch, is_reached) in branches.iter().zip(&mut is_reached) {
                let is_inside = own().any(|path| below(branch, path).is_some());
                *is_reached |= is_inside;
                is_one_tree |= is_inside
                    && own()
                        .any(|path| below(fork, path).is_some() && below(branch, path).is_none());
            }
            if is_one_tree {
                break;
            }
        }
        if !is_one_tree && is_reached == [true; 2] {
            return Err(ambiguous!(
                "`{one}` and `{other}` hold files of the same names, and may be two checkouts of \
                 one project: run forerun in a checkout, or pass --root for each of them, or \
                 --root {fork}/ if they are parts of one"
            ));
        }
    }
    Ok(())
}

/// What is left of two paths without the end that they share.
fn differing_folders<'a>(one: &'a str, other: &'a str) -> Option<(&'a str, &'a str)> {
    let (own, rest) = cuts(one).find(|(_, rest)| {
        other
            .strip_suffix(rest)
            .is_some_and(|head| head.ends_with('/'))
    })?;
    let theirs = &other[..other.len() - rest.len() - 1];
    let is_nested = own == theirs || below(own, theirs).is_some() || below(theirs, own).is_some();
    (!is_nested).then_some((own, theirs))
}

/// The deepest folder that holds both, and the folder in it that leads to each.
fn fork<'a>(one: &'a str, other: &'a str) -> (&'a str, [&'a str; 2]) {
    let shared = cuts(one)
        .map(|(folder, _)| folder)
        .filter(|folder| below(folder, other).is_some());
    let fork = shared.last().unwrap_or_default();
    let branch = |path: &'a str| {
        cuts(path)
            .map(|(folder, _)| folder)
            .find(|folder| folder.len() > fork.len())
            .unwrap_or(path)
    };
    (fork, [branch(one), branch(other)])
}

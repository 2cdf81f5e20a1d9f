//! Tests of one name that a file, suite, package or module tells apart. Each gets as much of its
//! place before its name as it needs.

use std::collections::{HashMap, HashSet};

use super::case::Case;
use crate::known_names::KnownNames;
use crate::sources::{is_absolute, normal};

/// The name, and then the same with more and more of the case's place before it.
fn ever_longer_names(case: &Case, name: &str) -> Vec<String> {
    let mut names = vec![name.to_owned()];
    let mut prefix = |part: &str, glue: &str| {
        names.push(format!("{part}{glue}{}", names[names.len() - 1]));
    };
    let file = normal(&case.place.file);
    if !case.place.file.is_empty() && !name.starts_with(&file) {
        // The start of an absolute path differs from machine to machine.
        let parts = if is_absolute(&file) { usize::MAX } else { 1 };
        for (depth, part) in file.rsplitn(parts, '/').enumerate() {
            prefix(part, if depth == 0 { "::" } else { "/" });
        }
    }
    for scope in case.place.scopes() {
        prefix(&scope.replace(['\n', '\r'], " "), "::");
    }
    names
}

/// A longer name under which the case is known. The case keeps it even if its namesake did not run.
pub fn known_name(case: &Case, name: &str, known: &KnownNames) -> Option<String> {
    if !known.has_ending(name) {
        return None;
    }
    let mut longer = ever_longer_names(case, name).into_iter().skip(1);
    longer.rfind(|name| known.has(name))
}

/// A name for each of the `cases`, which share `name`. Cases of one place get the same.
pub fn names(cases: &[&Case], name: &str, known: &KnownNames) -> Vec<String> {
    if let [case] = cases {
        return vec![known_name(case, name, known).unwrap_or(name.to_owned())];
    }
    let choices: Vec<Vec<String>> = cases
        .iter()
        .map(|case| ever_longer_names(case, name))
        .collect();
    let mut users: HashMap<&String, usize> = HashMap::new();
    for choice in HashSet::<&Vec<String>>::from_iter(&choices)
        .into_iter()
        .flatten()
    {
        *users.entry(choice).or_default() += 1;
    }
    let choose = |choices: &Vec<String>| {
        let last = choices.len() - 1;
        let shortest_own = choices.iter().position(|choice| users[choice] == 1);
        let longest_known = choices.iter().rposition(|choice| known.has(choice));
        choices[shortest_own.unwrap_or(last).max(longest_known.unwrap_or(0))].clone()
    };
    choices.iter().map(choose).collect()
}

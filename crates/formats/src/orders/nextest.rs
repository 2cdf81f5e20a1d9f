//! A cargo-nextest tool config that runs the tests in an order, as far as 201 priorities allow.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

const EXACT_RANKS: usize = 150;
const BUCKETS: usize = 50;
/// nextest parses a filter by recursion, so none gets long.
const NAMES_A_FILTER: usize = 50;
/// nextest tries each filter on each test, so one pattern stands for many names. Its size has a limit.
const NAMES_A_PATTERN: usize = 500;

/// The names are as `cargo nextest list` prints them, with or without the binary's id before them.
/// The filters leave that id out, because one that no longer exists would stop the run.
pub fn nextest_config(order: &[&str]) -> String {
    let mut seen = HashSet::new();
    let names = order
        .iter()
        .map(|name| name.split_once(' ').map_or(*name, |(_, test)| test));
    let names: Vec<&str> = names.filter(|name| seen.insert(*name)).collect();
    let header = "# Written by forerun. Use it with: cargo nextest run --tool-config-file forerun:<absolute path>\n";
    let (exact, rest) = names.split_at(names.len().min(EXACT_RANKS));
    let ranks = exact
        .chunks(1)
        .chain(rest.chunks(rest.len().div_ceil(BUCKETS).max(1)));
    let mut config = header.to_owned();
    let mut add = |filter: String, priority: i32| {
        // A JSON string without control characters is a TOML string of the same text.
        _ = write!(
            config,
            "\n[[profile.default.overrides]]\nfilter = {}\npriority = {priority}\n",
            serde_json::Value::from(filter)
        );
    };
    for (names, priority) in ranks.zip((-100..100).rev()) {
        for names in names.chunks(NAMES_A_FILTER) {
            add(any_of(names), priority);
        }
    }
    // The first override that matches counts, so this is for new tests only.
    add("all()".into(), 100);
    config
}

/// A filter that matches exactly these tests, each named by its binary's id, a space and its path.
pub fn nextest_filter(tests: &[&str]) -> String {
    let mut by_binary: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (binary, test) in tests.iter().filter_map(|test| test.split_once(' ')) {
        by_binary.entry(binary).or_default().push(test);
    }
    let mut filters = Vec::new();
    for (binary, tests) in by_binary {
        let names = united(&Vec::from_iter(
            tests.chunks(NAMES_A_PATTERN).map(pattern_of),
        ));
        filters.push(format!("binary_id(={}) & ({names})", escaped(binary)));
    }
    united(&filters)
}

/// Joins filters as a balanced tree, which keeps the recursion of nextest's parser shallow.
fn united(filters: &[String]) -> String {
    match filters {
        [] => "none()".into(),
        [only] => only.clone(),
        _ => {
            let (first, second) = filters.split_at(filters.len() / 2);
            format!("({}) | ({})", united(first), united(second))
        }
    }
}

fn pattern_of(tests: &[&str]) -> String {
    let names = Vec::from_iter(tests.iter().map(|test| escaped(test)));
    format!("test(/^({})$/)", names.join("|"))
}

fn any_of(tests: &[&str]) -> String {
    tests
        .iter()
        .map(|test| format!("test(={})", escaped(test)))
        .collect::<Vec<_>>()
        .join(" | ")
}

/// A filter and a regular expression both read this as the name itself.
fn escaped(name: &str) -> String {
    let plain = |character: char| character.is_alphanumeric() || "_:-".contains(character);
    name.chars()
        .map(|character| {
            if plain(character) {
                character.to_string()
            } else {
                character.escape_unicode().to_string()
            }
        })
        .collect()
}

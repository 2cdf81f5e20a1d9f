//! A cargo-nextest tool config that runs the tests in an order, as far as 201 priorities allow.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

const EXACT_RANKS: usize = 150;
const BUCKETS: usize = 50;
/// nextest parses a filter by recursion, so none gets long.
const NAMES_A_FILTER: usize = 50;

/// The names are as `cargo nextest list` prints them, with or without the binary's id before them.
/// The filters leave that id out, because one that no longer exists would stop the run.
pub fn nextest_config(order: &[&str]) -> String {
    let mut seen = HashSet::new();
    let names = order
        .iter()
        .map(|name| name.split_once(' ').map_or(*name, |(_, test)| test));
    let names: Vec<&str> = names.filter(|name| seen.insert(*name)).collect();
    let header = "# Written by forerun. Use it with: cargo nextest run --tool-config-file forerun:<absolute path>\n";
    header.to_owned()
        + &priorities(&names, |names| {
            names.chunks(NAMES_A_FILTER).map(any_of).collect()
        })
}

/// The same for tests that nextest has just listed, each with its binary's id.
pub fn nextest_priorities(order: &[&str]) -> String {
    priorities(order, nextest_filters)
}

fn priorities(names: &[&str], filters: impl Fn(&[&str]) -> Vec<String>) -> String {
    let (exact, rest) = names.split_at(names.len().min(EXACT_RANKS));
    let ranks = exact
        .chunks(1)
        .chain(rest.chunks(rest.len().div_ceil(BUCKETS).max(1)));
    let mut config = String::new();
    let mut add = |filter: String, priority: i32| {
        // A JSON string without control characters is a TOML string of the same text.
        _ = write!(
            config,
            "\n[[profile.default.overrides]]\nfilter = {}\npriority = {priority}\n",
            serde_json::Value::from(filter)
        );
    };
    for (names, priority) in ranks.zip((-100..100).rev()) {
        for filter in filters(names) {
            add(filter, priority);
        }
    }
    // The first override that matches counts, so this is for new tests only.
    add("all()".into(), 100);
    config
}

/// Filters that together match exactly these tests, each named by its binary's id and its path.
pub fn nextest_filters(tests: &[&str]) -> Vec<String> {
    let mut by_binary: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (binary, test) in tests.iter().filter_map(|test| test.split_once(' ')) {
        by_binary.entry(binary).or_default().push(test);
    }
    let mut filters = Vec::new();
    for (binary, tests) in by_binary {
        filters.extend(
            tests
                .chunks(NAMES_A_FILTER)
                .map(|tests| format!("binary_id(={}) & ({})", escaped(binary), any_of(tests))),
        );
    }
    filters
}

fn any_of(tests: &[&str]) -> String {
    tests
        .iter()
        .map(|test| format!("test(={})", escaped(test)))
        .collect::<Vec<_>>()
        .join(" | ")
}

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

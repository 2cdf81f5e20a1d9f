//! CTest's tests, their numbers, and which of them need each other.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::error::Obstacle;
use crate::invocation::Invocation;
use crate::process::answer;
use crate::runner::{Listed, ListedSuite};

const FIXTURE_PROPERTIES: [&str; 3] = ["FIXTURES_SETUP", "FIXTURES_CLEANUP", "FIXTURES_REQUIRED"];

#[derive(Deserialize)]
struct Shown {
    tests: Vec<ListedTest>,
}

#[derive(Deserialize)]
pub struct ListedTest {
    pub name: String,
    #[serde(default)]
    properties: Vec<Property>,
    /// Two folders may have tests of one name, and then it has the numbers of both.
    #[serde(skip)]
    numbers: Vec<String>,
}

#[derive(Deserialize)]
struct Property {
    name: String,
    value: Value,
}

impl ListedTest {
    pub fn values(&self, property: &str) -> impl Iterator<Item = &str> {
        let found = self.properties.iter().find(|it| it.name == property);
        let values = found.and_then(|property| property.value.as_array());
        values.into_iter().flatten().filter_map(Value::as_str)
    }
}

/// The command with just the tests whose numbers are in `range`. The numbers count all tests only
/// in a union, so this unites them with a pattern that matches no name.
fn with_range(invocation: &Invocation, range: impl AsRef<std::ffi::OsStr>) -> Invocation {
    let own = [
        "-R",
        "--tests-regex",
        "-I",
        "--tests-information",
        "-U",
        "--union",
    ];
    // The listing already has the fixtures' tests that the command would run, so none is added.
    invocation
        .without(&own)
        .with_first(["-I".as_ref(), range.as_ref()])
        .with_first(["-U", "ON", "-R", "^$", "-FA", ".*"])
}

/// The numbers are in a file, since a command line has no room for any number of them.
pub fn with_only(
    invocation: &Invocation,
    tests: &[&ListedTest],
    folder: &Path,
) -> std::io::Result<Invocation> {
    let numbers = tests.iter().flat_map(|test| &test.numbers);
    let numbers = Vec::from_iter(numbers.map(String::as_str)).join(",");
    let path = folder.join("numbers");
    std::fs::write(&path, format!("0,0,0,{numbers}\n"))?;
    Ok(with_range(invocation, path))
}

pub fn list(invocation: &Invocation) -> Result<Vec<ListedTest>, Obstacle> {
    let shown = answer(&mut invocation.with_first(["--show-only=json-v1"]).command())?;
    let start = shown
        .iter()
        .position(|&byte| byte == b'{')
        .unwrap_or_default();
    let mut json = serde_json::Deserializer::from_slice(&shown[start..]);
    let mut tests = Shown::deserialize(&mut json)?.tests;

    let numbered = answer(&mut with_range(invocation, ",,1").with_first(["-N"]).command())?;
    let numbered = String::from_utf8_lossy(&numbered);
    let mut numbers: HashMap<&str, Vec<String>> = HashMap::new();
    for line in numbered.lines() {
        let entry = line.trim_start().strip_prefix("Test").map(str::trim_start);
        if let Some((number, name)) = entry.and_then(|it| it.strip_prefix('#')?.split_once(": ")) {
            let name = name.strip_suffix(" (Disabled)").unwrap_or(name);
            numbers.entry(name).or_default().push(number.into());
        }
    }
    for test in &mut tests {
        let unnumbered = || Obstacle::Unsupported(format!("it gives `{}` no number", test.name));
        test.numbers = numbers
            .get(test.name.as_str())
            .ok_or_else(unnumbered)?
            .clone();
    }
    Ok(tests)
}

/// Tests are tied if they depend on each other, share a fixture or have one name.
pub fn with_ties(tests: &[ListedTest], prefix: &str) -> ListedSuite {
    let mut ties = Ties((0..tests.len()).collect());
    let mut first_users: HashMap<(&str, &str), usize> = HashMap::new();
    for (position, test) in tests.iter().enumerate() {
        let names = test.values("DEPENDS").chain([test.name.as_str()]);
        let fixtures = FIXTURE_PROPERTIES
            .iter()
            .flat_map(|property| test.values(property));
        for shared in names
            .map(|it| ("test", it))
            .chain(fixtures.map(|it| ("fixture", it)))
        {
            ties.join(position, *first_users.entry(shared).or_insert(position));
        }
    }
    let mut listing = ListedSuite::default();
    for (position, test) in tests.iter().enumerate() {
        listing.tests.push(Listed {
            tie: Some(format!("{prefix}{}", tests[ties.first(position)].name)),
            ..Listed::named(format!("{prefix}{}", test.name))
        });
    }
    listing
}

/// For each test, an earlier one that it is tied to, or itself.
struct Ties(Vec<usize>);

impl Ties {
    fn first(&mut self, mut test: usize) -> usize {
        while self.0[test] != test {
            self.0[test] = self.0[self.0[test]];
            test = self.0[test];
        }
        test
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.first(one), self.first(other));
        self.0[one.max(other)] = one.min(other);
    }
}

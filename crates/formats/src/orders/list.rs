//! An order as a list of test names, one a line.

use std::collections::HashMap;
use std::path::Path;

use forerun_model::{Test, limits};

use crate::error::{ReadError, Result, quoted, some_of};
use crate::spelling::respell;
use crate::text::Text;

/// Reads an order that must hold each of `tests` exactly once.
pub fn read_order(path: &Path, tests: &[String]) -> Result<Vec<Test>> {
    let known: HashMap<&str, Test> = tests.iter().map(String::as_str).zip(0..).collect();
    let mut names = Vec::new();
    Text::open(path)?.for_each_line(|line| {
        let line = String::from_utf8_lossy(line);
        names.push(
            if known.contains_key(&*line) {
                &line
            } else {
                line.trim()
            }
            .to_owned(),
        );
        // Every other line may be blank.
        limits::TESTS
            .check(names.len() / 2)
            .map_err(|error| error.to_string())
    })?;
    respell(&mut names, tests);
    let (mut order, mut is_listed) = (Vec::new(), vec![false; tests.len()]);
    for (name, line) in names.iter().zip(1..).filter(|(name, _)| !name.is_empty()) {
        let refuse =
            |problem: &str| ReadError::at(path, line, format!("{} {problem}", quoted(name)));
        let unknown = "is not a known test: list one name a line, and pass the --costs that the order was made with";
        let &test = known.get(name.as_str()).ok_or_else(|| refuse(unknown))?;
        if std::mem::replace(&mut is_listed[test], true) {
            return Err(refuse("is repeated: list each test once"));
        }
        order.push(test);
    }
    let missing: Vec<&String> = tests
        .iter()
        .zip(is_listed)
        .filter(|(_, is_listed)| !is_listed)
        .map(|(test, _)| test)
        .collect();
    match missing.is_empty() {
        true => Ok(order),
        false => Err(ReadError::of(
            path,
            format!("misses {}: list every test", some_of(&missing)),
        )),
    }
}

//! An order as a list of test names, one a line.

use std::collections::HashMap;
use std::path::Path;

use forerun_model::{Test, limits};
use forerun_wording::{quoted, some_of};

use crate::error::{Result, mismatch};
use crate::log::Log;
use crate::spelling::respell;
use crate::text::Text;

/// Reads an order that must hold each of `tests` exactly once.
pub fn read_order(path: &Path, tests: &[String], log: &mut Log) -> Result<Vec<Test>> {
    let known: HashMap<&str, Test> = tests.iter().map(String::as_str).zip(0..).collect();
    let mut names = Vec::new();
    Text::open(path, log)?.for_each_line(|line| {
        let line = String::from_utf8_lossy(line);
        let name = if known.contains_key(&*line) {
            &line
        } else {
            line.trim()
        };
        names.push(name.to_owned());
        // Every other line may be blank.
        Ok(limits::TESTS.check(names.len() / 2)?)
    })?;
    respell(&mut names, tests);
    let mut order = Vec::new();
    let mut is_listed = vec![false; tests.len()];
    for (name, line) in names.iter().zip(1..).filter(|(name, _)| !name.is_empty()) {
        let Some(&test) = known.get(name.as_str()) else {
            return Err(mismatch!(
                "{} is not a known test: list one name a line, and pass the --costs that the \
                 order was made with",
                quoted(name)
            )
            .at(path, line));
        };
        if std::mem::replace(&mut is_listed[test], true) {
            return Err(
                mismatch!("{} is repeated: list each test once", quoted(name)).at(path, line),
            );
        }
        order.push(test);
    }
    let missing: Vec<&String> = (0..tests.len())
        .filter(|&test| !is_listed[test])
        .map(|test| &tests[test])
        .collect();
    if !missing.is_empty() {
        return Err(mismatch!("misses {}: list every test", some_of(&missing)).of(path));
    }
    Ok(order)
}

/// Writes a table of each test's cost, which [`crate::read_costs`] reads.
pub fn write_costs(
    tests: &[String],
    costs: &[f64],
    out: impl std::io::Write,
) -> std::io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(["test", "seconds"])?;
    for (test, cost) in tests.iter().zip(costs) {
        writer.write_record([test, &format!("{cost:.6}")])?;
    }
    writer.flush()
}

//! An order as a list of test names, one a line.

use std::collections::HashMap;
use std::path::Path;

use forerun_model::Test;

use crate::error::{ReadError, Result, quoted, some_of};
use crate::text::Text;

/// Reads an order that must hold each of `tests` exactly once.
pub fn read_order(path: &Path, tests: &[String]) -> Result<Vec<Test>> {
    let known: HashMap<&[u8], Test> = tests.iter().map(String::as_bytes).zip(0..).collect();
    let (mut order, mut is_listed) = (Vec::new(), vec![false; tests.len()]);
    Text::open(path)?.for_each_line(|line| {
        let name = line.trim_ascii();
        if name.is_empty() {
            return Ok(());
        }
        let unknown = || {
            format!(
                "{} is not a known test: list one name a line, and pass the --costs that the order was made with",
                quoted(name)
            )
        };
        let &test = known.get(line).or_else(|| known.get(name)).ok_or_else(unknown)?;
        if std::mem::replace(&mut is_listed[test], true) {
            return Err(format!("{} is repeated: list each test once", quoted(name)));
        }
        order.push(test);
        Ok(())
    })?;
    let missing: Vec<&String> =
        tests.iter().zip(is_listed).filter(|(_, is_listed)| !is_listed).map(|(test, _)| test).collect();
    match missing.is_empty() {
        true => Ok(order),
        false => Err(ReadError::of(path, format!("misses {}: list every test", some_of(&missing)))),
    }
}

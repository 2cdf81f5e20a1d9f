//! FAST's fault matrices: Python pickles of a dictionary from numbers to lists of numbers.
//!
//! The library that reads them runs no code, and knows no Python class.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use forerun_model::limits;
use forerun_wording::some_of;
use serde_pickle::{DeOptions, Value};

use super::collector::Collector;
use super::options::Format;
use crate::error::{InFile, Problem, Result, ambiguous, invalid};
use crate::folders::{self, ends_in};

type Lists = BTreeMap<u64, Vec<u64>>;

pub fn is_pickle(path: &Path) -> bool {
    ends_in(path, &[".pickle", ".pkl"])
}

pub fn read(path: &Path, collector: &mut Collector) -> Result<()> {
    let name = folders::stem(path);
    let are_keys_tests = match collector.options.format {
        Some(format @ (Format::Matrix | Format::Transposed)) => format == Format::Matrix,
        _ if name.ends_with("key_tc") || name.ends_with("fault_matrix") => name.ends_with("key_tc"),
        _ => {
            return Err(ambiguous!(
                "its keys may be tests or faults: choose with --format `matrix` or `transposed`"
            )
            .of(path));
        }
    };
    let mut lists = parse(&collector.log.read_bytes(path)?).in_file(path)?;
    if !are_keys_tests {
        set_aside_strays(&mut lists, path, collector);
    }
    record(&lists, are_keys_tests, collector).in_file(path)
}

/// A list for each faulty version can name tests that the measured version does not have. Where
/// that is rare, they are set aside. Otherwise the file is another program's, and will be refused.
fn set_aside_strays(lists: &mut Lists, path: &Path, collector: &mut Collector) {
    const RARE: usize = 20;
    let last = collector.known_tests.len() as u64;
    let named: BTreeSet<u64> = lists.values().flatten().copied().collect();
    let strays: Vec<String> = named.range(last + 1..).map(u64::to_string).collect();
    if !strays.is_empty() && RARE * strays.len() <= named.len() {
        let note = format!(
            "names tests past the coverage's {last}, which are set aside: {}",
            some_of(&strays)
        );
        collector.log.note(path, note);
        for tests in lists.values_mut() {
            tests.retain(|&test| test <= last);
        }
    }
}

fn parse(bytes: &[u8]) -> Result<Lists, Problem> {
    /// Nested lists are freed by recursion, and a file can nest once for every two of its bytes.
    const STACK_FOR_A_BYTE: usize = 128;
    limits::PICKLE_BYTES.check(bytes.len())?;
    let thread = std::thread::Builder::new().stack_size((1 << 20) + STACK_FOR_A_BYTE * bytes.len());
    let parsed = std::thread::scope(|scope| {
        thread
            .spawn_scoped(scope, || parse_plain(bytes))
            .map(|thread| thread.join())
    })?;
    parsed.ok().flatten().ok_or_else(|| {
        invalid!("is damaged, or holds more than a dictionary from numbers to lists of numbers: export the faults as CSV")
    })
}

fn parse_plain(bytes: &[u8]) -> Option<Lists> {
    // The typed reading comes first, since it never expands lists that refer to lists.
    let lists = serde_pickle::from_slice(bytes, DeOptions::new()).ok()?;
    let Value::Dict(entries) = serde_pickle::value_from_slice(bytes, DeOptions::new()).ok()? else {
        return None;
    };
    entries
        .values()
        .all(|value| matches!(value, Value::List(_)))
        .then_some(lists)
}

fn record(lists: &Lists, are_keys_tests: bool, collector: &mut Collector) -> Result<(), Problem> {
    while collector.test_count() < collector.known_tests.len() {
        collector.next_test()?;
    }
    for (&key, list) in lists {
        for &item in list {
            let (test, fault) = if are_keys_tests {
                (key, item)
            } else {
                (item, key)
            };
            if test == 0 {
                return Err(ambiguous!(
                    "numbers its tests from 0, and the coverage from 1: number both alike"
                ));
            }
            limits::TESTS.check(test)?;
            while (collector.test_count() as u64) < test {
                collector.next_test()?;
            }
            collector.record(test as usize - 1, fault.to_string().as_bytes(), true)?;
        }
    }
    Ok(())
}

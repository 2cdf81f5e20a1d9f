//! GZoltar: `matrix.txt`, with names and times in `tests.csv` and elements in `spectra.csv`.

use std::path::Path;

use forerun_wording::quoted;

use super::collector::Collector;
use crate::error::{InFile, Result, invalid, mismatch};
use crate::log::Log;
use crate::numbers::{is_above_zero, is_digits, whole};
use crate::spelling::check_test_name;
use crate::text::{Text, words};

pub const TESTS_HEADER: &[u8] = b"name,outcome,runtime";

pub fn is_row(line: &[u8]) -> bool {
    matches!(line, [counts @ .., b' ', b'+' | b'-'] if words(counts).all(is_digits))
}

pub const TESTS: &str = "tests.csv";
pub const SPECTRA: &str = "spectra.csv";

pub fn read(text: Text, collector: &mut Collector) -> Result<()> {
    let path = text.path.clone();
    let named = name_tests(&path.with_file_name(TESTS), collector)?;
    let locations = read_locations(&path.with_file_name(SPECTRA), collector.log)?;
    let mut rows = 0;
    let mut elements = Vec::new();
    text.for_each_line(|line| {
        let counts = match line.trim_ascii() {
            [] => return Ok(()),
            [counts @ .., b'+' | b'-'] => words(counts),
            _ => {
                return Err(invalid!(
                    "this row does not end in + or -: the file may be truncated, so make it again"
                ));
            }
        };
        let cells: Option<Vec<bool>> = counts.map(is_above_zero).collect();
        if rows == 0 {
            for column in 0..cells.as_ref().map_or(0, Vec::len) {
                // The number keeps two probes on one line apart.
                let location = locations.get(column).map_or("", String::as_str);
                elements.push(collector.element(format!("{location}#{column}").as_bytes())?);
            }
        }
        let Some(cells) = cells.filter(|cells| cells.len() == elements.len()) else {
            return Err(invalid!(
                "this row is not {} counts, as the first is",
                elements.len()
            ));
        };
        let test = match named {
            None => collector.next_test()?,
            Some(count) if rows < count => rows,
            Some(count) => {
                return Err(mismatch!(
                    "tests.csv names only {count} tests: make both files again"
                ));
            }
        };
        rows += 1;
        let covered: Vec<u32> = (0..cells.len())
            .filter(|&column| cells[column])
            .map(|column| elements[column])
            .collect();
        collector.cover(test, &covered)
    })?;
    match named {
        Some(count) if count != rows => Err(mismatch!(
            "has {rows} rows, but tests.csv names {count} tests: one is truncated, so make both again"
        )
        .of(&path)),
        _ => Ok(()),
    }
}

/// Returns how many tests the file names, if it is there.
fn name_tests(path: &Path, collector: &mut Collector) -> Result<Option<usize>> {
    if !path.is_file() {
        return Ok(None);
    }
    let tests = read_tests(Text::open(path, collector.log)?)?;
    for (name, _) in &tests {
        if collector.test_count() != collector.test(name.as_bytes()).in_file(path)? {
            return Err(invalid!(
                "{} is a duplicate name: give each test its own",
                quoted(name)
            )
            .of(path));
        }
    }
    let costs: Vec<f64> = tests.iter().map(|(_, seconds)| *seconds).collect();
    collector.costs = costs.iter().any(|&cost| cost > 0.0).then_some(costs);
    Ok(Some(tests.len()))
}

fn read_locations(path: &Path, log: &mut Log) -> Result<Vec<String>> {
    let mut locations = Vec::new();
    if path.is_file() {
        Text::open(path, log)?.for_each_line(|line| {
            if !matches!(line.trim_ascii(), b"" | b"name") {
                locations.push(location(line.trim_ascii()));
            }
            Ok(())
        })?;
    }
    Ok(locations)
}

/// Each test's name and seconds. Nothing is quoted, and names and stack traces hold commas.
pub fn read_tests(text: Text) -> Result<Vec<(String, f64)>> {
    let mut tests = Vec::new();
    text.for_each_line(|line| {
        if line.trim_ascii().is_empty() || line.starts_with(TESTS_HEADER) {
            return Ok(());
        }
        let cells: Vec<&[u8]> = line.split(|&byte| byte == b',').collect();
        let runtime = |at: usize| {
            whole(cells[at + 1].trim_ascii()).filter(|_| matches!(cells[at], b"PASS" | b"FAIL"))
        };
        let (outcome, nanoseconds) = (1..cells.len() - 1)
            .find_map(|at| Some((at, runtime(at)?)))
            .ok_or_else(|| invalid!("expected a name, PASS or FAIL, and nanoseconds"))?;
        tests.push((
            check_test_name(&cells[..outcome].join(&b','))?.to_owned(),
            nanoseconds as f64 / 1e9,
        ));
        Ok(())
    })?;
    Ok(tests)
}

/// `org.shop$Cart$Item#add(int):12` is `org/shop/Cart.java:12`.
fn location(spectrum: &[u8]) -> String {
    let spectrum = String::from_utf8_lossy(spectrum);
    let mut class = spectrum.split('#').next().unwrap_or_default().split('$');
    let (package, name) = (
        class.next().unwrap_or_default().replace('.', "/"),
        class.next().unwrap_or_default(),
    );
    format!(
        "{package}/{name}.java:{}",
        spectrum.rsplit(':').next().unwrap_or_default()
    )
}

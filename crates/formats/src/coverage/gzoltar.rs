//! GZoltar: `matrix.txt`, with names and times in `tests.csv` and elements in `spectra.csv`.

use super::collector::{Collector, check_test_name};
use crate::error::{ReadError, Result, quoted};
use crate::numbers::{is_above_zero, is_digits, whole};
use crate::text::{Text, words};

pub const TESTS_HEADER: &[u8] = b"name,outcome,runtime";

pub fn is_row(line: &[u8]) -> bool {
    matches!(line, [counts @ .., b' ', b'+' | b'-'] if words(counts).all(is_digits))
}

pub fn read(text: Text, collector: &mut Collector) -> Result<()> {
    let path = text.path.clone();
    let [tests_path, spectra_path] =
        ["tests.csv", "spectra.csv"].map(|name| path.with_file_name(name));
    let mut named = None;
    if tests_path.is_file() {
        let tests = read_tests(Text::open(&tests_path)?)?;
        for (name, _) in &tests {
            if collector.test_count()
                != collector
                    .test(name.as_bytes())
                    .map_err(|message| ReadError::of(&tests_path, message))?
            {
                return Err(ReadError::of(
                    &tests_path,
                    format!(
                        "{} is a duplicate name: give each test its own",
                        quoted(name)
                    ),
                ));
            }
        }
        collector.costs = Some(tests.iter().map(|test| test.1).collect())
            .filter(|_| tests.iter().any(|test| test.1 > 0.0));
        collector.files.push(tests_path);
        named = Some(tests.len());
    }
    let mut locations = Vec::new();
    if spectra_path.is_file() {
        Text::open(&spectra_path)?.for_each_line(|line| {
            locations.extend(
                Some(line.trim_ascii())
                    .filter(|line| !line.is_empty() && *line != b"name")
                    .map(location),
            );
            Ok(())
        })?;
        collector.files.push(spectra_path);
    }

    let (mut test, mut elements) = (0, Vec::new());
    text.for_each_line(|line| {
        let counts =
            match line.trim_ascii() {
                [] => return Ok(()),
                [counts @ .., b'+' | b'-'] => words(counts),
                _ => return Err(
                    "this row does not end in + or -: the file may be truncated, so make it again"
                        .into(),
                ),
            };
        for column in (0..counts.clone().count()).filter(|_| test == 0) {
            // The number keeps two probes on one line apart.
            elements.push(
                collector.element(
                    format!(
                        "{}#{column}",
                        locations.get(column).map_or("", String::as_str)
                    )
                    .as_bytes(),
                )?,
            );
        }
        let cells: Option<Vec<bool>> = counts.map(is_above_zero).collect();
        let cells = cells
            .filter(|cells| cells.len() == elements.len())
            .ok_or(format!(
                "this row is not {} counts, as the first is",
                elements.len()
            ))?;
        match named {
            None => _ = collector.next_test()?,
            Some(count) if test == count => {
                return Err(format!(
                    "tests.csv names only {count} tests: make both files again"
                ));
            }
            Some(_) => {}
        }
        let covered: Vec<u32> = elements
            .iter()
            .zip(cells)
            .filter(|cell| cell.1)
            .map(|cell| *cell.0)
            .collect();
        test += 1;
        collector.cover(test - 1, &covered)
    })?;
    match named {
        Some(count) if count != test => Err(ReadError::of(
            &path,
            format!(
                "has {test} rows, but tests.csv names {count} tests: one is truncated, so make both again"
            ),
        )),
        _ => Ok(()),
    }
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
            .ok_or("expected a name, PASS or FAIL, and nanoseconds")?;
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

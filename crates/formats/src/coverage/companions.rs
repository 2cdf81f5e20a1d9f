//! The files beside a coverage file that belong to it. AGA's `testList` and Major's `testMap.csv` name its tests.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use forerun_wording::{quoted, some_of};

use super::data::Coverage;
use super::options::Format;
use super::{gzoltar, selectqa};
use crate::error::{Result, invalid, mismatch};
use crate::log::Log;
use crate::numbers::is_digits;
use crate::spelling::check_test_name;
use crate::table::Table;
use crate::text::Text;

const TEST_LIST: &str = "testList";
const TEST_MAP: &str = "testMap.csv";

/// Every file that some format would read with the one at `path`.
pub fn beside(path: &Path) -> Vec<PathBuf> {
    let names = [TEST_LIST, TEST_MAP, gzoltar::TESTS, gzoltar::SPECTRA];
    let mut paths = Vec::from(names.map(|name| path.with_file_name(name)));
    paths.extend(selectqa::costs_of(path));
    paths.retain(|path| path.exists());
    paths
}

pub fn name_tests(path: &Path, coverage: &mut Coverage, log: &mut Log) -> Result<()> {
    let (test_list, test_map) = (
        path.with_file_name(TEST_LIST),
        path.with_file_name(TEST_MAP),
    );
    let has_numbers = || coverage.tests.iter().all(|test| is_digits(test.as_bytes()));
    if matches!(coverage.format, Format::Lists | Format::Bits) && test_list.is_file() {
        apply_test_list(&test_list, coverage, log)
    } else if coverage.format == Format::Pairs && test_map.is_file() && has_numbers() {
        apply_test_map(&test_map, coverage, log)
    } else {
        Ok(())
    }
}

fn apply_test_list(path: &Path, coverage: &mut Coverage, log: &mut Log) -> Result<()> {
    let (mut names, mut seen, mut repeated) = (Vec::new(), HashSet::new(), Vec::new());
    Text::open(path, log)?.for_each_line(|line| {
        if line.trim_ascii().is_empty() {
            return Ok(());
        }
        let mut name = check_test_name(line.trim_ascii())?.to_owned();
        // The position is the identity, so a repeated name is another test.
        if !seen.insert(name.clone()) {
            repeated.push(name.clone());
            name = format!("{name} ({})", names.len() + 1);
        }
        names.push(name);
        Ok(())
    })?;
    if names.len() != coverage.tests.len() {
        let (named, found) = (names.len(), coverage.tests.len());
        let problem =
            mismatch!("names {named} tests, and the file beside it has {found}: make both again");
        return Err(problem.of(path));
    }
    if !repeated.is_empty() {
        log.note(
            path,
            format!(
                "repeats {}, so each repeat gets its number",
                some_of(&repeated)
            ),
        );
    }
    coverage.tests = names;
    coverage.are_tests_numbered = false;
    Ok(())
}

fn apply_test_map(path: &Path, coverage: &mut Coverage, log: &mut Log) -> Result<()> {
    let table = Table::new(Text::open(path, log)?, Table::SEPARATORS).ok();
    let columns = table.as_ref().and_then(|table| {
        table
            .top()
            .column(&["testno"])
            .zip(table.top().column(&["testname"]))
    });
    let Some((table, (number, name))) = table.zip(columns) else {
        return Err(invalid!("lacks the columns `TestNo` and `TestName`: make it again").of(path));
    };
    let (mut numbers, mut names, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    table.for_each_row(true, |row| {
        let name = check_test_name(row.cell(name))?.to_owned();
        if !seen.insert(name.clone()) {
            return Err(invalid!(
                "{} is a duplicate name: give each test its own",
                quoted(name)
            ));
        }
        numbers.push(row.text(number).into_owned());
        names.push(name);
        Ok(())
    })?;
    let listed: HashSet<&String> = numbers.iter().collect();
    if let Some(test) = coverage.tests.iter().find(|test| !listed.contains(test)) {
        return Err(mismatch!(
            "lacks the test {}: make it and the file beside it again",
            quoted(test)
        )
        .of(path));
    }
    coverage.matrix = coverage.rows_of(&numbers);
    coverage.tests = names;
    Ok(())
}

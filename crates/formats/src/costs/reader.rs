//! Gives each test of the coverage its cost, or its earlier failures.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use forerun_model::{Verdict, limits};
use forerun_wording::{counted, quoted, some_of};

use super::line;
use super::table::{self, Quantity};
use crate::coverage::{Coverage, Format, gzoltar, sysmon};
use crate::error::{InFile, Result, invalid, mismatch};
use crate::folders::distinct;
use crate::junit::{NamesFrom, Report, Tests};
use crate::log::Log;
use crate::table::Table;
use crate::text::Text;

/// Test names, each once, with their costs where known.
struct Costs {
    names: Vec<String>,
    values: Vec<Option<f64>>,
}

/// Reads a table of costs, or JUnit XML in any number of files and folders. A test without a cost
/// gets the median. Where the coverage has no tests at all, it gets those of the costs.
pub fn read_costs(paths: &[PathBuf], coverage: &mut Coverage, log: &mut Log) -> Result<()> {
    let paths = &distinct(paths);
    let Some(path) = paths.first() else {
        return Ok(());
    };
    let costs = if paths.len() > 1 || path.is_dir() {
        of_report(&Report::read(paths, log)?, coverage, log)?
    } else {
        match Text::open(path, log)? {
            text if text.is_blank() => {
                return Err(invalid!("is empty: export the costs again").of(path));
            }
            text if text.is_xml() => of_report(&Report::of_text(text, log)?, coverage, log)?,
            text => of_text(text, coverage, Quantity::Cost, log)?,
        }
    };
    coverage.costs = Some(fill_in(&costs, &coverage.tests, path, log)?);
    Ok(())
}

/// Whether each test has failed before, from a table such as `test,failures`. A test has failed if
/// it has a number above zero, so the table may leave out the others.
pub fn read_failed_before(path: &Path, tests: &Coverage, log: &mut Log) -> Result<Vec<bool>> {
    let mut named = Coverage::of_names(tests.tests.clone(), tests.are_tests_numbered());
    let counts = match Text::open(path, log)? {
        text if text.is_blank() || text.is_xml() => {
            let problem = invalid!("is no table: write a test's name and its failures in each row");
            return Err(problem.of(path));
        }
        text => of_text(text, &mut named, Quantity::Failures, log)?,
    };
    let counts: HashMap<String, Option<f64>> =
        counts.names.into_iter().zip(counts.values).collect();
    let has_failed = |test| counts.get(test).is_some_and(|count| *count > Some(0.0));
    Ok(tests.tests.iter().map(has_failed).collect())
}

fn of_report(report: &Report, coverage: &mut Coverage, log: &mut Log) -> Result<Costs> {
    let path = &report.path;
    let results =
        Tests::of(report, &coverage.tests, NamesFrom::Coverage)?.with_zeros_raised(report);
    let mut costs = Costs {
        names: results.iter().map(|result| result.name.clone()).collect(),
        values: results.iter().map(|result| result.seconds).collect(),
    };
    join(
        &mut costs,
        "JUnit XML",
        &report.set_aside,
        coverage,
        path,
        log,
    )?;
    let (ran, credited) = (
        results
            .iter()
            .filter(|result| result.verdict != Verdict::Skipped)
            .count(),
        coverage.tests.len(),
    );
    if coverage.may_have_lost_tests && ran > 2 * credited {
        return Err(sysmon::refusal(&format!(
            "{ran} tests ran, and only {credited} have coverage"
        ))
        .of(path));
    }
    // A report says which tests ran, and those that covered nothing are among them.
    adopt(&costs.names, coverage, path, log)?;
    // A combined database sorts its tests by name. The report has the order in which they ran.
    if coverage.format == Format::CoveragePy {
        let ranks: HashMap<&String, usize> = costs.names.iter().zip(0..).collect();
        let mut tests = coverage.tests.clone();
        tests.sort_by_key(|test| ranks.get(test).copied().unwrap_or(usize::MAX));
        coverage.matrix = coverage.rows_of(&tests);
        coverage.tests = tests;
    }
    Ok(costs)
}

/// The numbers have no names, so they can only be joined to tests that have none either.
fn of_line(table: Table, coverage: &Coverage, heading: &str, log: &mut Log) -> Result<Costs> {
    let path = table.path().to_owned();
    let (values, set_aside) = line::read(table)?;
    let numbers = counted(values.len(), "number");
    if !coverage.are_tests_numbered() || values.len() != coverage.tests.len() {
        return Err(mismatch!(
            "has one line of {numbers}, which fits only as many tests without names: write a \
             test's name and its number in each row, under `test,{heading}`"
        )
        .of(&path));
    }
    log.note_reading(&path, format!("read as one line of {numbers}"), &set_aside);
    Ok(Costs {
        names: coverage.tests.clone(),
        values: values.into_iter().map(Some).collect(),
    })
}

fn of_text(
    text: Text,
    coverage: &mut Coverage,
    quantity: Quantity,
    log: &mut Log,
) -> Result<Costs> {
    let path = text.path.clone();
    let is_gzoltars = text
        .head()
        .trim_ascii_start()
        .starts_with(gzoltar::TESTS_HEADER);
    let (rows, set_aside) = if is_gzoltars && quantity == Quantity::Cost {
        (gzoltar::read_tests(text)?, Vec::new())
    } else {
        let table = table::open(text, quantity)?;
        if line::is_one_line(&table) {
            return of_line(table, coverage, quantity.headings()[0], log);
        }
        table::read(table, coverage.known(), quantity)?
    };
    let format = match quantity {
        Quantity::Cost => "costs",
        Quantity::Failures => "failures",
    };
    let (names, values) = rows
        .into_iter()
        .map(|(name, cost)| (name, Some(cost)))
        .unzip();
    let mut costs = Costs { names, values };
    join(&mut costs, format, &set_aside, coverage, &path, log)?;

    // An unknown name is a test that covers nothing only if the coverage leaves such tests out,
    // and if it is no misspelling of a test that lacks a cost.
    let unknown = coverage.known().unknown(&costs.names);
    let has_all_tests = costs.names.len() - unknown.len() == coverage.tests.len();
    let may_add = coverage.tests.is_empty() || (has_all_tests && !coverage.names_every_test());
    if !unknown.is_empty() && !may_add {
        return Err(mismatch!(
            "names {} that the coverage lacks: {}; mend the names, remove the rows, or give the \
             coverage the same tests",
            counted(unknown.len(), "test"),
            some_of(&unknown)
        )
        .of(&path));
    }
    adopt(&costs.names, coverage, &path, log)?;
    Ok(costs)
}

fn join(
    costs: &mut Costs,
    format: &str,
    set_aside: &[String],
    coverage: &Coverage,
    path: &Path,
    log: &mut Log,
) -> Result<()> {
    let Some(first) = costs.names.first() else {
        return Err(invalid!("has no tests: export it again").of(path));
    };
    let read = format!(
        "read as {format}, with {} from {}",
        counted(costs.names.len(), "test"),
        quoted(first)
    );
    log.note_reading(path, read, set_aside);
    coverage.known().rename(&mut costs.names, false, path, log)
}

/// Adds the tests that the coverage lacks, as covering nothing.
fn adopt(names: &[String], coverage: &mut Coverage, path: &Path, log: &mut Log) -> Result<()> {
    let unknown = coverage.known().unknown(names);
    if !unknown.is_empty() && !coverage.tests.is_empty() {
        let tests = counted(unknown.len(), "test");
        log.note(
            path,
            format!(
                "names {tests} without coverage, kept as covering nothing: {}",
                some_of(&unknown)
            ),
        );
    }
    limits::TESTS
        .check(coverage.tests.len() + unknown.len())
        .in_file(path)?;
    for name in unknown {
        coverage.add_idle_test(name.clone());
    }
    Ok(())
}

fn fill_in(costs: &Costs, tests: &[String], path: &Path, log: &mut Log) -> Result<Vec<f64>> {
    let given: HashMap<&String, f64> = costs
        .names
        .iter()
        .zip(&costs.values)
        .filter_map(|(name, cost)| Some((name, (*cost)?)))
        .collect();
    let mut sorted: Vec<f64> = given.values().copied().collect();
    sorted.sort_by(f64::total_cmp);
    if sorted.last().is_none_or(|&greatest| greatest == 0.0) {
        return Err(invalid!(
            "its costs are all zero or missing: measure them more finely, or leave the file out"
        )
        .of(path));
    }
    let median = sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2]);
    let lacking: Vec<&String> = tests
        .iter()
        .filter(|test| !given.contains_key(test))
        .collect();
    if !lacking.is_empty() {
        let count = counted(lacking.len(), "test");
        log.note(
            path,
            format!(
                "has no cost for {count}, so the median, {median}, stands in: {}",
                some_of(&lacking)
            ),
        );
    }
    Ok(tests
        .iter()
        .map(|test| given.get(test).copied().unwrap_or(median))
        .collect())
}

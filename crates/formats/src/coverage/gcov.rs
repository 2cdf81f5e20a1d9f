//! The JSON of `gcov -b --json-format`. It names no test, so each test has a folder.

use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::collector::{Collector, Criterion};
use super::folder;
use crate::error::{ReadError, Result};
use crate::numbers::is_above_zero;
use crate::text::Text;

#[derive(Deserialize)]
struct Report<'a> {
    #[serde(default)]
    current_working_directory: String,
    #[serde(borrow)]
    files: Vec<Source<'a>>,
}

#[derive(Deserialize)]
struct Source<'a> {
    file: String,
    #[serde(borrow)]
    lines: Vec<Line<'a>>,
    #[serde(default, borrow)]
    functions: Vec<Function<'a>>,
}

#[derive(Deserialize)]
struct Line<'a> {
    line_number: u64,
    #[serde(borrow)]
    count: &'a RawValue,
    #[serde(default)]
    function_name: String,
    #[serde(default, borrow)]
    branches: Vec<Branch<'a>>,
}

#[derive(Deserialize)]
struct Branch<'a> {
    #[serde(borrow)]
    count: &'a RawValue,
}

#[derive(Deserialize)]
struct Function<'a> {
    name: String,
    #[serde(borrow)]
    execution_count: &'a RawValue,
}

pub fn read(text: Text, folder_test: Option<usize>, collector: &mut Collector) -> Result<()> {
    let path = text.path.clone();
    let criterion = collector.criterion(&path)?;
    let parent = path
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let test = folder_test.map_or_else(|| folder::test_of(parent, collector), Ok)?;
    let bytes = text.into_bytes()?;
    // `gcov --stdout` writes one report after another.
    for report in serde_json::Deserializer::from_slice(&bytes).into_iter::<Report>() {
        let report = report.map_err(|error| match error.is_eof() || error.is_syntax() {
            true => ReadError::of(&path, format!("is truncated or damaged ({error}): run gcov again")),
            false => ReadError::of(
                &path,
                format!("is not gcov's JSON ({error}): use `gcov -b --json-format`, or for Python the .coverage file"),
            ),
        })?;
        for source in &report.files {
            let file = Path::new(&report.current_working_directory).join(&source.file);
            let mut record = |place: String, count: &RawValue| {
                let is_covered = is_above_zero(count.get().as_bytes())
                    .ok_or(format!("{count} is not a count: run gcov again"))?;
                collector.record(
                    test,
                    format!("{}:{place}", file.display()).as_bytes(),
                    is_covered,
                )
            };
            let recorded = match criterion {
                Criterion::Statement => source
                    .lines
                    .iter()
                    .try_for_each(|line| record(line.line_number.to_string(), line.count)),
                Criterion::Function => source.functions.iter().try_for_each(|function| {
                    record(function.name.clone(), function.execution_count)
                }),
                Criterion::Decision => source.lines.iter().try_for_each(|line| {
                    let mut branches = line.branches.iter().enumerate();
                    branches.try_for_each(|(at, branch)| {
                        record(
                            format!("{},{},{at}", line.line_number, line.function_name),
                            branch.count,
                        )
                    })
                }),
            };
            recorded.map_err(|message| ReadError::of(&path, message))?;
        }
    }
    Ok(())
}

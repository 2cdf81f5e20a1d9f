//! The JSON of `gcov -b --json-format`. It names no test, so each test has a folder.

use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::collector::Collector;
use super::options::Criterion;
use crate::error::{InFile, Problem, Result, invalid};
use crate::folders;
use crate::numbers::is_above_zero;
use crate::sources::is_absolute;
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

/// The test that `folder` stands for.
pub fn test_of_folder(folder: &Path, collector: &mut Collector) -> Result<usize> {
    let folder = std::path::absolute(folder).in_file(folder)?;
    collector.test_named_after(&folder, &folders::name(&folder))
}

/// `folder_test` is the test whose folder the file is in, at any depth.
pub fn read(text: Text, folder_test: Option<usize>, collector: &mut Collector) -> Result<()> {
    let path = text.path.clone();
    let criterion = collector.criterion(&path)?;
    let test = match folder_test {
        Some(test) => test,
        None => test_of_folder(&path.with_file_name("."), collector)?,
    };
    let bytes = text.into_bytes()?;
    // `gcov --stdout` writes one report after another.
    for report in serde_json::Deserializer::from_slice(&bytes).into_iter::<Report>() {
        let report = report.map_err(explain).in_file(&path)?;
        for source in &report.files {
            let folder = &report.current_working_directory;
            let file = if folder.is_empty() || is_absolute(&source.file) {
                source.file.clone()
            } else {
                format!("{folder}/{}", source.file)
            };
            for (place, count) in counts(source, criterion) {
                let is_covered = is_above_zero(count.get().as_bytes())
                    .ok_or_else(|| invalid!("{count} is not a count: run gcov again").of(&path))?;
                collector
                    .record(test, format!("{file}:{place}").as_bytes(), is_covered)
                    .in_file(&path)?;
            }
        }
    }
    Ok(())
}

fn explain(error: serde_json::Error) -> Problem {
    if error.is_eof() || error.is_syntax() {
        return invalid!("is truncated or damaged ({error}): run gcov again");
    }
    invalid!(
        "is not gcov's JSON ({error}): use `gcov -b --json-format`, or for Python the .coverage file"
    )
}

/// Each element's place in its file, and its count.
fn counts<'a>(source: &Source<'a>, criterion: Criterion) -> Vec<(String, &'a RawValue)> {
    let mut counts = Vec::new();
    match criterion {
        Criterion::Statement => {
            for line in &source.lines {
                counts.push((line.line_number.to_string(), line.count));
            }
        }
        Criterion::Function => {
            for function in &source.functions {
                counts.push((function.name.clone(), function.execution_count));
            }
        }
        Criterion::Decision => {
            for line in &source.lines {
                for (position, branch) in line.branches.iter().enumerate() {
                    counts.push((
                        format!("{},{},{position}", line.line_number, line.function_name),
                        branch.count,
                    ));
                }
            }
        }
    }
    counts
}

//! Stryker's JSON report, in the schema of mutation-testing-elements. It has faults, their changes,
//! and the coverage of the mutated lines.

use std::collections::{HashMap, HashSet};

use forerun_model::{Change, ChangedFile, Hunk};
use forerun_wording::quoted;
use indexmap::IndexMap;
use memchr::memmem;
use serde::Deserialize;

use super::collector::Collector;
use super::undetected::{Cause, Undetected};
use crate::error::{InFile, Problem, Result, invalid};
use crate::known_names::KnownNames;
use crate::sources::normal;
use crate::text::Text;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    schema_version: String,
    files: IndexMap<String, SourceFile>,
    #[serde(default)]
    test_files: IndexMap<String, TestFile>,
    /// The schema leaves its form open.
    #[serde(default)]
    config: serde_json::Value,
}

#[derive(Deserialize)]
struct SourceFile {
    source: String,
    mutants: Vec<Mutant>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Mutant {
    id: String,
    location: Location,
    status: Status,
    #[serde(default)]
    replacement: String,
    #[serde(default)]
    covered_by: Vec<String>,
    #[serde(default)]
    killed_by: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
enum Status {
    Killed,
    Survived,
    NoCoverage,
    CompileError,
    RuntimeError,
    Timeout,
    Ignored,
    Pending,
}

/// Lines and columns count from 1, and the end is the first place after the mutant.
#[derive(Deserialize)]
struct Location {
    start: Position,
    end: Position,
}

#[derive(Deserialize)]
struct Position {
    line: u32,
    column: u32,
}

#[derive(Deserialize)]
struct TestFile {
    tests: Vec<TestDefinition>,
}

#[derive(Deserialize)]
struct TestDefinition {
    id: String,
    name: String,
}

/// Tells it from gcov's JSON, in which a function may have the name of one of its keys.
pub fn is_report(json: &Text) -> bool {
    let has = |key: &str| memmem::find(json.head(), format!("\"{key}\"").as_bytes()).is_some();
    (has("schemaVersion") || has("mutatorName")) && !has("execution_count")
}

/// As faults, the elements are the mutants. As coverage, they are the lines on which mutants start.
pub fn read(text: Text, collector: &mut Collector) -> Result<()> {
    let path = text.path.clone();
    let report = Report::read(text)?;
    let tests = report.add_tests(collector).in_file(&path)?;
    let outcome = if collector.known_tests.is_empty() {
        report.add_coverage(&tests, collector)
    } else {
        report.add_faults(&tests, collector)
    };
    outcome.in_file(&path)
}

/// Each mutant's id and change.
pub fn read_changes(text: Text) -> Result<IndexMap<String, Change>> {
    let mut changes = IndexMap::new();
    for (path, file) in Report::read(text)?.files {
        let lines = Vec::from_iter(file.source.lines());
        for mutant in file.mutants {
            let files = vec![mutant.changed_file(&path, &lines)];
            changes.insert(mutant.id, Change { files });
        }
    }
    Ok(changes)
}

/// The collector's number for each of the report's ids.
struct TestNumbers<'a>(HashMap<&'a str, usize>);

impl TestNumbers<'_> {
    fn of(&self, id: &str) -> Result<usize, Problem> {
        self.0.get(id).copied().ok_or_else(|| {
            invalid!(
                "a mutant names the test {}, which `testFiles` lacks: run Stryker again",
                quoted(id)
            )
        })
    }
}

impl Report {
    fn read(text: Text) -> Result<Self> {
        let path = text.path.clone();
        let report: Self = serde_json::from_slice(&text.into_bytes()?).map_err(|error| {
            invalid!(
                "is truncated, or not Stryker's report ({error}): make it with `--reporters json`"
            )
            .of(&path)
        })?;
        report.check().in_file(&path)?;
        Ok(report)
    }

    fn check(&self) -> Result<(), Problem> {
        if !matches!(self.schema_version.split('.').next(), Some("1" | "2")) {
            let version = quoted(&self.schema_version);
            return Err(invalid!(
                "has the schema version {version}, and forerun reads 1 and 2"
            ));
        }
        let mut ids = HashSet::new();
        for mutant in self.mutants() {
            let (id, Location { start, end }) = (quoted(&mutant.id), &mutant.location);
            if !ids.insert(&mutant.id) {
                return Err(invalid!("two mutants have the id {id}: run Stryker again"));
            }
            if start.line == 0 || end.line < start.line {
                return Err(invalid!("the mutant {id} is on no line: run Stryker again"));
            }
        }
        Ok(())
    }

    fn mutants(&self) -> impl Iterator<Item = &Mutant> {
        self.files.values().flat_map(|file| &file.mutants)
    }

    /// A test is `file::name`, unless more of the known tests have no file in their names.
    fn add_tests(&self, collector: &mut Collector) -> Result<TestNumbers<'_>, Problem> {
        let mut tests = Vec::new();
        for (file, own) in &self.test_files {
            for test in &own.tests {
                let short = test.name.replace(['\n', '\r'], " ");
                let long = match file.as_str() {
                    "" => short.clone(),
                    file => format!("{}::{short}", normal(file)),
                };
                tests.push((test.id.as_str(), short, long));
            }
        }
        if tests.is_empty() {
            return Err(invalid!(
                "names no tests: run Stryker with the plugin for your test runner"
            ));
        }
        let known = KnownNames::new(collector.known_tests);
        let is_short = known.fit(tests.iter().map(|(_, short, _)| short.clone()))
            > known.fit(tests.iter().map(|(_, _, long)| long.clone()));
        let mut numbers = HashMap::new();
        for (id, short, long) in tests {
            let number = collector.test(if is_short { short } else { long }.as_bytes())?;
            if numbers
                .insert(id, number)
                .is_some_and(|other| other != number)
            {
                return Err(invalid!(
                    "two tests have the id {}: run Stryker again",
                    quoted(id)
                ));
            }
        }
        Ok(TestNumbers(numbers))
    }

    fn add_coverage(&self, tests: &TestNumbers, collector: &mut Collector) -> Result<(), Problem> {
        if self.mutants().all(|mutant| mutant.covered_by.is_empty()) {
            return Err(invalid!(
                "has no per-test coverage: run Stryker with `--coverageAnalysis perTest`"
            ));
        }
        for (path, file) in &self.files {
            for mutant in &file.mutants {
                let line = format!("{path}:{}", mutant.location.start.line);
                let line = collector.element(line.as_bytes())?;
                for id in &mutant.covered_by {
                    collector.cover(tests.of(id)?, &[line])?;
                }
            }
        }
        Ok(())
    }

    fn add_faults(&self, tests: &TestNumbers, collector: &mut Collector) -> Result<(), Problem> {
        match self.config["disableBail"].as_bool() {
            Some(false) => {
                return Err(invalid!(
                    "names only the first test that kills a mutant: run Stryker with `--disableBail`"
                ));
            }
            None if collector.options.format.is_none() && self.seems_to_bail() => {
                return Err(invalid!(
                    "names one test at most for each mutant, so each run may have stopped at its first \
                     failure: run Stryker without bail, or pass --faults-format stryker if you did"
                ));
            }
            _ => {}
        }
        let mut undetected = Undetected::default();
        for mutant in self.mutants() {
            let fault = collector.element(mutant.id.as_bytes())?;
            let cause = match mutant.status {
                Status::Killed if !mutant.killed_by.is_empty() => {
                    for id in &mutant.killed_by {
                        collector.cover(tests.of(id)?, &[fault])?;
                    }
                    continue;
                }
                Status::Killed => Cause::NoNamedTest,
                Status::Timeout => Cause::Timeout,
                Status::Survived | Status::NoCoverage => Cause::Survival,
                Status::CompileError | Status::RuntimeError => Cause::NoStart,
                Status::Ignored | Status::Pending => Cause::NotRun,
            };
            undetected.add(cause, &mutant.id);
        }
        collector.set_aside.extend(undetected.describe());
        Ok(())
    }

    fn seems_to_bail(&self) -> bool {
        let could_have_two =
            |mutant: &Mutant| mutant.status == Status::Killed && mutant.covered_by.len() != 1;
        self.mutants().all(|mutant| mutant.killed_by.len() < 2)
            && self.mutants().any(could_have_two)
    }
}

impl Mutant {
    fn changed_file(&self, path: &str, lines: &[&str]) -> ChangedFile {
        let Location { start, end } = &self.location;
        let ends_before_its_line = end.line > start.line && end.column <= 1;
        let removed = end.line - start.line + u32::from(!ends_before_its_line);
        let old_lines = lines.iter().copied().skip(start.line as usize - 1);
        let mut text = Vec::from_iter(old_lines.take(removed as usize));
        text.push(&self.replacement);
        ChangedFile {
            hunks: vec![Hunk {
                line: start.line.into(),
                removed: removed.into(),
                added: self.replacement.lines().count().max(1) as u64,
            }],
            text: text.join("\n").into(),
            ..ChangedFile::named(normal(path))
        }
    }
}

//! CTest, through the properties of its tests: `COST` orders them, and `DISABLED` leaves some out.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use super::reports::{Expected, files_below, test_coverage};
use super::runner::{Job, Outcome, Runner};
use crate::arranging::Listing;
use crate::error::Obstacle;
use crate::planner::Planner;
use crate::process::{self, output};
use crate::state::TestCoverage;

/// CTest reads properties only from the build's own file. This line makes it read forerun's too,
/// and does nothing in any other run.
const HOOK: &str = "\nif(DEFINED ENV{FORERUN_CTEST_PROPERTIES})\n  include(\"$ENV{FORERUN_CTEST_PROPERTIES}\" OPTIONAL)\nendif()\n";
const HOOK_VARIABLE: &str = "FORERUN_CTEST_PROPERTIES";
const FIXTURE_PROPERTIES: [&str; 3] = ["FIXTURES_SETUP", "FIXTURES_CLEANUP", "FIXTURES_REQUIRED"];

pub struct CTest;

#[derive(Deserialize)]
struct Shown {
    tests: Vec<ShownTest>,
}

#[derive(Deserialize)]
struct ShownTest {
    name: String,
    #[serde(default)]
    properties: Vec<Property>,
}

#[derive(Deserialize)]
struct Property {
    name: String,
    value: Value,
}

impl ShownTest {
    fn property(&self, name: &str) -> &Value {
        self.properties
            .iter()
            .find(|property| property.name == name)
            .map_or(&Value::Null, |property| &property.value)
    }

    fn list(&self, name: &str) -> impl Iterator<Item = &str> {
        self.property(name)
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
    }
}

impl Runner for CTest {
    fn name(&self) -> &'static str {
        "CTest"
    }

    fn run(&self, job: &Job, planner: &mut dyn Planner) -> Result<Outcome, Obstacle> {
        if job.invocation.has(&[
            "-S",
            "-T",
            "-D",
            "-M",
            "--build-and-test",
            "--show-only",
            "-N",
            "--schedule-random",
        ]) {
            return Err(Obstacle::Unsupported("this is no plain run of the tests"));
        }
        let (build, tests) = list(job)?;
        let own = listing(&tests.iter().collect::<Vec<_>>());
        let order = planner.order(&own);
        let ordered: Vec<&ShownTest> = order
            .clone()
            .unwrap_or((0..tests.len()).collect())
            .into_iter()
            .map(|test| &tests[test])
            .collect();
        let chosen = planner.select(&listing(&ordered));
        if chosen.is_empty() && !tests.is_empty() {
            return Ok(Outcome::without_tests());
        }
        let mut script = String::new();
        for (rank, test) in ordered.iter().enumerate() {
            let mut set = |property: &str, value: &str| {
                script += &format!(
                    "set_tests_properties({} PROPERTIES {property} {})\n",
                    literal(&test.name),
                    literal(value)
                )
            };
            if order.is_some() {
                set("COST", &(ordered.len() - rank).to_string());
            }
            if chosen.binary_search(&rank).is_err() {
                set("DISABLED", "TRUE");
            } else if job.collects {
                let prefix = format!("GCOV_PREFIX=set:{}", counts_folder(job, rank).display());
                let changes: Vec<&str> = test
                    .list("ENVIRONMENT_MODIFICATION")
                    .chain([&prefix, "GCOV_PREFIX_STRIP=set:0"])
                    .collect();
                set("ENVIRONMENT_MODIFICATION", &changes.join(";"));
            }
        }
        let properties = job.scratch.join("properties.cmake");
        fs::write(&properties, script)?;

        let own_report = job
            .invocation
            .value(&["--output-junit"])
            .filter(|_| !job.is_quiet);
        let report = own_report.map_or(job.scratch.join("junit.xml"), |report| build.join(report));
        let mut command = job
            .invocation
            .without(&["--output-junit"])
            .with(["--output-junit".as_ref(), report.as_os_str()])
            .command();
        let expected = Expected::at(report);
        let hook = Hook::add(build.join("CTestTestfile.cmake"))?;
        let ending = process::run(command.env(HOOK_VARIABLE, properties), job.is_quiet, || {})?;
        drop(hook);
        let mut results = expected.results(&own.tests, job.is_quiet);
        let wanted: std::collections::HashSet<&String> =
            chosen.iter().map(|&rank| &ordered[rank].name).collect();
        results.retain(|result| wanted.contains(&result.name));
        let collected = chosen
            .par_iter()
            .filter(|_| job.collects)
            .filter_map(|&rank| {
                coverage(&ordered[rank].name, &counts_folder(job, rank)).transpose()
            });
        Ok(Outcome {
            ending,
            results,
            coverage: collected.collect(),
        })
    }

    fn coverage_needs(&self) -> &'static str {
        "build with GCC and --coverage, and have its gcov on the path or in GCOV"
    }
}

/// The build's folder, and its tests in the order in which CTest starts them.
fn list(job: &Job) -> Result<(PathBuf, Vec<ShownTest>), Obstacle> {
    let silent = job
        .invocation
        .without(&["--output-junit", "--output-log"])
        .without_flags(&["-Q", "--quiet"]);
    let shown = output(&mut silent.with(["--show-only=json-v1"]).command(), false)?;
    let start = shown
        .iter()
        .position(|&byte| byte == b'{')
        .unwrap_or_default();
    let mut tests =
        Shown::deserialize(&mut serde_json::Deserializer::from_slice(&shown[start..]))?.tests;
    let cost = |test: &ShownTest| test.property("COST").as_f64().unwrap_or_default();
    tests.sort_by(|a, b| cost(b).total_cmp(&cost(a)));
    let plain = output(&mut silent.with(["-N"]).command(), false)?;
    let plain = String::from_utf8_lossy(&plain);
    let build = plain
        .lines()
        .find_map(|line| line.strip_prefix("Test project "));
    Ok((
        build
            .ok_or(Obstacle::Unsupported("it does not name its build folder"))?
            .into(),
        tests,
    ))
}

/// Tests that depend on each other or share a fixture are tied.
fn listing(tests: &[&ShownTest]) -> Listing {
    let mut listing = Listing::of(
        tests.iter().map(|test| test.name.clone()).collect(),
        |name| name,
    );
    let positions: HashMap<&str, usize> = tests
        .iter()
        .map(|test| test.name.as_str())
        .zip(0..)
        .collect();
    let mut first_users: HashMap<&str, usize> = HashMap::new();
    for (position, test) in tests.iter().enumerate() {
        let mut others: Vec<usize> = test
            .list("DEPENDS")
            .filter_map(|name| positions.get(name).copied())
            .collect();
        for fixture in FIXTURE_PROPERTIES
            .iter()
            .flat_map(|property| test.list(property))
        {
            others.push(*first_users.entry(fixture).or_insert(position));
        }
        for other in others {
            listing.tie(position, other);
        }
    }
    listing
}

/// A bracket argument, in which CMake gives no character a meaning.
fn literal(text: &str) -> String {
    let fence = (1..)
        .map(|length| "=".repeat(length))
        .find(|fence| !text.contains(&format!("]{fence}")))
        .unwrap_or_default();
    format!("[{fence}[{text}]{fence}]")
}

/// The hook, for as long as this value lives. The file then gets its bytes and its time back.
struct Hook {
    path: PathBuf,
    original: String,
    modified: SystemTime,
}

impl Hook {
    fn add(path: PathBuf) -> std::io::Result<Self> {
        let hook = Self {
            original: fs::read_to_string(&path)?.replace(HOOK, ""),
            modified: path.metadata()?.modified()?,
            path,
        };
        hook.write(&(hook.original.clone() + HOOK))?;
        Ok(hook)
    }

    /// In one step, since another CTest may be reading it.
    fn write(&self, text: &str) -> std::io::Result<()> {
        let new = self
            .path
            .with_extension(format!("forerun-{}", std::process::id()));
        fs::write(&new, text)?;
        File::options()
            .write(true)
            .open(&new)?
            .set_modified(self.modified)?;
        fs::rename(new, &self.path)
    }
}

impl Drop for Hook {
    fn drop(&mut self) {
        // A test may have made CMake write the file anew.
        if fs::read_to_string(&self.path).is_ok_and(|text| text.ends_with(HOOK)) {
            _ = self.write(&self.original);
        }
    }
}

fn counts_folder(job: &Job, rank: usize) -> PathBuf {
    job.scratch.join(rank.to_string())
}

/// gcov finds the notes of the compiler beside the counts, so they are copied there from the build.
fn coverage(test: &str, folder: &Path) -> Result<Option<TestCoverage>, Obstacle> {
    let counts = files_below(folder, "gcda");
    if counts.is_empty() {
        return Ok(None);
    }
    for notes in counts.iter().map(|counts| counts.with_extension("gcno")) {
        fs::copy(
            Path::new("/").join(notes.strip_prefix(folder).unwrap_or(&notes)),
            &notes,
        )?;
    }
    let mut gcov = Command::new(std::env::var_os("GCOV").unwrap_or("gcov".into()));
    let file = folder.join("test.gcov.json");
    fs::write(
        &file,
        output(
            gcov.args(["--json-format", "--stdout"])
                .args(counts)
                .current_dir(folder),
            false,
        )?,
    )?;
    let coverage = test_coverage(test, file);
    fs::remove_dir_all(folder)?;
    coverage.map(Some)
}

//! cargo-nextest, through the priorities of a tool config, and filters for the tests that are left out.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use forerun_formats::{nextest_filters, nextest_priorities};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::json;

use super::reports::{Expected, files_below, test_coverage};
use super::runner::{Job, Outcome, Runner};
use crate::arranging::Listing;
use crate::error::Obstacle;
use crate::invocation::Invocation;
use crate::planner::Planner;
use crate::process::{self, output};
use crate::state::TestCoverage;

/// The options of `run` that `list` does not take: first those with a value.
const RUN_OPTIONS: [&str; 19] = [
    "-j",
    "--jobs",
    "--test-threads",
    "--retries",
    "--flaky-result",
    "--max-fail",
    "--debugger",
    "--tracer",
    "--no-tests",
    "--stress-count",
    "--stress-duration",
    "--failure-output",
    "--success-output",
    "--status-level",
    "--final-status-level",
    "--max-progress-running",
    "--show-progress",
    "--message-format",
    "--message-format-version",
];
const RUN_FLAGS: [&str; 9] = [
    "--fail-fast",
    "--ff",
    "--no-fail-fast",
    "--nff",
    "--no-capture",
    "--nocapture",
    "--no-output-indent",
    "--hide-progress-bar",
    "--no-input-handler",
];
const FILTER_OPTIONS: [&str; 4] = ["-E", "--filterset", "--filter-expr", "--partition"];

/// Cargo starts the compiler through this. Setting `RUSTFLAGS` would discard the project's own flags.
const INSTRUMENT: &str = "#!/bin/sh\nexec \"$@\" -C instrument-coverage\n";
/// nextest starts each test through this, which gives it a folder for its name and its counts.
const MEASURE: &str = r#"[ -n "$NEXTEST_TEST_NAME" ] || exec "$@"
folder=$(mktemp -d "${0%/*}/test.XXXXXX") || exec "$@"
printf '%s %s' "$NEXTEST_BINARY_ID" "$NEXTEST_TEST_NAME" >"$folder/test.name"
LLVM_PROFILE_FILE=$folder/%m.profraw exec "$@"
"#;

pub struct Nextest;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Listed {
    rust_build_meta: BuildMeta,
    rust_suites: BTreeMap<String, Binary>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct BuildMeta {
    target_directory: PathBuf,
    non_test_binaries: BTreeMap<String, Vec<Program>>,
}

#[derive(Deserialize)]
struct Program {
    path: PathBuf,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Binary {
    binary_path: PathBuf,
    package_id: String,
    #[serde(default)]
    testcases: BTreeMap<String, serde_json::Value>,
}

#[derive(Deserialize)]
struct Workspace {
    workspace_root: PathBuf,
    target_directory: PathBuf,
}

impl Runner for Nextest {
    fn name(&self) -> &'static str {
        "nextest"
    }

    fn run(&self, job: &Job, planner: &mut dyn Planner) -> Result<Outcome, Obstacle> {
        let workspace = workspace(job.invocation)?;
        let is_instrumented = cfg!(unix) && job.is_instrumented;
        let mut invocation = job.invocation.clone();
        let mut environment: Vec<(&str, PathBuf)> = Vec::new();
        if is_instrumented {
            let target = workspace.target_directory.join("forerun-coverage");
            environment = vec![
                ("RUSTC_WORKSPACE_WRAPPER", write_wrapper(&target)?),
                ("LLVM_PROFILE_FILE", job.scratch.join("unused/%m.profraw")),
            ];
            let script = job.scratch.join("measure.sh");
            fs::write(&script, MEASURE)?;
            let runner = format!("target.'cfg(all())'.runner={}", json!(["sh", script]));
            invocation = invocation.without(&["--target-dir"]).with([
                "--target-dir".into(),
                target.into_os_string(),
                "--config".into(),
                runner.into(),
            ]);
        }
        let listed = list(&invocation, &environment, job)?;
        let own = Listing::of(listed.tests(), module_of);
        let order = planner.order(&own);
        let ordered = order.as_ref().map_or(own.tests.clone(), |order| {
            order.iter().map(|&test| own.tests[test].clone()).collect()
        });
        let chosen: Vec<&str> = planner
            .select(&Listing::of(ordered.clone(), module_of))
            .into_iter()
            .map(|test| ordered[test].as_str())
            .collect();
        if chosen.is_empty() && !ordered.is_empty() {
            return Ok(Outcome::without_tests());
        }
        if chosen.len() < ordered.len() {
            // nextest unites its filters, and these tests have passed the user's already.
            invocation = invocation.without(&FILTER_OPTIONS).with(
                nextest_filters(&chosen)
                    .into_iter()
                    .map(|filter| format!("--filterset={filter}")),
            );
        }

        let (config, report) = (
            job.scratch.join("nextest.toml"),
            job.scratch.join("junit.xml"),
        );
        let priorities = if order.is_some() {
            nextest_priorities(&chosen)
        } else {
            String::new()
        };
        fs::write(
            &config,
            format!(
                "[profile.default.junit]\npath = {}\n{priorities}",
                json!(report)
            ),
        )?;
        let mut tool = OsString::from("--tool-config-file=forerun-test:");
        tool.push(config);
        let expected = Expected::at(own_report(job.invocation, &workspace).unwrap_or(report));
        let ending = process::run(
            invocation.with([tool]).command().envs(environment),
            job.is_quiet,
            || {},
        )?;
        let names = if job.collects {
            files_below(&job.scratch, "name")
        } else {
            Vec::new()
        };
        let coverage = names
            .par_iter()
            .filter_map(|name| coverage(name, &listed).transpose())
            .collect();
        Ok(Outcome {
            ending,
            results: expected.results(&own.tests, job.is_quiet),
            coverage,
        })
    }

    fn coverage_needs(&self) -> &'static str {
        "it takes Unix, nextest 0.9.116 or later, and `rustup component add llvm-tools` or else LLVM_COV and LLVM_PROFDATA"
    }
}

/// A test's name is its binary's id, a space and its path. Its module stands in for its file.
fn module_of(test: &str) -> &str {
    let binary_end = test.find(' ').unwrap_or(test.len());
    &test[..test.rfind("::").unwrap_or_default().max(binary_end)]
}

impl Listed {
    fn tests(&self) -> Vec<String> {
        let mut tests = Vec::new();
        for (id, binary) in &self.rust_suites {
            let matching = binary
                .testcases
                .iter()
                .filter(|(_, case)| case["filter-match"]["status"] == "matches");
            tests.extend(matching.map(|(name, _)| format!("{id} {name}")));
        }
        tests
    }
}

fn list(
    invocation: &Invocation,
    environment: &[(&str, PathBuf)],
    job: &Job,
) -> Result<Listed, Obstacle> {
    let mut listing = invocation
        .without(&RUN_OPTIONS)
        .without_flags(&RUN_FLAGS)
        .with(["--message-format=json"]);
    listing.launcher.pop();
    listing.launcher.push("list".into());
    listing.rest.retain(|word| word != "--nocapture");
    Ok(serde_json::from_slice(&output(
        listing.command().envs(environment.iter().cloned()),
        !job.is_quiet,
    )?)?)
}

fn workspace(invocation: &Invocation) -> Result<Workspace, Obstacle> {
    let mut cargo = Command::new("cargo");
    cargo.args(["metadata", "--no-deps", "--format-version=1"]);
    cargo.args(
        invocation
            .value(&["--manifest-path"])
            .map(|path| format!("--manifest-path={path}")),
    );
    Ok(serde_json::from_slice(&output(&mut cargo, false)?)?)
}

/// The JUnit file that the project's own config asks for, which a tool config cannot override.
fn own_report(invocation: &Invocation, workspace: &Workspace) -> Option<PathBuf> {
    let path = invocation.value(&["--config-file"]).map_or(
        workspace.workspace_root.join(".config/nextest.toml"),
        PathBuf::from,
    );
    let config: serde_json::Value = toml::from_str(&fs::read_to_string(path).ok()?).ok()?;
    let profile = invocation
        .value(&["--profile", "-P"])
        .or(std::env::var("NEXTEST_PROFILE").ok())
        .unwrap_or("default".into());
    let lineage = std::iter::successors(Some(profile.as_str()), |name| {
        config["profile"][name]["inherits"].as_str()
    });
    let report = lineage
        .take(20)
        .chain(["default"])
        .find_map(|name| config["profile"][name]["junit"]["path"].as_str())?;
    Some(
        workspace
            .workspace_root
            .join(config["store"]["dir"].as_str().unwrap_or("target/nextest"))
            .join(&profile)
            .join(report),
    )
}

/// It lives in the target folder, since Cargo builds everything again when a wrapper's path changes.
fn write_wrapper(target: &Path) -> std::io::Result<PathBuf> {
    let path = target.join("instrument");
    fs::create_dir_all(target)?;
    fs::write(&path, INSTRUMENT)?;
    #[cfg(unix)]
    fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(path)
}

/// The program in `variable`, or else the toolchain's own, or else one on the path.
fn llvm_tool(name: &str, variable: &str) -> Command {
    static TOOLS: std::sync::LazyLock<PathBuf> = std::sync::LazyLock::new(|| {
        let libraries = output(
            Command::new("rustc").args(["--print", "target-libdir"]),
            false,
        )
        .unwrap_or_default();
        Path::new(String::from_utf8_lossy(&libraries).trim()).with_file_name("bin")
    });
    let of_toolchain = Some(TOOLS.join(name)).filter(|tool| tool.exists());
    Command::new(
        std::env::var_os(variable)
            .or(of_toolchain.map(OsString::from))
            .unwrap_or(name.into()),
    )
}

fn coverage(name_file: &Path, listed: &Listed) -> Result<Option<TestCoverage>, Obstacle> {
    let (test, merged, lcov) = (
        fs::read_to_string(name_file)?,
        name_file.with_extension("profdata"),
        name_file.with_extension("info"),
    );
    let folder = name_file.parent().unwrap_or(name_file);
    let mut counts = files_below(folder, "profraw");
    counts.retain(|counts| counts.metadata().is_ok_and(|counts| counts.len() > 0));
    let binary = listed
        .rust_suites
        .get(test.split(' ').next().unwrap_or_default());
    let Some(binary) = binary.filter(|_| !counts.is_empty()) else {
        return Ok(None);
    };
    output(
        llvm_tool("llvm-profdata", "LLVM_PROFDATA")
            .args(["merge", "--sparse", "--failure-mode=all", "-o"])
            .arg(&merged)
            .args(&counts),
        false,
    )?;
    let mut export = llvm_tool("llvm-cov", "LLVM_COV");
    export
        .args([
            "export",
            "--format=lcov",
            "--skip-functions",
            "--skip-branches",
            "--instr-profile",
        ])
        .arg(merged)
        .arg(&binary.binary_path);
    // Counts from more than one program mean that the test started one of its package's.
    let programs = listed
        .rust_build_meta
        .non_test_binaries
        .get(&binary.package_id)
        .filter(|_| counts.len() > 1);
    for program in programs.into_iter().flatten() {
        export
            .arg("--object")
            .arg(listed.rust_build_meta.target_directory.join(&program.path));
    }
    fs::write(&lcov, output(&mut export, false)?)?;
    let coverage = test_coverage(&test, lcov);
    fs::remove_dir_all(folder)?;
    coverage.map(Some)
}

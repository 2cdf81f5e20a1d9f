//! Vitest, through a reporter. A test is a whole file.

use std::ffi::OsStr;
use std::io::IsTerminal;

use forerun_model::{Survey, is_script_test_file};

use crate::error::Obstacle;
use crate::hooks::write_node_files;
use crate::invocation::{Invocation, is_among, option};
use crate::journal::{self, Journal};
use crate::reports::files_below;
use crate::runner::{Launch, ListedSuite, Purpose, Ran, RunRequest, Runner};
use crate::setup::Harmless;
use crate::{alone, node};

const OTHER_COMMANDS: &str = "watch dev bench list init";
const OTHER_MODES: [&str; 6] = [
    "--watch",
    "-w",
    "--ui",
    "--standalone",
    "--merge-reports",
    "--mergeReports",
];

const HARMLESS: Harmless = Harmless {
    flags: "--silent --color --no-color --coverage --no-coverage",
    with_values: "--bail --reporter --outputFile",
};

pub struct Vitest;

impl Runner for Vitest {
    fn name(&self) -> &'static str {
        "Vitest"
    }

    fn list(&self, launch: &Launch, known_files: &[String]) -> Result<ListedSuite, Obstacle> {
        let request = RunRequest::without_tests(Purpose::List, known_files);
        Ok(start(launch, request)?.listed)
    }

    fn survey(&self, launch: &Launch, _: &[String]) -> Result<Survey, Obstacle> {
        node::survey(launch, &HARMLESS)
    }

    fn run(&self, launch: &Launch, request: RunRequest) -> Result<Ran, Obstacle> {
        Ok(start(launch, request)?.ran)
    }

    fn coverage_needs(&self) -> &'static str {
        "install @vitest/coverage-v8 or @vitest/coverage-istanbul"
    }

    fn test_file_pattern(&self) -> Option<fn(&str) -> bool> {
        Some(is_script_test_file)
    }
}

fn start(launch: &Launch, request: RunRequest) -> Result<Journal, Obstacle> {
    let mut invocation = launch.invocation.clone();
    refuse_all_but_one_run(&invocation, request)?;
    if !request.only_listens() && invocation.arguments.iter().any(|word| names_a_line(word)) {
        // If such a file is left out, Vitest runs no test and still ends green.
        let reason = "the command names a test by its line";
        return Err(Obstacle::Unsupported(reason.into()));
    }
    // Vite leaves a package to Node, and may refuse any other file outside the project.
    let folder = launch.new_folder()?.join("node_modules");
    std::fs::create_dir(&folder)?;
    write_node_files(&folder)?;
    let mut lacks_reports = false;
    if !matches!(request.purpose, Purpose::Deciding | Purpose::Full) {
        lacks_reports = invocation.has(&["--reporter"]);
        invocation = without_coverage(invocation)
            .without(&["--reporter"])
            .with(["--coverage.enabled=false"]);
    }
    invocation = invocation.with([option("--reporter", folder.join("vitest.cjs"))]);
    let mut journal = journal::run(launch, request, &folder, &invocation)?;
    if journal.ran.ending.code != 0
        && !journal.ran.ending.is_interrupted
        && files_below(&folder, "journal").is_empty()
    {
        // No test has run, and forerun's reporter may be why.
        return Err(Obstacle::Unsupported(
            "it ended before it started its reporters".into(),
        ));
    }
    journal.ran.traits.lacks_reports |= lacks_reports;
    if request.purpose == Purpose::Measure {
        alone::settle(&mut journal.ran, &[launch.root], &folder.join("job.json"));
    }
    Ok(journal)
}

/// Such as `a.test.js:12`.
fn names_a_line(word: &OsStr) -> bool {
    let word = word.to_string_lossy();
    let line = word.rsplit_once(':').map(|(_, line)| line.parse::<u32>());
    !word.starts_with('-') && matches!(line, Some(Ok(_)))
}

/// A `true` or `false` after the flag goes too, since alone it would be a filter of files.
fn without_coverage(mut invocation: Invocation) -> Invocation {
    const FLAGS: [&str; 3] = ["--coverage", "--coverage.enabled", "--no-coverage"];
    invocation.arguments.dedup_by(|next, word| {
        FLAGS.iter().any(|flag| word == flag) && (next == "true" || next == "false")
    });
    invocation.without_flags(&FLAGS)
}

/// In a terminal Vitest goes on watching, unless it is told to run once.
fn refuse_all_but_one_run(invocation: &Invocation, request: RunRequest) -> Result<(), Obstacle> {
    let is_off = |name| {
        invocation
            .value(&[name])
            .is_some_and(|value| value == "false")
    };
    invocation.refuse(&Vec::from_iter(
        OTHER_MODES.into_iter().filter(|name| !is_off(name)),
    ))?;
    let first = invocation.arguments.first().cloned().unwrap_or_default();
    let runs_once = invocation.has(&["run", "--run", "--no-watch"])
        || is_off("--watch")
        || invocation.variable("CI").is_some()
        || !std::io::stdin().is_terminal()
        || request.purpose == Purpose::List;
    if !runs_once || is_among(&first.to_string_lossy(), OTHER_COMMANDS) {
        return Err(Obstacle::Unsupported(
            "the command is not `vitest run`".into(),
        ));
    }
    Ok(())
}

//! Jest, through a sequencer and a reporter. A test is a whole file.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::runner::{Job, Outcome, Runner};
use crate::error::Obstacle;
use crate::exchange;
use crate::invocation::option;
use crate::planner::Planner;
use crate::process::output;

const NO_TESTS_FOUND: i32 = 1;

pub struct Jest;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Shown {
    global_config: Config,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Config {
    test_sequencer: String,
    reporters: Option<Vec<(String, Map<String, Value>)>>,
    collect_coverage: bool,
}

impl Runner for Jest {
    fn name(&self) -> &'static str {
        "Jest"
    }

    fn run(&self, job: &Job, planner: &mut dyn Planner) -> Result<Outcome, Obstacle> {
        let config = config(job)?;
        let mut arguments: Vec<OsString> = vec![option(
            "--testSequencer",
            &job.scratch.join("sequencer.cjs"),
        )];
        let mut with_options = Vec::new();
        let mut invocation = job.invocation.without(&["--testSequencer"]);
        if job.is_quiet {
            invocation = invocation
                .without(&["--outputFile", "--reporters"])
                .without_flags(&["--coverage", "--collectCoverage"]);
            arguments.push("--coverage=false".into());
        } else if !invocation.has(&["--reporters"]) {
            for (reporter, options) in config
                .reporters
                .unwrap_or(vec![("default".into(), Map::new())])
            {
                if options.is_empty() || !Path::new(&reporter).is_absolute() {
                    arguments.push(format!("--reporters={reporter}").into());
                } else {
                    with_options.push((reporter, options));
                }
            }
        }
        arguments.push(option("--reporters", &job.scratch.join("reporter.cjs")));
        if job.collects && !config.collect_coverage {
            // A threshold that the user's own run would not check must not fail this one.
            arguments.extend(
                [
                    "--coverage",
                    "--coverageProvider=babel",
                    "--coverageReporters=none",
                    "--coverageThreshold={}",
                ]
                .map(OsString::from),
            );
            arguments.push(option("--coverageDirectory", &job.scratch));
        }
        fs::write(
            job.scratch.join("jest.json"),
            json!({ "testSequencer": config.test_sequencer, "reporters": with_options })
                .to_string(),
        )?;
        fs::write(
            job.scratch.join("exchange.cjs"),
            include_str!("plugins/exchange.cjs"),
        )?;
        fs::write(
            job.scratch.join("sequencer.cjs"),
            include_str!("plugins/jest-sequencer.cjs"),
        )?;
        fs::write(
            job.scratch.join("reporter.cjs"),
            include_str!("plugins/jest-reporter.cjs"),
        )?;
        exchange::run(
            job,
            &mut invocation.with(arguments).command(),
            NO_TESTS_FOUND,
            planner,
        )
    }

    fn coverage_needs(&self) -> &'static str {
        "Jest's `coverageProvider` must be \"babel\""
    }
}

/// The project's settings, which Jest is asked for once in a command.
fn config(job: &Job) -> Result<Config, Obstacle> {
    let saved = job.scratch.with_file_name("jest-config.json");
    if !saved.exists() {
        fs::write(
            &saved,
            output(&mut job.invocation.with(["--showConfig"]).command(), false)?,
        )?;
    }
    // A package manager prints lines of its own around the answer.
    let text = fs::read_to_string(saved)?;
    let json = &text[text.find("{\n").unwrap_or_default()..];
    Ok(Shown::deserialize(&mut serde_json::Deserializer::from_str(json))?.global_config)
}

//! Talks with forerun's plugin inside a runner, through files in a scratch folder.
//!
//! The plugin writes `NAME.order` or `NAME.select` with a listing, and waits for `NAME.answer`.
//! It adds a line to a `.results` file for each test, and to a `.coverage` file if it collects.

use std::fs;
use std::path::Path;
use std::process::Command;

use forerun_formats::TestResult;
use forerun_model::Verdict;
use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::arranging::Listing;
use crate::error::Obstacle;
use crate::planner::Planner;
use crate::process;
use crate::runners::{Job, Outcome};

#[derive(Deserialize)]
struct Event {
    test: String,
    state: State,
    seconds: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Started,
    Skipped,
    Passed,
    Failed,
}

/// Runs a command that loads a plugin from the job's scratch folder. `no_tests_code` is the exit
/// code with which the runner says that it had nothing to run.
pub fn run(
    job: &Job,
    command: &mut Command,
    no_tests_code: i32,
    planner: &mut dyn Planner,
) -> Result<Outcome, Obstacle> {
    let settings = serde_json::json!({ "root": job.root.to_string_lossy(), "collects": job.collects, "is_quiet": job.is_quiet, "is_repeat": job.is_repeat });
    fs::write(job.scratch.join("job.json"), settings.to_string())?;
    let mut is_nothing_chosen = false;
    let mut ending = process::run(command, job.is_quiet, || {
        planner.prepare();
        for question in job.scratch.read_dir().into_iter().flatten().flatten() {
            // The plugin waits only so long, and then leaves the tests as they are.
            _ = answer(&question.path(), planner, &mut is_nothing_chosen);
        }
    })?;
    if is_nothing_chosen && ending.code == no_tests_code {
        ending.code = 0;
    }
    let has_crashed = ending.code != 0 && !ending.is_interrupted;
    let results = results(lines(&job.scratch, "results"), has_crashed);
    Ok(Outcome {
        ending,
        results,
        coverage: Ok(lines(&job.scratch, "coverage")),
    })
}

fn answer(
    question: &Path,
    planner: &mut dyn Planner,
    is_nothing_chosen: &mut bool,
) -> Result<(), Obstacle> {
    let Some(kind @ ("order" | "select")) = question.extension().and_then(|kind| kind.to_str())
    else {
        return Ok(());
    };
    let listing = serde_json::from_slice(&fs::read(question)?)
        .ok()
        .filter(Listing::is_sound);
    fs::remove_file(question)?;
    let positions = listing.and_then(|listing| {
        if kind == "order" {
            return planner.order(&listing);
        }
        let chosen = planner.select(&listing);
        *is_nothing_chosen = chosen.is_empty() && !listing.tests.is_empty();
        Some(chosen)
    });
    let unfinished = question.with_extension("unfinished");
    fs::write(&unfinished, serde_json::to_vec(&positions)?)?;
    Ok(fs::rename(unfinished, question.with_extension("answer"))?)
}

/// The whole lines of all files with this extension. A killed runner may have cut the last.
fn lines<T: DeserializeOwned>(folder: &Path, extension: &str) -> Vec<T> {
    let mut items = Vec::new();
    for file in folder.read_dir().into_iter().flatten().flatten() {
        if file.path().extension().is_some_and(|own| own == extension) {
            let bytes = fs::read(file.path()).unwrap_or_default();
            items.extend(
                bytes
                    .split(|&byte| byte == b'\n')
                    .filter_map(|line| serde_json::from_slice(line).ok()),
            );
        }
    }
    items
}

/// If the runner `has_crashed` and no test failed, those that it had started are the cause.
fn results(events: Vec<Event>, has_crashed: bool) -> Vec<TestResult> {
    let blames_unfinished = has_crashed && events.iter().all(|event| event.state != State::Failed);
    let mut by_test: IndexMap<String, (Option<Verdict>, Option<f64>)> = IndexMap::new();
    for Event {
        test,
        state,
        seconds,
    } in events
    {
        let (verdict, all_seconds) = by_test.entry(test).or_default();
        *verdict = (*verdict).max(match state {
            State::Started => None,
            State::Skipped => Some(Verdict::Skipped),
            State::Passed => Some(Verdict::Passed),
            State::Failed => Some(Verdict::Failed),
        });
        *all_seconds = seconds
            .map(|seconds| seconds + all_seconds.unwrap_or_default())
            .or(*all_seconds);
    }
    let result = |(name, (verdict, seconds)): (String, (Option<Verdict>, _))| {
        Some(TestResult {
            name,
            verdict: verdict.or(blames_unfinished.then_some(Verdict::Failed))?,
            seconds,
        })
    };
    by_test.into_iter().filter_map(result).collect()
}

//! A run of pytest, Jest or Vitest. forerun's plugin reads its job from a file, and each of the
//! runner's processes writes what happens into a journal of JSON lines.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use forerun_model::{Footprint, Verdict};
use serde::Deserialize;
use serde_json::json;

use crate::error::Obstacle;
use crate::invocation::Invocation;
use crate::process::failure;
use crate::reports::{files_below, start};
use crate::runner::{CaseResult, Launch, Listed, ListedSuite, Purpose, Ran, RunRequest, Traits};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum JournalEntry {
    /// The command asks for something that this run would disturb.
    Refusal(String),
    Traits(Traits),
    Listed(Listed),
    /// A file that has been loaded, and has no test.
    Empty(String),
    /// A test has started. If no outcome follows, it has crashed the runner.
    Started(String, String),
    Outcome(CaseResult),
    Footprint(Footprint),
    Survey(InterpreterSurvey),
}

/// What an interpreter says of itself.
#[derive(Default, Deserialize)]
pub struct InterpreterSurvey {
    /// Its version, and its packages.
    pub tools: Vec<String>,
    /// The files of the request that it cannot compile.
    pub broken: Vec<String>,
}

/// All that a run's journals hold.
#[derive(Default)]
pub struct Journal {
    pub ran: Ran,
    pub listed: ListedSuite,
    pub survey: InterpreterSurvey,
}

/// Starts the runner, whose plugin is in `folder`.
pub fn run(
    launch: &Launch,
    request: RunRequest,
    folder: &Path,
    invocation: &Invocation,
) -> Result<Journal, Obstacle> {
    let files = if matches!(request.purpose, Purpose::Measure | Purpose::Survey) {
        (launch.files)()
    } else {
        Vec::new()
    };
    let root = launch.root.to_string_lossy();
    let job = json!({ "request": request, "root": root, "files": files });
    fs::write(folder.join("job.json"), job.to_string())?;
    let mut command = invocation.command();
    let mut ran = start(&mut command, request)?;

    let (mut listed, mut unfinished, mut is_heard) =
        (ListedSuite::default(), HashSet::new(), false);
    let mut survey = InterpreterSurvey::default();
    for journal in files_below(folder, "journal") {
        let text = fs::read(journal).unwrap_or_default();
        // A process that was killed may have left half a line.
        let lines = text.split(|&byte| byte == b'\n');
        for entry in lines.filter_map(|line| serde_json::from_slice(line).ok()) {
            match entry {
                JournalEntry::Refusal(reason) => return Err(Obstacle::Unsupported(reason)),
                JournalEntry::Traits(traits) => {
                    let is_sharded = ran.traits.is_sharded || traits.is_sharded;
                    (ran.traits, is_heard) = (
                        Traits {
                            is_sharded,
                            ..traits
                        },
                        true,
                    );
                }
                JournalEntry::Survey(found) => (survey, is_heard) = (found, true),
                JournalEntry::Listed(test) => listed.tests.push(test),
                JournalEntry::Empty(file) => listed.empty_files.push(file),
                JournalEntry::Started(test, case) => _ = unfinished.insert((test, case)),
                JournalEntry::Outcome(outcome) => {
                    unfinished.remove(&(outcome.test.clone(), outcome.case.clone()));
                    ran.outcomes.push(outcome);
                }
                JournalEntry::Footprint(footprint) => ran.footprints.push(footprint),
            }
        }
    }
    for (test, case) in unfinished
        .into_iter()
        .filter(|_| !ran.ending.is_interrupted)
    {
        ran.outcomes.push(CaseResult {
            case,
            ..CaseResult::of(test, Verdict::Failed, None)
        });
    }
    let has_failed = match request.purpose {
        Purpose::Full => false,
        Purpose::List => !is_heard || ran.ending.code != 0,
        _ => !is_heard,
    };
    if has_failed {
        return Err(failure(&command, ran.ending, &ran.output));
    }
    listed.is_sharded = ran.traits.is_sharded;
    Ok(Journal {
        ran,
        listed,
        survey,
    })
}

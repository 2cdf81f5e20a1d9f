//! `forerun test` for any command: a runner, a wrapper around one, or something unknown.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::time::Instant;

use forerun_algorithms::Registry;
use forerun_formats::ReadError;
use forerun_project::Project;
use forerun_runners::{
    Invocation, Launch, NAMES, Obstacle, Runner, Wrapper, detect, pending_interruption,
    run_as_typed,
};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::job::{Job, JobContext};
use crate::message::Message;
use crate::options::JobOptions;
use crate::plan::Plan;
use crate::report::{JobReport, ReportedRun, RunKind};
use crate::runs;

/// Why `forerun test` could not do its job.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The test command, by its first word, could not be started.
    #[error("`{0}` cannot be started: {1}")]
    Start(String, std::io::Error),
    /// The plan was refused. If one worker went on without it, the parts would lose tests.
    #[error(transparent)]
    Plan(#[from] ReadError),
    /// A dry run could not learn the tests.
    #[error("the tests cannot be listed: {0}")]
    Unlisted(Box<Obstacle>),
}

/// What the forerun around a wrapper tells the one inside it. A wrapper may clear the environment.
#[derive(Serialize, Deserialize)]
struct Handover {
    options: JobOptions,
    pull_request_base: Vec<String>,
}

/// Runs `command`, which has a word or more, in the project's current folder. From the first call
/// on, a signal ends the tests and not this process.
pub fn test(
    project: &Project,
    command: &[OsString],
    options: &JobOptions,
    registry: &Registry,
    tell: &dyn Fn(Message),
) -> Result<JobReport, Error> {
    let context = JobContext::new(project, options, registry, tell)?;
    let mut report = match (detect(command), Wrapper::detect(command)) {
        (Some((runner, invocation)), _) => {
            match with_job(&context, &*runner, invocation, runs::run) {
                Ok(report) => report,
                Err(obstacle) => as_typed(command, || {
                    tell(Message::NotHeard(runner.name(), &obstacle))
                })?,
            }
        }
        (None, Some(wrapper)) => match wrapped(&context, &wrapper) {
            Ok(report) => report,
            Err(error) => as_typed(command, || {
                tell(Message::NotHeard("the command", &error.into()))
            })?,
        },
        (None, None) => as_typed(command, || tell(Message::UnknownCommand))?,
    };
    if let Some(interruption) = pending_interruption().filter(|_| report.exit_code <= 1) {
        report.exit_code = interruption.code;
    }
    report.seconds = context.started.elapsed().as_secs_f64();
    Ok(report)
}

/// The same for a runner that a wrapper has started. `folder` is that of the forerun around it.
pub fn test_inside(
    folder: &Path,
    mut project: Project,
    command: &[OsString],
    registry: &Registry,
    tell: &dyn Fn(Message),
) -> Result<JobReport, Error> {
    let handover = fs::read(folder.join("handover.json")).ok();
    let Some(handover) = handover.and_then(|json| serde_json::from_slice::<Handover>(&json).ok())
    else {
        return as_typed(command, || {
            tell(Message::Note("the forerun around this command has ended"))
        });
    };
    project.pull_request_base = handover.pull_request_base;
    let report = test(&project, command, &handover.options, registry, tell)?;
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
    let name = format!("{:020}-{}.report", now.as_nanos(), std::process::id());
    // If this fails, the report and the closing line lack this runner. The verdict is the same.
    _ = fs::write(folder.join(name), serde_json::json!(report).to_string());
    Ok(report)
}

/// The tests that `command` would run, the riskiest first. It runs none.
pub fn dry_run(
    project: &Project,
    command: &[OsString],
    options: &JobOptions,
    registry: &Registry,
    tell: &dyn Fn(Message),
) -> Result<(Vec<String>, JobReport), Error> {
    let context = JobContext::new(project, options, registry, tell)?;
    let unlisted = |obstacle| Error::Unlisted(Box::new(obstacle));
    let of_script = || detect(&Wrapper::detect(command)?.script_command()?);
    let unknown = format!("the command is none of {NAMES}, and to start it might run a test");
    let (runner, invocation) = detect(command)
        .or_else(of_script)
        .ok_or(unlisted(Obstacle::Unsupported(unknown)))?;
    let dry_run = |job: &Job| Plan::new(job).dry_run();
    with_job(&context, &*runner, invocation, dry_run).map_err(unlisted)
}

fn scratch_folder() -> std::io::Result<TempDir> {
    // The hooks know their own folder by its path, so it must have one spelling.
    let temporary = std::env::temp_dir().canonicalize()?;
    tempfile::Builder::new()
        .prefix("forerun-")
        .tempdir_in(temporary)
}

fn with_job<T>(
    context: &JobContext,
    runner: &dyn Runner,
    invocation: Invocation,
    work: impl FnOnce(&Job) -> Result<T, Obstacle>,
) -> Result<T, Obstacle> {
    let scratch = scratch_folder()?;
    let launch = Launch {
        invocation,
        root: &context.project.root,
        scratch: scratch.path(),
        files: &|| context.project.files(),
    };
    work(&Job::new(context, runner, launch))
}

fn as_typed(command: &[OsString], tell_why: impl FnOnce()) -> Result<JobReport, Error> {
    if pending_interruption().is_none() {
        tell_why();
    }
    let started = Instant::now();
    let ending = run_as_typed(command)
        .map_err(|error| Error::Start(command[0].to_string_lossy().into(), error))?;
    let run =
        ReportedRun::without_tests(RunKind::Full, started.elapsed().as_secs_f64(), ending.code);
    Ok(JobReport {
        exit_code: ending.code,
        runs: vec![run],
        ..JobReport::default()
    })
}

/// Runs the wrapper, and joins the reports of the runners that it has started.
fn wrapped(context: &JobContext, wrapper: &Wrapper) -> std::io::Result<JobReport> {
    let scratch = scratch_folder()?;
    let folder = scratch.path();
    let mut options = context.options.clone();
    options.plan = options.plan.map(std::path::absolute).transpose()?;
    let pull_request_base = context.project.pull_request_base.clone();
    let handover = Handover {
        options,
        pull_request_base,
    };
    fs::write(folder.join("handover.json"), serde_json::to_vec(&handover)?)?;
    let launcher = context.options.launcher.clone();
    let inner = [
        launcher.map_or_else(std::env::current_exe, Ok)?.into(),
        "test".into(),
        "--inside".into(),
        folder.into(),
        "--".into(),
    ];
    let mut report = JobReport {
        exit_code: wrapper.run(folder, &inner)?.code,
        ..JobReport::default()
    };

    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.path()));
    paths.retain(|path| path.extension().is_some_and(|it| it == "report"));
    paths.sort();
    for path in &paths {
        let inner: JobReport =
            serde_json::from_slice(&fs::read(path).unwrap_or_default()).unwrap_or_default();
        report.runs.extend(inner.runs);
        report.affected.extend(inner.affected);
        report.left_out.extend(inner.left_out);
    }
    if paths.is_empty() {
        let seconds = context.started.elapsed().as_secs_f64();
        let run = ReportedRun::without_tests(RunKind::Full, seconds, report.exit_code);
        report.runs.push(run);
        if pending_interruption().is_none() {
            (context.tell)(Message::NoRunnerInside(wrapper.runners()));
        }
    }
    Ok(report)
}

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use forerun_algorithms::Registry;
use forerun_ci::{JobOptions, JobReport, Message, Split};

use crate::failure::Result;
use crate::inputs::{part, project, share};
use crate::terminal::{print, print_lines, tell};

/// Run the riskiest tests early, and then your own test command
#[derive(Args)]
#[command(
    after_help = "It knows pytest, cargo nextest run, ctest, jest and vitest, also behind npm test, make and tox.

Examples:
  forerun test -- pytest -x
  forerun test --collect -- cargo nextest run
  forerun test --affected -- pytest
  forerun test --split 2/4 -- npm test
  forerun test --budget 90s -- ctest --test-dir build"
)]
pub struct Test {
    /// The branch or commit that the change is against [default: the main branch]
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// The most that the early run may take, as a share of the suite's time. 0 turns it off
    #[arg(long, value_name = "SHARE", default_value = "0.05", value_parser = share)]
    early: f64,
    /// Measure what each test uses and whether it passes alone, so that later jobs can be shorter
    #[arg(long)]
    collect: bool,
    /// Run only the tests that can have changed their result since --collect measured them
    #[arg(long)]
    affected: bool,
    /// Run only the tests that fit in this time, such as 90s or 5m
    #[arg(long, value_name = "TIME", value_parser = seconds)]
    budget: Option<f64>,
    /// Run only part K of N, counted from 1
    #[arg(long, value_name = "K/N", value_parser = part::<u32>)]
    split: Option<(u32, u32)>,
    /// Balance the parts by the times in this file, from `forerun order --emit plan`
    #[arg(long, value_name = "FILE", requires = "split")]
    plan: Option<PathBuf>,
    /// Print the tests that would run, the riskiest first, and run none
    #[arg(long)]
    dry_run: bool,
    /// Write each run and each group that was left out to this file, as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// The folder of the forerun that has started a wrapper around this command
    #[arg(long, hide = true)]
    inside: Option<PathBuf>,
    /// Your own test command
    #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

fn seconds(text: &str) -> std::result::Result<f64, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .or_else(|| Some(humantime::parse_duration(text).ok()?.as_secs_f64()));
    seconds
        .filter(|seconds| seconds.is_finite() && *seconds > 0.0)
        .ok_or("write a time above zero, such as 90s, 5m or 1h30m")
}

impl Test {
    pub fn execute(self, registry: &Registry, launcher: Option<PathBuf>) -> Result<u8> {
        let options = JobOptions {
            base: self.base,
            early_share: self.early,
            collects: self.collect,
            only_affected: self.affected,
            budget: self.budget,
            split: self.split.map(|(part, of)| Split { part, of }),
            plan: self.plan,
            launcher,
        };
        let (project, command) = (project(), &self.command);
        let report = if let Some(folder) = &self.inside {
            forerun_ci::test_inside(folder, project, command, registry, &show)?
        } else if self.dry_run {
            let (tests, report) =
                forerun_ci::dry_run(&project, command, &options, registry, &show)?;
            print_lines(tests)?;
            report
        } else {
            let report = forerun_ci::test(&project, command, &options, registry, &show)?;
            if let Some(line) = report.closing_line() {
                show(Message::Note(&line));
            }
            report
        };
        if let Some(path) = self.report {
            write_report(&report, path);
        }
        Ok(u8::try_from(report.exit_code).unwrap_or(u8::MAX))
    }
}

/// Standard output is that of the one run that stands for the user's command.
fn show(event: Message) {
    match event {
        Message::Printed { output, is_last } => {
            if is_last {
                _ = print(|out| out.write_all(&output.out));
            } else {
                _ = std::io::stderr().write_all(&output.out);
            }
            _ = std::io::stderr().write_all(&output.err);
        }
        line => tell(format_args!("forerun: {line}")),
    }
}

/// The exit code stays that of the tests.
fn write_report(report: &JobReport, path: PathBuf) {
    let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    let json = format!("{:#}\n", serde_json::json!(report));
    if let Err(error) = folder.and_then(|()| std::fs::write(&path, json)) {
        tell(format_args!(
            "forerun: {} cannot be written: {error}",
            path.display()
        ));
    }
}

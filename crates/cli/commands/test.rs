use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use forerun_algorithms::Registry;
use forerun_runners::{Split, TestOptions};

use crate::failure::Result;
use crate::inputs::{part, project};
use crate::terminal::{print_lines, tell};

/// Run your test command with the riskiest tests first, and remember the results
#[derive(Args)]
#[command(
    after_help = "It knows pytest, cargo nextest run, ctest, jest and vitest.

Examples:
  forerun test -- pytest -x
  forerun test --collect -- cargo nextest run
  forerun test --split 2/4 -- npx jest
  forerun test --budget 90s -- ctest --test-dir build"
)]
pub struct Test {
    /// The branch or commit that the change is against [default: the main branch]
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// Also gather each test's coverage, which makes later orders better
    #[arg(long)]
    collect: bool,
    /// Run only the tests that fit in this time, such as 90s or 5m
    #[arg(long, value_name = "TIME", value_parser = seconds)]
    budget: Option<f64>,
    /// Run only part K of N, counted from 1
    #[arg(long, value_name = "K/N", value_parser = part::<u32>)]
    split: Option<(u32, u32)>,
    /// Balance the parts by the times in this file, from `forerun order --emit plan`
    #[arg(long, value_name = "FILE", requires = "split")]
    plan: Option<PathBuf>,
    /// Print the order, a name a line, and run no test
    #[arg(long)]
    dry_run: bool,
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
    pub fn execute(self, registry: &Registry) -> Result<ExitCode> {
        let options = TestOptions {
            base: self.base,
            collects: self.collect,
            budget: self.budget,
            split: self.split.map(|(part, of)| Split { part, of }),
            plan: self.plan,
            is_dry_run: self.dry_run,
        };
        let tested =
            forerun_runners::test(&project(), &self.command, &options, registry, &|line| {
                tell(format_args!("forerun: {line}"))
            })?;
        if self.dry_run {
            print_lines(&tested.order)?;
        }
        Ok(ExitCode::from(u8::try_from(tested.code).unwrap_or(u8::MAX)))
    }
}

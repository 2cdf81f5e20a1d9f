//! The commands, and which one the program's arguments name.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use forerun_algorithms::Registry;

use crate::commands::{order, record, reduce, replay, score, test};
use crate::failure::{Failure, Result};
#[cfg(feature = "lab")]
use crate::lab::{fetch, generate, init, report, run};
use crate::terminal::print;

/// Runs tests in the order that fails soonest, and runs studies of such orders.
#[derive(Parser)]
#[command(name = "forerun", version, after_help = after_help())]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

fn after_help() -> String {
    let of_lab = "
  forerun init lab                             Write the bundled studies to lab/
  forerun run lab/experiments/quick.toml       Run a small one";
    format!(
        "Examples:
  forerun test -- pytest -x                    Run your tests, the riskiest first{}

Exit codes (`forerun test` gives the runner's own):
  0 done, whatever the verdicts   1 a file could not be written   2 wrong arguments
  3 bad input                     4 a folder was refused          5 an algorithm failed",
        if cfg!(feature = "lab") { of_lab } else { "" }
    )
}

#[derive(Subcommand)]
enum Command {
    Test(test::Test),
    Record(record::RecordArgs),
    Replay(replay::ReplayArgs),
    Order(order::OrderArgs),
    Reduce(reduce::ReduceArgs),
    Score(score::ScoreArgs),
    #[cfg(feature = "lab")]
    Run(run::RunArgs),
    #[cfg(feature = "lab")]
    Report(report::ReportArgs),
    #[cfg(feature = "lab")]
    Fetch(fetch::FetchArgs),
    #[cfg(feature = "lab")]
    Generate(generate::GenerateArgs),
    #[cfg(feature = "lab")]
    Init(init::InitArgs),
    /// Print a shell's completion script
    #[command(after_help = "Example:
  forerun completions bash > ~/.local/share/bash-completion/completions/forerun")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the command that the program's arguments name, with the algorithms of `registry`.
pub fn main_with(registry: &Registry) -> ExitCode {
    main_as(Program::default(), std::env::args_os(), registry).into()
}

/// Where forerun is when another program, such as Python, has loaded it.
#[derive(Default)]
pub struct Program {
    /// The script that starts it.
    pub launcher: Option<PathBuf>,
    /// The file with its code.
    pub library: Option<PathBuf>,
}

/// Runs the command that `arguments` name after the program's own name, and returns its exit code.
pub fn main_as(
    program: Program,
    arguments: impl IntoIterator<Item = OsString>,
    registry: &Registry,
) -> u8 {
    let outcome = match Arguments::parse_from(arguments).command {
        Command::Test(command) => {
            return command
                .execute(registry, program.launcher)
                .unwrap_or_else(Failure::report);
        }
        Command::Record(command) => command.execute(),
        Command::Replay(command) => command.execute(registry),
        Command::Order(command) => command.execute(registry),
        Command::Reduce(command) => command.execute(registry),
        Command::Score(command) => command.execute(),
        #[cfg(feature = "lab")]
        Command::Run(command) => command.execute(registry, program.library),
        #[cfg(feature = "lab")]
        Command::Report(command) => command.execute(),
        #[cfg(feature = "lab")]
        Command::Fetch(command) => command.execute(),
        #[cfg(feature = "lab")]
        Command::Generate(command) => command.execute(),
        #[cfg(feature = "lab")]
        Command::Init(command) => command.execute(),
        Command::Completions { shell } => completions(shell),
    };
    outcome.map_or_else(Failure::report, |()| 0)
}

fn completions(shell: clap_complete::Shell) -> Result {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "forerun", &mut script);
    Ok(print(|out| out.write_all(&script))?)
}

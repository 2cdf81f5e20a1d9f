//! The `forerun` program. Call [`main_with`] to run it with algorithms of your own.

mod commands;
mod failure;
mod inputs;
mod progress;
mod publish;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
pub use forerun_algorithms as algorithms;
use forerun_algorithms::Registry;
pub use forerun_model as model;

use commands::{completions, generate, init, order, report, run, score};

/// Orders test suites so that coverage comes early, and runs studies of such orders.
#[derive(Parser)]
#[command(name = "forerun", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "Examples:
  forerun order .coverage --costs junit.xml    Order a pytest suite
  forerun init lab                             Write the bundled studies to lab/
  forerun run lab/experiments/quick.toml       Run a small one

Exit codes:
  0 done, whatever the verdicts   1 a file could not be written   2 wrong arguments
  3 bad input                     4 a folder was refused          5 an algorithm failed";

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Report(report::Report),
    Order(order::Order),
    Score(score::Score),
    Generate(generate::Generate),
    Init(init::Init),
    Completions(completions::Completions),
}

/// Runs the command that the program's arguments name, with the algorithms of `registry`.
pub fn main_with(registry: &Registry) -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Run(command) => command.execute(registry),
        Command::Report(command) => command.execute(),
        Command::Order(command) => command.execute(registry),
        Command::Score(command) => command.execute(),
        Command::Generate(command) => command.execute(),
        Command::Init(command) => command.execute(),
        Command::Completions(command) => command.execute(),
    };
    outcome.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use forerun_algorithms::Registry;
use forerun_formats::{Log, Side, nextest_config, pytest_plugin, write_costs};
use forerun_model::{Subject, TestId};
use forerun_ordering::{Choice, Inputs, Ordered, prioritize, summary};
use serde_json::Value;

use crate::failure::{Failure, Result};
use crate::inputs::{Reading, project, setting};
use crate::progress::Progress;
use crate::terminal::{print, print_lines, tell};

/// How many of the leading tests `--explain` gives reasons for.
const EXPLAINED: usize = 10;

/// Print a suite's tests in an order that finds faults early
#[derive(Args)]
#[command(
    after_help = "With no input, it orders what `forerun test` and `forerun record` remember.

Examples:
  forerun order --explain
  forerun order matrix.csv
  forerun order --history builds.csv
  git diff | forerun order .coverage --costs junit.xml --changed -
  forerun order coverage/ --algorithm genetic --set generations=500 --seed 7"
)]
pub struct OrderArgs {
    /// Files or folders with each test's coverage
    coverage: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    /// Earlier builds: a table of results, or JUnit XML for each build
    #[arg(long, value_name = "FILE")]
    history: Vec<PathBuf>,
    /// Each test's source text: a test a line, or a table of names and text
    #[arg(long, value_name = "FILE")]
    text: Option<PathBuf>,
    /// A unified diff, or - for standard input
    #[arg(long, value_name = "FILE")]
    changed: Option<PathBuf>,
    /// The coverage was measured after the change, and not before it
    #[arg(long, requires = "changed")]
    measured_after: bool,
    /// With no input, the branch or commit that the change is against [default: the main branch]
    #[arg(long, value_name = "REF", conflicts_with_all = ["coverage", "costs", "history", "text", "changed"])]
    base: Option<String>,
    /// Such as risk, additional, ratio, genetic or fast [default: failed-first with a change or a history,
    /// else ratio with costs, additional with coverage alone, and fast with text alone]
    #[arg(long, value_name = "KIND")]
    algorithm: Option<String>,
    /// A setting of the algorithm, such as objective=ce
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = setting)]
    settings: Vec<(String, Value)>,
    /// The same seed gives the same order
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Order whole test files, and keep the tests of each together and as they were
    #[arg(long)]
    keep_files: bool,
    /// Say on standard error why each leading test is there
    #[arg(long)]
    explain: bool,
    /// What to print
    #[arg(long, value_enum, value_name = "WHAT", default_value_t = Emit::Names)]
    emit: Emit,
}

#[derive(Clone, Copy, ValueEnum)]
enum Emit {
    /// Each test's name, one a line
    Names,
    /// A pytest plugin that runs the tests in the order
    Pytest,
    /// A cargo-nextest config that does
    Nextest,
    /// Each test's name and expected time, for `forerun test --plan`
    Plan,
}

impl OrderArgs {
    pub fn execute(self, registry: &Registry) -> Result {
        let mut inputs = self.reading.of(self.coverage);
        (inputs.files.history, inputs.files.text) = (self.history, self.text);
        // Remembered coverage has been moved to today's line numbers, so it fits the diff's new side.
        let side = if self.measured_after || inputs.is_empty() {
            Side::New
        } else {
            Side::Old
        };
        inputs.diff = self.changed.map(|diff| (diff, side));
        let choice = Choice {
            kind: self.algorithm,
            settings: self.settings.into_iter().collect(),
            seed: self.seed,
            keeps_files: self.keep_files,
            explained: if self.explain { EXPLAINED } else { 0 },
        };
        let progress = Progress::new("Reading");
        let subject = match (read(&inputs, self.base.as_deref(), &progress), self.emit) {
            // `forerun test --plan` must work even if `.forerun/` is missing or damaged.
            (Err(Failure::Project(error)), Emit::Plan) => {
                progress.tell(format_args!("note: the plan is empty, since {error}"));
                return Ok(print(|out| write_costs(&[], &[], out))?);
            }
            (subject, _) => subject?,
        };
        progress.start("Ordering", None);
        let ordered = prioritize(&subject, &choice, registry)?;
        drop(progress);
        emit(self.emit, &subject, &ordered, self.keep_files)?;
        for line in summary(&subject, &ordered, &choice) {
            tell(line);
        }
        Ok(())
    }
}

fn read(inputs: &Inputs, base: Option<&str>, progress: &Progress) -> Result<Subject> {
    let mut log = Log::default();
    let (subject, mut notes) = if inputs.is_empty() {
        let (mut subject, notes) = project().subject(base)?;
        inputs.add_change(&mut subject, &mut log)?;
        (subject, notes)
    } else {
        (inputs.read(&mut log)?, Vec::new())
    };
    notes.extend(log.notes().iter().map(ToString::to_string));
    for note in notes {
        progress.tell(format_args!("note: {note}"));
    }
    Ok(subject)
}

fn emit(what: Emit, subject: &Subject, ordered: &Ordered, keeps_files: bool) -> Result {
    let mut names: Vec<&str> = ordered
        .order
        .iter()
        .map(|&test| subject.tests[test].as_str())
        .collect();
    match what {
        Emit::Names => print_lines(names)?,
        Emit::Nextest => print(|out| out.write_all(nextest_config(&names).as_bytes()))?,
        Emit::Pytest => {
            // Ranking files alone leaves pytest's own order within each, new tests included.
            if keeps_files {
                names = names.into_iter().map(|name| TestId(name).scope()).collect();
                names.dedup();
            }
            print(|out| out.write_all(pytest_plugin(&names).as_bytes()))?;
        }
        Emit::Plan => {
            let costs = subject.costs.as_ref().ok_or(Failure::Usage(
                "a plan needs each test's time, and none is known".into(),
            ))?;
            print(|out| write_costs(&subject.tests, costs, out))?;
        }
    }
    Ok(())
}

use std::path::PathBuf;

use clap::Args;
use forerun_algorithms::Registry;
use forerun_formats::Log;
use forerun_model::{Budget, BudgetOf};
use forerun_ordering::{Choice, reduce};
use serde_json::Value;

use crate::failure::Result;
use crate::inputs::{Reading, setting, share};
use crate::progress::Progress;
use crate::terminal::{print_lines, tell};

/// Print the cheapest tests that cover all that a suite covers
#[derive(Args)]
#[command(after_help = "Examples:
  forerun reduce .coverage --costs junit.xml
  forerun reduce matrix.csv --budget 10%
  forerun reduce coverage/ --algorithm hgs")]
pub struct ReduceArgs {
    /// Files or folders with each test's coverage
    #[arg(required = true)]
    coverage: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    /// Each test's source text: a test a line, or a table of names and text
    #[arg(long, value_name = "FILE")]
    text: Option<PathBuf>,
    /// Cover as much as fits in this share of the suite's time, or without costs of its tests
    #[arg(long, value_name = "SHARE", value_parser = share)]
    budget: Option<f64>,
    /// Such as hgs, gre, fast-cs, or any kind that orders [default: minimum]
    #[arg(long, value_name = "KIND")]
    algorithm: Option<String>,
    /// A setting of the algorithm, such as least=tests
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = setting)]
    settings: Vec<(String, Value)>,
    /// The same seed gives the same subset
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl ReduceArgs {
    pub fn execute(self, registry: &Registry) -> Result {
        let mut inputs = self.reading.of(self.coverage);
        inputs.files.text = self.text;
        let budget = self.budget.map(|share| Budget {
            share,
            of: BudgetOf::Time,
        });
        let choice = Choice {
            kind: self.algorithm,
            settings: self.settings.into_iter().collect(),
            seed: self.seed,
            ..Choice::default()
        };
        let (progress, mut log) = (Progress::new("Reading"), Log::default());
        let subject = inputs.read(&mut log)?;
        for note in log.notes() {
            progress.tell(format_args!("note: {note}"));
        }
        progress.start("Reducing", None);
        let reduced = reduce(&subject, budget, &choice, registry)?;
        drop(progress);
        print_lines(
            reduced
                .kept
                .iter()
                .map(|&test| subject.tests[test].as_str()),
        )?;
        reduced.summary.into_iter().for_each(tell);
        Ok(())
    }
}

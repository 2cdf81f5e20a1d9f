use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use forerun_algorithms::{Algorithm, Registry};
use forerun_analysis::percent;
use forerun_experiment::{Ordering, Reach};
use forerun_formats::{
    Checkout, Coverage, Log, Side, counted, match_change, nextest_config, pytest_plugin,
    read_change,
};
use forerun_model::{Matrix, Metric, Objective, Suite, Test, file_of};
use serde_json::{Map, Value};

use crate::failure::{Failure, Result};
use crate::inputs::Inputs;
use crate::terminal::{print, tell, tell_notes};

/// Print a suite's tests in an order that covers early
#[derive(Args)]
#[command(after_help = "Examples:
  forerun order matrix.csv
  forerun order .coverage --costs junit.xml --emit pytest > forerun_order.py
  git diff | forerun order .coverage --costs junit.xml --changed -
  forerun order coverage/ --algorithm genetic --set generations=500 --seed 7")]
pub struct Order {
    #[command(flatten)]
    inputs: Inputs,
    /// greedy, additional, two-optimal, ratio, lexicographic, optimal, hill-climbing, genetic, annealing,
    /// adaptive-random, quickest, original or random [default: additional, or ratio where there are costs]
    #[arg(long, value_name = "KIND")]
    algorithm: Option<String>,
    /// A setting of the algorithm, such as objective=ce
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = setting)]
    settings: Vec<(String, Value)>,
    /// The same seed gives the same order
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// A unified diff, or - for standard input: tests that cover its lines go first
    #[arg(long, value_name = "FILE")]
    changed: Option<PathBuf>,
    /// The coverage was measured after the change, and not before it
    #[arg(long, requires = "changed")]
    measured_after: bool,
    /// Order whole test files, and keep the tests of each together and as they were
    #[arg(long)]
    keep_files: bool,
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
}

fn setting(text: &str) -> std::result::Result<(String, Value), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE")?;
    Ok((
        key.into(),
        serde_json::from_str(value).unwrap_or_else(|_| value.into()),
    ))
}

impl Order {
    pub fn execute(self, registry: &Registry) -> Result {
        let mut log = Log::default();
        let coverage = self.inputs.read(&mut log)?;
        tell_notes(log.notes());
        // A file costs as much as its tests together, so files differ in cost even where tests do not.
        let has_costs = coverage.costs.is_some() || self.keep_files;
        let kind =
            self.algorithm
                .as_deref()
                .unwrap_or(if has_costs { "ratio" } else { "additional" });
        let algorithm = self.build(registry, kind, has_costs)?;
        let impact = self
            .changed
            .as_ref()
            .map(|diff| self.impact(diff, &coverage))
            .transpose()?;
        let suite = Suite::new(&coverage.matrix, coverage.costs.as_deref());
        let ordering = Ordering {
            algorithm: &*algorithm,
            seed: self.seed,
            keeps_files: self.keep_files,
        };
        let order = ordering.of(
            &coverage,
            &suite,
            impact.as_ref().map(|impact| &impact.covered),
        );
        let order = order.map_err(|message| {
            Failure::Algorithm(format!("the algorithm `{kind}` failed: {message}"))
        })?;

        let mut names: Vec<&str> = order
            .iter()
            .map(|&test| coverage.tests[test].as_str())
            .collect();
        print(|out| match self.emit {
            Emit::Names => names.iter().try_for_each(|name| writeln!(out, "{name}")),
            Emit::Nextest => out.write_all(nextest_config(&names).as_bytes()),
            Emit::Pytest => {
                // Ranking files alone leaves pytest's own order within each, new tests included.
                if self.keep_files {
                    names.iter_mut().for_each(|name| *name = file_of(name));
                    names.dedup();
                }
                out.write_all(pytest_plugin(&names).as_bytes())
            }
        })?;
        self.summarise(kind, &coverage, &suite, &order);
        impact.iter().for_each(summarise_change);
        Ok(())
    }

    fn build(
        &self,
        registry: &Registry,
        kind: &str,
        has_costs: bool,
    ) -> Result<Box<dyn Algorithm>> {
        let settings: Map<String, Value> = self.settings.iter().cloned().collect();
        let algorithm = registry.build(kind, &settings.into()).map_err(|invalid| {
            Failure::Usage(format!(
                "{}: {}",
                if invalid.key == "kind" {
                    "--algorithm"
                } else {
                    "--set"
                },
                invalid.message
            ))
        })?;
        if !has_costs && (algorithm.needs_costs() || algorithm.objective() == Objective::Ce) {
            return Err(Failure::Usage(format!(
                "`{kind}` needs each test's time here: pass --costs"
            )));
        }
        Ok(algorithm)
    }

    fn impact(&self, diff: &Path, coverage: &Coverage) -> Result<Impact> {
        let log = &mut Log::default();
        let mut change = read_change(
            diff,
            if self.measured_after {
                Side::New
            } else {
                Side::Old
            },
            log,
        )?;
        let needs_lines = coverage.has_criteria && self.inputs.criterion() != "statement";
        let lines = needs_lines
            .then(|| self.inputs.read_as("statement", log))
            .transpose()?;
        let lines = lines.as_ref().unwrap_or(coverage);
        let (sources, matrix) = (lines.source_map(), lines.rows_of(&coverage.tests));
        if sources.files().is_empty() {
            let message = "the coverage names no source lines, which --changed needs: use coverage.py, lcov or gcov data, or name a table's elements `file:line`";
            return Err(forerun_formats::Problem::Mismatch(message.into())
                .of(diff)
                .into());
        }
        match_change(
            &mut change,
            &sources,
            &Checkout::new(std::env::current_dir().ok().as_deref(), &self.inputs.roots),
        );
        let uncovered = change
            .uncovered(&matrix, &sources)
            .into_iter()
            .map(|(file, lines)| (file.to_owned(), lines))
            .collect();
        Ok(Impact {
            covered: change.covered_by(&matrix, &sources),
            uncovered,
        })
    }

    fn summarise(&self, kind: &str, coverage: &Coverage, suite: &Suite, order: &[Test]) {
        let original: Vec<Test> = (0..suite.len()).collect();
        tell(format_args!(
            "Ordered {} with {kind}.",
            counted(suite.len(), "test")
        ));
        let metrics = [Metric::Apxc]
            .into_iter()
            .chain(coverage.costs.as_ref().map(|_| Metric::Ce));
        for metric in metrics {
            let Some((new, old)) = metric
                .score(suite, order)
                .zip(metric.score(suite, &original))
            else {
                return tell("No test covers anything, so no order has a score.");
            };
            let (label, new, old) = (
                self.inputs.label(metric, coverage),
                percent(new),
                percent(old),
            );
            tell(format_args!(
                "{label} {new}%, against {old}% in the original order."
            ));
        }
        let [new, old] =
            [order, &original].map(|order| Reach::of(suite, coverage.costs.as_deref(), order));
        tell(format_args!("Full coverage after {new}, against {old}."));
    }
}

fn summarise_change(impact: &Impact) {
    let affected = impact.covered.rows().filter(|row| !row.is_empty()).count();
    tell(format_args!(
        "Changed lines are covered by {}, placed first.",
        counted(affected, "test")
    ));
    for (file, lines) in &impact.uncovered {
        let stretch = |run: &[u64]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        let stretches: Vec<String> = lines.chunk_by(|a, b| a + 1 == *b).map(stretch).collect();
        tell(format_args!(
            "Changed, and covered by no test: {file}:{}",
            stretches.join(", ")
        ));
    }
}

struct Impact {
    covered: Matrix,
    uncovered: Vec<(String, Vec<u64>)>,
}

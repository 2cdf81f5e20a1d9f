//! The arguments that `order` and `score` share: a user's coverage and costs.

use std::path::{Path, PathBuf};

use clap::Args;
use forerun_formats::{Coverage, Format, Log, Options, read_costs, read_coverage, read_faults};
use forerun_model::Metric;

use crate::failure::Result;

#[derive(Args)]
pub struct Inputs {
    /// Files or folders with each test's coverage
    #[arg(required = true)]
    coverage: Vec<PathBuf>,
    /// statement (the default), decision or function, where the input has several
    #[arg(long, value_name = "NAME")]
    criterion: Option<String>,
    /// Each test's time: JUnit XML, a folder of it, or a table of names and numbers
    #[arg(long, value_name = "FILE")]
    costs: Vec<PathBuf>,
    /// matrix, transposed, pairs, lists, bits, raise, gzoltar, lcov, gcov, coverage-py or pit [default: detected]
    #[arg(long, value_name = "NAME", value_parser = format)]
    format: Option<Format>,
    /// The project's folder where it was measured. Repeat it for several checkouts
    #[arg(long = "root", value_name = "DIR")]
    pub roots: Vec<String>,
    /// Accept coverage.py data in which tests share almost no lines
    #[arg(long)]
    allow_disjoint: bool,
}

pub fn format(name: &str) -> serde_json::Result<Format> {
    serde_json::from_value(name.to_lowercase().into())
}

impl Inputs {
    pub fn criterion(&self) -> &str {
        self.criterion
            .as_deref()
            .unwrap_or(Options::default().criterion)
    }

    fn options<'a>(&'a self, working_folder: Option<&'a Path>) -> Options<'a> {
        Options {
            criterion: self.criterion(),
            format: self.format,
            allow_disjoint: self.allow_disjoint,
            roots: &self.roots,
            working_folder,
        }
    }

    /// The coverage alone, under `criterion`.
    pub fn read_as(&self, criterion: &str, log: &mut Log) -> Result<Coverage> {
        let here = std::env::current_dir().ok();
        Ok(read_coverage(
            &self.coverage,
            Options {
                criterion,
                ..self.options(here.as_deref())
            },
            log,
        )?)
    }

    pub fn read(&self, log: &mut Log) -> Result<Coverage> {
        let mut coverage = self.read_as(self.criterion(), log)?;
        if let Some(criterion) = self.criterion.as_ref().filter(|_| !coverage.has_criteria) {
            log.note(
                &self.coverage[0],
                format!("has one criterion only, which is taken to be `{criterion}`"),
            );
        }
        read_costs(&self.costs, &mut coverage, log)?;
        Ok(coverage)
    }

    pub fn read_faults(
        &self,
        path: &Path,
        format: Option<Format>,
        coverage: &Coverage,
        log: &mut Log,
    ) -> Result<Coverage> {
        let options = Options {
            format,
            criterion: "statement",
            ..self.options(None)
        };
        Ok(read_faults(path, coverage, options, self.format, log)?)
    }

    /// What people call `metric` on this coverage.
    pub fn label(&self, metric: Metric, coverage: &Coverage) -> &'static str {
        metric.label((coverage.has_criteria || self.criterion.is_some()).then(|| self.criterion()))
    }
}

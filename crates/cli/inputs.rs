//! The arguments that `order` and `score` share: a user's coverage and costs.

use std::path::PathBuf;

use clap::Args;
use forerun_formats::{Coverage, ExtraTests, Format, Options};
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
    /// Each test's time: JUnit XML, or a table of names and numbers
    #[arg(long, value_name = "FILE")]
    costs: Option<PathBuf>,
    /// matrix, transposed, pairs, lists, raise, gzoltar, lcov, gcov or coverage-py [default: detected]
    #[arg(long, value_name = "NAME", value_parser = format)]
    format: Option<Format>,
    /// Accept coverage.py data in which no two tests share a line
    #[arg(long)]
    allow_disjoint: bool,
}

fn format(name: &str) -> serde_json::Result<Format> {
    serde_json::from_value(name.to_lowercase().into())
}

impl Inputs {
    pub fn criterion(&self) -> &str {
        self.criterion
            .as_deref()
            .unwrap_or(Options::default().criterion)
    }

    /// The coverage alone, under `criterion`.
    pub fn read_as(&self, criterion: &str) -> Result<Coverage> {
        Ok(Coverage::read(
            &self.coverage,
            Options {
                criterion,
                format: self.format,
                allow_disjoint: self.allow_disjoint,
            },
        )?)
    }

    pub fn read(&self) -> Result<Coverage> {
        let mut coverage = self.read_as(self.criterion())?;
        if let Some(criterion) = self.criterion.as_ref().filter(|_| !coverage.has_criteria) {
            coverage.notes.push(format!(
                "the coverage is of one criterion only, which is taken to be `{criterion}`"
            ));
        }
        self.costs
            .iter()
            .try_for_each(|costs| coverage.read_costs(costs, ExtraTests::Adopt))?;
        Ok(coverage)
    }

    /// What people call `metric` on this coverage.
    pub fn label(&self, metric: Metric, coverage: &Coverage) -> &'static str {
        metric.label((coverage.has_criteria || self.criterion.is_some()).then(|| self.criterion()))
    }
}

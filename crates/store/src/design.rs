//! The resolved spec: every sweep expanded and every default of the design filled in.

use forerun_model::{Metric, Objective};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::questions::{Claim, Figure, Filter, Variant};

/// The values of a sweep's factors, as `runs.csv` has them.
pub type Factors = IndexMap<String, String>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Design {
    pub title: String,
    pub description: String,
    pub seed: u64,
    pub metrics: Vec<Metric>,
    /// Whether every run was timed over its whole order.
    pub timing: bool,
    pub subjects: Vec<Subject>,
    /// Each `[suites.*]` table as it was written.
    pub suites: IndexMap<String, Value>,
    pub cells: Vec<Cell>,
    pub algorithms: Vec<Entry>,
    pub landscape: Option<Landscape>,
    pub examples: Vec<Example>,
    pub claims: Vec<Claim>,
    pub variants: Vec<Variant>,
    pub figures: Vec<Figure>,
    /// What the readers noted about the data.
    #[serde(default)]
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    pub name: String,
    pub note: String,
    /// Its table as it was written.
    pub written: Value,
}

/// The suites that one subject has under one `suites` value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub subject: String,
    pub group: String,
    /// The family's name, then the swept values.
    pub suites: String,
    /// The name of the `[suites.*]` table.
    pub family: String,
    pub count: usize,
    pub repetitions: usize,
    pub criteria: Vec<String>,
    pub factors: Factors,
}

/// An algorithm with its settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The family's name, then the swept values.
    pub name: String,
    pub family: String,
    pub label: String,
    pub kind: String,
    pub settings: Value,
    /// Settings that differ for a group.
    pub groups: IndexMap<String, Value>,
    pub factors: Factors,
    /// The objective whose optimum it bounds, if it does.
    pub bounds: Option<Objective>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Landscape {
    pub climbs: usize,
    pub objective: Objective,
    pub settings: Value,
}

/// A small suite, written out, whose orders are drawn as coverage curves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Example {
    pub name: String,
    #[serde(default)]
    pub caption: String,
    pub criterion: Option<String>,
    pub tests: IndexMap<String, Vec<u16>>,
    pub orders: Vec<Vec<String>>,
}

/// The runs of one algorithm, under one criterion, on one cell.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub cell: &'a Cell,
    pub criterion: &'a str,
    pub algorithm: &'a Entry,
}

impl<'a> Place<'a> {
    /// Its value in a dimension: a key of `runs.csv` or a factor.
    pub fn value(self, dimension: &str) -> Option<&'a str> {
        Some(match dimension {
            "subject" => &self.cell.subject,
            "group" => &self.cell.group,
            "suites" => &self.cell.suites,
            "criterion" => self.criterion,
            "algorithm" => &self.algorithm.name,
            factor => self
                .cell
                .factors
                .get(factor)
                .or(self.algorithm.factors.get(factor))?,
        })
    }

    /// A sweep's family name stands for all of its members.
    pub fn has(self, dimension: &str, wanted: &str) -> bool {
        self.value(dimension) == Some(wanted)
            || (dimension == "suites" && self.cell.family == wanted)
            || (dimension == "algorithm" && self.algorithm.family == wanted)
    }

    pub fn passes(self, filter: &Filter) -> bool {
        filter
            .iter()
            .all(|(dimension, wanted)| wanted.0.iter().any(|wanted| self.has(dimension, wanted)))
    }
}

impl Design {
    pub fn places(&self) -> impl Iterator<Item = Place<'_>> {
        let criteria = self
            .cells
            .iter()
            .flat_map(|cell| cell.criteria.iter().map(move |criterion| (cell, criterion)));
        criteria.flat_map(|(cell, criterion)| {
            self.algorithms.iter().map(move |algorithm| Place {
                cell,
                criterion,
                algorithm,
            })
        })
    }

    /// The factors that have a column of their own. `tests` has one in any case.
    pub fn factors(&self) -> Vec<&str> {
        let factors = self
            .cells
            .iter()
            .map(|cell| &cell.factors)
            .chain(self.algorithms.iter().map(|entry| &entry.factors));
        let names: indexmap::IndexSet<&str> = factors
            .flat_map(Factors::keys)
            .map(String::as_str)
            .collect();
        names.into_iter().filter(|&name| name != "tests").collect()
    }

    pub fn has_bounds(&self) -> bool {
        self.algorithms.iter().any(|entry| entry.bounds.is_some())
    }

    /// How many rows a complete `runs.csv` has.
    pub fn rows(&self) -> u128 {
        let runs = |cell: &Cell| {
            (cell.count as u128 * cell.repetitions as u128)
                .saturating_mul((cell.criteria.len() * self.algorithms.len()) as u128)
        };
        self.cells.iter().map(runs).fold(0, u128::saturating_add)
    }
}

//! The resolved spec: every sweep expanded and every default of the design filled in.

use forerun_model::{BudgetOf, Criterion, Goal, Metric, Objective, Task};
use forerun_questions::{Filter, Questions};
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::dimension::{BUDGET, Dimension, KEY_COLUMNS, TESTS};
use crate::files;

/// The values of a sweep's factors, as `runs.csv` has them.
pub type Factors = IndexMap<String, String>;

/// Which rows an experiment has, and what it asks of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Design {
    /// No row depends on these.
    #[serde(flatten)]
    pub questions: Questions,
    /// The source of all randomness.
    pub seed: u64,
    /// The scores of each run.
    #[serde(with = "crate::stored_metrics")]
    pub metrics: Vec<Metric>,
    /// What the algorithms are asked for.
    #[serde(default)]
    pub task: Task,
    /// The objectives of a front.
    #[serde(default)]
    pub objectives: Vec<Goal>,
    /// The share or shares, for suites without their own. Formats 1 and 2 did not store it.
    pub budget: Option<Value>,
    /// What budgets are shares of.
    #[serde(default)]
    pub budget_of: BudgetOf,
    /// Whether every run was timed over its whole order.
    pub timing: bool,
    /// The subjects, without the generators.
    pub subjects: Vec<SubjectEntry>,
    /// Each `[suites.*]` table as it was written.
    pub suites: IndexMap<String, Value>,
    /// What is ordered.
    pub cells: Vec<Cell>,
    /// What orders it.
    pub algorithms: Vec<AlgorithmEntry>,
    /// The hill climbs on each first suite, if there are any.
    pub landscape: Option<Landscape>,
    /// What the readers noted about the data.
    pub notes: Vec<String>,
}

/// A program with its tests, or a history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SubjectEntry {
    /// Its name.
    pub name: String,
    /// What the report says of it.
    pub note: String,
    /// Its table as it was written, but for absolute paths.
    pub written: Value,
}

/// The suites that one subject has under one `suites` value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// The subject's or generator's name.
    pub subject: String,
    /// The subject's group.
    pub group: String,
    /// The family's name, then the swept values.
    pub suites: String,
    /// The name of the `[suites.*]` table.
    pub family: String,
    /// How many suites have rows.
    pub count: usize,
    /// How often each algorithm orders each suite.
    pub repetitions: usize,
    /// The criteria under which each suite is ordered.
    pub criteria: Vec<Criterion>,
    /// A generator's factors, and the budget if it has a column.
    pub factors: Factors,
    /// What its suites are.
    pub kind: CellKind,
}

/// What a cell's suites are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CellKind {
    /// Drawn, listed or generated suites, or the whole pool.
    Suites,
    /// The whole pool with each change.
    Changes,
    /// The builds of a history.
    Builds {
        /// The positions of those that are scored, from 1.
        scored: Vec<usize>,
        /// How many there are in all.
        all: usize,
    },
}

impl Cell {
    /// The family's name and its swept values but the budget, since all budgets share their suites.
    pub fn suites_without_budget(&self) -> Vec<&str> {
        let budget = format!("{BUDGET}=");
        let parts = self.suites.split(['[', ' ', ']']);
        parts
            .filter(|part| !part.is_empty() && !part.starts_with(&budget))
            .collect()
    }

    /// The number by which rows know the suite at this index.
    pub fn suite_number(&self, index: usize) -> usize {
        match &self.kind {
            CellKind::Builds { scored, .. } => scored[index],
            _ => index + 1,
        }
    }

    /// The index of the suite that rows know by this number.
    pub fn suite_index(&self, number: usize) -> Option<usize> {
        match &self.kind {
            CellKind::Builds { scored, .. } => scored.binary_search(&number).ok(),
            _ => number.checked_sub(1),
        }
        .filter(|&index| index < self.count)
    }

    /// Whether its suites are the builds of a history.
    pub fn is_replay(&self) -> bool {
        matches!(self.kind, CellKind::Builds { .. })
    }

    /// Into how many pieces of work its suites fall. A replay cannot be split.
    pub fn separable_suites(&self) -> usize {
        if self.is_replay() { 1 } else { self.count }
    }

    /// What people call one of its suites.
    pub fn unit(&self) -> &'static str {
        match self.kind {
            CellKind::Suites => "suite",
            CellKind::Changes => "change",
            CellKind::Builds { .. } => "build",
        }
    }
}

/// An algorithm with its settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AlgorithmEntry {
    /// The family's name, then the swept values.
    pub name: String,
    /// The name of the `[[algorithm]]` table.
    pub family: String,
    /// What figures and tables call it.
    pub label: String,
    /// Its kind in the registry.
    pub kind: String,
    /// Its settings, as they were written.
    pub settings: Value,
    /// Settings that differ for a group.
    pub groups: IndexMap<String, Value>,
    /// The swept settings.
    pub factors: Factors,
    /// The metric whose optimum it bounds, if it does.
    pub bounds: Option<Metric>,
    /// The same on suites that have a budget among their factors.
    pub bounds_within_budget: Option<Metric>,
    /// Whether its repetitions are copies, in every group.
    pub is_deterministic: bool,
    /// Whether it sees the faults.
    pub is_oracle: bool,
}

impl AlgorithmEntry {
    /// The kind that answers with fronts from a file.
    pub const STORED: &str = "stored";

    /// Stored fronts take part only in the groups for which they name a file.
    pub fn takes_part(&self, group: &str) -> bool {
        let mut settings = self.groups.get(group).into_iter().chain([&self.settings]);
        self.kind != Self::STORED || settings.any(|settings| settings.get("file").is_some())
    }
}

/// Hill climbs from many random starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Landscape {
    /// How many there are on each first suite.
    pub climbs: usize,
    /// What they optimise.
    pub objective: Objective,
    /// The settings of `hill-climbing`.
    pub settings: Value,
}

/// The runs of one algorithm, under one criterion, on one cell.
#[derive(Clone, Copy)]
pub struct SeriesKey<'a> {
    /// The subject and suites.
    pub cell: &'a Cell,
    /// The criterion.
    pub criterion: &'a str,
    /// The algorithm.
    pub algorithm: &'a AlgorithmEntry,
}

impl<'a> SeriesKey<'a> {
    /// Its value in a dimension. `None` for a factor that it does not have.
    pub fn value(self, dimension: Dimension) -> Option<&'a str> {
        Some(match dimension {
            Dimension::Subject => &self.cell.subject,
            Dimension::Group => &self.cell.group,
            Dimension::Suites => &self.cell.suites,
            Dimension::SuitesFamily => &self.cell.family,
            Dimension::Criterion => self.criterion,
            Dimension::Algorithm => &self.algorithm.name,
            Dimension::AlgorithmFamily => &self.algorithm.family,
            Dimension::Factor(factor) => self
                .cell
                .factors
                .get(factor)
                .or(self.algorithm.factors.get(factor))?,
        })
    }

    /// The metric that its `bound` is on, if it has one.
    pub fn bounded_metric(self) -> Option<Metric> {
        if self.cell.factors.contains_key(BUDGET) {
            self.algorithm.bounds_within_budget
        } else {
            self.algorithm.bounds
        }
    }

    /// Whether it has this value, or belongs to a sweep of this name.
    pub fn has(self, dimension: Dimension, wanted: &str) -> bool {
        dimension
            .with_family()
            .into_iter()
            .any(|dimension| self.value(dimension) == Some(wanted))
    }

    /// Whether it has one of the wanted values in each of the filter's dimensions.
    pub fn passes(self, filter: &Filter) -> bool {
        filter.iter().all(|(name, wanted)| {
            wanted
                .0
                .iter()
                .any(|wanted| self.has(Dimension::named(name), wanted))
        })
    }
}

impl Design {
    /// Every series, by cell, then criterion, then algorithm.
    pub fn series(&self) -> Vec<SeriesKey<'_>> {
        let mut series = Vec::new();
        for cell in &self.cells {
            for criterion in &cell.criteria {
                series.extend(self.algorithms.iter().map(|algorithm| SeriesKey {
                    cell,
                    criterion,
                    algorithm,
                }));
            }
        }
        series
    }

    /// The names of all factors.
    pub fn factors(&self) -> Vec<&str> {
        let of_cells = self.cells.iter().flat_map(|cell| cell.factors.keys());
        let of_algorithms = self
            .algorithms
            .iter()
            .flat_map(|entry| entry.factors.keys());
        let names: IndexSet<&str> = of_cells.chain(of_algorithms).map(String::as_str).collect();
        names.into_iter().collect()
    }

    /// The factors that have a column of their own in `runs.csv`. `tests` has one in any case.
    pub(crate) fn factor_columns(&self) -> Vec<&str> {
        self.factors()
            .into_iter()
            .filter(|&name| name != TESTS)
            .collect()
    }

    /// Whether some algorithm proves bounds.
    pub fn has_bounds(&self) -> bool {
        self.algorithms
            .iter()
            .any(|entry| entry.bounds.or(entry.bounds_within_budget).is_some())
    }

    /// The columns of one of the stored CSV files.
    pub(crate) fn columns(&self, file: &str) -> Vec<&str> {
        let mut columns = KEY_COLUMNS.to_vec();
        match file {
            files::CURVES => return files::CURVE_COLUMNS.into(),
            files::SUBJECTS => return files::SUBJECT_COLUMNS.into(),
            files::LANDSCAPE => return files::LANDSCAPE_COLUMNS.into(),
            files::FRONTS => {
                columns.truncate(self.front_keys());
                columns.extend(self.objectives.iter().map(Goal::name));
            }
            files::TIMINGS => columns.extend(files::TIME_COLUMNS),
            _ => {
                columns.extend(self.metrics.iter().map(|metric| metric.name()));
                columns.extend(self.factor_columns());
                if self.has_bounds() {
                    columns.extend(files::BOUND_COLUMNS);
                }
            }
        }
        columns
    }

    /// How many key columns `fronts.csv` has. The last, `tests`, is left out if an objective has that name.
    pub(crate) fn front_keys(&self) -> usize {
        KEY_COLUMNS.len() - usize::from(self.objectives.contains(&Goal::Tests))
    }

    /// How many rows a complete `runs.csv` has.
    pub fn rows(&self) -> u128 {
        let rows_of = |cell: &Cell| {
            let series = (cell.criteria.len() * self.algorithms.len()) as u128;
            (cell.count as u128 * cell.repetitions as u128).saturating_mul(series)
        };
        self.cells.iter().map(rows_of).fold(0, u128::saturating_add)
    }
}

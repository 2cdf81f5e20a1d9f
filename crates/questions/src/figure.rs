//! The figures that a spec asks for.

use serde::{Deserialize, Serialize};

use crate::filter::Filter;
use crate::unit::Unit;
use crate::width::Width;

/// One figure of the report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Figure {
    /// Its files' name.
    pub name: String,
    /// What it shows.
    pub kind: FigureKind,
    /// The text below it.
    #[serde(default)]
    pub caption: String,
    /// A metric, `seconds` or `evaluations`.
    pub value: Option<String>,
    /// The runs that it shows.
    #[serde(default, rename = "where")]
    pub filter: Filter,
    /// The dimension that differs from one row of panels to the next.
    pub rows: Option<String>,
    /// The one that differs from column to column.
    pub columns: Option<String>,
    /// The one along the x-axis.
    pub x: Option<String>,
    /// Chosen from the values, where it is not given.
    pub scale: Option<Scale>,
    /// What counts as one observation.
    #[serde(default)]
    pub unit: Unit,
    /// Its room in a paper, if not the spec's.
    pub width: Option<Width>,
}

/// What a figure shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FigureKind {
    /// Each algorithm's values.
    #[default]
    Boxplot,
    /// Means with one standard deviation.
    Means,
    /// Means against the budget.
    Budgets,
    /// The faults that subsets catch against the time that they save.
    Savings,
    /// Each subject's mean for each algorithm, as a coloured grid.
    Heatmap,
    /// Time against suite size.
    TimeBySize,
    /// Mean ranks, and which do not differ.
    CriticalDifference,
    /// Coverage curves on each first suite.
    Coverage,
    /// Each search's best score against its evaluations.
    Convergence,
    /// How far hill climbs end from the best score.
    Landscape,
    /// The share of builds that have failed against the share of their time.
    Failures,
    /// Scores over the builds of a history.
    History,
    /// The fronts on each first suite, with the spread of their repetitions.
    Fronts,
}

/// How an axis spaces its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scale {
    /// Evenly.
    Linear,
    /// By their logarithm. Where more is better, that of a score's distance from 100%.
    Log,
}

//! What a spec asks of its rows: claims to test, figures to draw and values to compare with.

use forerun_model::{Matrix, Objective, Suite, Test, coverage_curve};
use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// All that a report needs besides the rows and the algorithms' labels.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Questions {
    /// The report's heading.
    pub title: String,
    /// Its first paragraph.
    pub description: String,
    /// The algorithm against which tables compare all others, if not against each other.
    pub control: Option<String>,
    /// Small suites whose curves are drawn.
    pub examples: Vec<Example>,
    /// What is tested.
    pub claims: Vec<Claim>,
    /// The claims again, with other algorithms.
    pub variants: Vec<Variant>,
    /// What is drawn. Without any, there is a default set.
    pub figures: Vec<Figure>,
    /// The values that papers give.
    pub published: Vec<Published>,
}

/// For each dimension, the values to keep.
pub type Filter = IndexMap<String, Values>;

/// One value or a list of them, as `runs.csv` spells them.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Values(pub Vec<String>);

impl<'de> Deserialize<'de> for Values {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(match Value::deserialize(deserializer)? {
            Value::Array(values) => values.iter().map(spelled).collect(),
            value => vec![spelled(&value)],
        }))
    }
}

/// A factor's value as text, in which 1 and 1.0 are the same.
pub fn spelled(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}

/// A statement that the runs may bear out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    /// The statement, for people.
    pub text: String,
    /// The rule that decides it.
    pub kind: ClaimKind,
    /// A metric, `seconds` or `evaluations`. The first metric by default.
    pub value: Option<String>,
    /// The runs that it is about.
    #[serde(default, rename = "where")]
    pub filter: Filter,
    /// Further dimensions whose values are judged apart.
    #[serde(default)]
    pub each: Values,
    /// The algorithms that it is about.
    #[serde(default)]
    pub algorithms: Values,
    /// Their rivals: all the others but oracles by default.
    #[serde(default)]
    pub than: Values,
    /// The pairs that do not differ.
    #[serde(default)]
    pub except: Vec<[String; 2]>,
    /// The dimension along which something stays the same, or shrinks.
    pub across: Option<String>,
    /// How close two means must be to count as alike, in the value's own unit.
    pub margin: Option<f64>,
    /// How many times greater a spread or an exponent must be.
    pub factor: Option<f64>,
    /// It holds if it does in more than this share of the cases, and not only if it does in all.
    pub share: Option<f64>,
    /// Whether each subject is judged by paired tests, and not each group by LSD.
    #[serde(default = "paired_by_default")]
    pub paired: bool,
    /// What counts as one observation.
    #[serde(default)]
    pub unit: Unit,
}

impl Claim {
    /// Its margin, which is one point of a score by default.
    pub fn margin(&self) -> f64 {
        self.margin.unwrap_or(0.01)
    }

    /// Its factor, which is 1 by default.
    pub fn factor(&self) -> f64 {
        self.factor.unwrap_or(1.0)
    }
}

fn paired_by_default() -> bool {
    true
}

/// What counts as one observation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    /// A suite, a build or a change. Where there is only one, a repetition.
    #[default]
    Suite,
    /// A subject's mean.
    Subject,
}

/// The rule that decides a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ClaimKind {
    /// Each algorithm is significantly better than each rival.
    Better,
    /// Each is significantly better than each rival, or always equal to it.
    Best,
    /// Each is significantly worse than each rival, or always equal to it.
    Worst,
    /// The means are shown to be within a margin.
    Close,
    /// No two of the algorithms differ significantly, and all are shown to be within a margin.
    Alike,
    /// Every pair differs but the excepted ones.
    AllDiffer,
    /// The standard deviation is greater than each rival's.
    VariesMore,
    /// No pair's significant order is reversed along a dimension.
    SameRanking,
    /// The lead falls along a dimension.
    LeadShrinks,
    /// Time grows faster with the tests than with the elements.
    SizeDrivesTime,
}

impl ClaimKind {
    /// Whether it sets its algorithms against rivals.
    pub fn has_rivals(self) -> bool {
        !matches!(
            self,
            Self::Alike | Self::AllDiffer | Self::SameRanking | Self::SizeDrivesTime
        )
    }
}

/// The claims again, with other algorithms standing in for some.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    /// What the report calls it.
    pub name: String,
    /// For each replaced algorithm, its stand-in.
    pub replace: IndexMap<String, String>,
}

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

/// A small suite, written out, whose orders are drawn as coverage curves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Example {
    /// Its figure's name.
    pub name: String,
    /// The text below the figure.
    #[serde(default)]
    pub caption: String,
    /// It decides what the score is called.
    pub criterion: Option<String>,
    /// The elements that each test covers.
    pub tests: IndexMap<String, Vec<u16>>,
    /// The orders, as lists of the tests' names.
    pub orders: Vec<Vec<String>>,
}

impl Example {
    /// The coverage curve of each order.
    pub fn curves(&self) -> Vec<Vec<(f64, f64)>> {
        let rows = self
            .tests
            .values()
            .map(|row| row.iter().copied().map(u32::from));
        let suite = Suite::new(&Matrix::from_rows(1 << u16::BITS, rows), None);
        let curve = |names: &Vec<String>| {
            let order: Vec<Test> = names
                .iter()
                .filter_map(|name| self.tests.get_index_of(name))
                .collect();
            coverage_curve(&suite, &order, Objective::Apxc)
        };
        self.orders.iter().map(curve).collect()
    }
}

/// The values that one paper gives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Published {
    /// What the report calls the paper.
    pub name: String,
    /// The metric that they are values of.
    pub value: String,
    /// How the paper summarised its runs.
    pub statistic: Statistic,
    /// Each value, with the runs that it is about.
    pub values: Vec<(Filter, f64)>,
}

/// A summary of many runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Statistic {
    /// Their mean.
    #[default]
    Mean,
    /// Their median.
    Median,
}

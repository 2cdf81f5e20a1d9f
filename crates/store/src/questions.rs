//! What a spec asks of its report: claims to test and figures to draw.

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    pub text: String,
    pub kind: ClaimKind,
    /// A metric, `seconds` or `evaluations`. The first metric by default.
    pub value: Option<String>,
    #[serde(default, rename = "where")]
    pub filter: Filter,
    /// Dimensions whose values are judged apart, as groups and `suites` values always are.
    #[serde(default)]
    pub each: Values,
    #[serde(default)]
    pub algorithms: Values,
    /// The rivals of `algorithms`: all the others by default.
    #[serde(default)]
    pub than: Values,
    #[serde(default)]
    pub except: Vec<[String; 2]>,
    pub across: Option<String>,
    pub margin: Option<f64>,
    pub factor: Option<f64>,
    /// It holds if it does in more than this share of the cases, and not only if it does in all.
    pub share: Option<f64>,
    /// Whether differences are judged by Wilcoxon's test with Holm's correction, and not by LSD.
    #[serde(default)]
    pub paired: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ClaimKind {
    Better,
    Best,
    Worst,
    Close,
    Alike,
    AllDiffer,
    VariesMore,
    SameRanking,
    LeadShrinks,
    SizeDrivesTime,
}

/// The claims again, with other algorithms standing in for some.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    pub name: String,
    pub replace: IndexMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Figure {
    pub name: String,
    pub kind: FigureKind,
    #[serde(default)]
    pub caption: String,
    pub value: Option<String>,
    #[serde(default, rename = "where")]
    pub filter: Filter,
    pub rows: Option<String>,
    pub columns: Option<String>,
    pub x: Option<String>,
    pub scale: Option<Scale>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FigureKind {
    #[default]
    Boxplot,
    Means,
    TimeBySize,
    CriticalDifference,
    Coverage,
    Convergence,
    Landscape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scale {
    Linear,
    /// For a score, the logarithm of its distance from 100%.
    Log,
}

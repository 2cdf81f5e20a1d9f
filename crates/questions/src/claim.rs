//! Claims, and their ten kinds.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::filter::{Filter, Values};
use crate::unit::Unit;

/// A statement that the runs may bear out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    /// The statement, for people.
    pub text: String,
    /// The rule that decides it.
    #[serde(flatten)]
    pub kind: ClaimKind,
    /// A metric, `seconds` or `evaluations`. The first metric by default.
    pub value: Option<String>,
    /// The runs that it is about.
    #[serde(default, rename = "where")]
    pub filter: Filter,
    /// Further dimensions whose values are judged apart.
    #[serde(default)]
    pub each: Values,
    /// With a share, it need only hold in more than that share of the cases.
    pub share: Option<f64>,
    /// Whether each subject is judged by paired tests, and not each group by LSD.
    #[serde(default = "paired_by_default")]
    pub paired: bool,
    /// What counts as one observation.
    #[serde(default)]
    pub unit: Unit,
}

fn paired_by_default() -> bool {
    true
}

/// The rule that decides a claim, with the keys that only this rule takes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum ClaimKind {
    /// Each algorithm is significantly better than each rival.
    Better(Sides),
    /// Each is significantly better than each rival, or always equal to it.
    Best(Sides),
    /// Each is significantly worse than each rival, or always equal to it.
    Worst(Sides),
    /// Each mean is shown to be within the margin of each rival's.
    Close {
        #[serde(flatten)]
        sides: Sides,
        margin: Margin,
    },
    /// No two of the algorithms differ significantly, and all are shown to be within the margin.
    Alike { algorithms: Values, margin: Margin },
    /// Every pair differs, but the excepted ones are alike within the margin.
    AllDiffer {
        #[serde(default)]
        except: Vec<[String; 2]>,
        margin: Margin,
    },
    /// Each standard deviation is greater than each rival's, by the factor.
    VariesMore {
        #[serde(flatten)]
        sides: Sides,
        factor: Factor,
    },
    /// Along the dimension `across`, each pair keeps its winner or is alike within the margin.
    SameRanking { across: String, margin: Margin },
    /// The lead over each rival falls along the dimension `across`.
    LeadShrinks {
        #[serde(flatten)]
        sides: Sides,
        across: String,
    },
    /// Time grows faster with the tests than with the elements, by the factor.
    SizeDrivesTime { factor: Factor },
}

impl ClaimKind {
    /// Its algorithms and their rivals, if it sets some against others.
    pub fn sides(&self) -> Option<&Sides> {
        match self {
            Self::Better(sides)
            | Self::Best(sides)
            | Self::Worst(sides)
            | Self::Close { sides, .. }
            | Self::VariesMore { sides, .. }
            | Self::LeadShrinks { sides, .. } => Some(sides),
            _ => None,
        }
    }

    /// The dimension that it follows, if it follows one.
    pub fn across(&self) -> Option<&str> {
        match self {
            Self::SameRanking { across, .. } | Self::LeadShrinks { across, .. } => Some(across),
            _ => None,
        }
    }
}

/// Algorithms that are set against rivals.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sides {
    /// The algorithms that the claim is about.
    pub algorithms: Values,
    /// Their rivals. If none is named, all the others are, but for oracles.
    #[serde(default)]
    pub than: Values,
}

/// How close two means must be to count as alike, in the value's own unit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Margin(Option<f64>);

impl Margin {
    /// It is one point of a score by default.
    pub fn get(self) -> f64 {
        self.0.unwrap_or(0.01)
    }
}

/// How many times greater a spread or an exponent must be.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Factor(Option<f64>);

impl Factor {
    /// It is 1 by default.
    pub fn get(self) -> f64 {
        self.0.unwrap_or(1.0)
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

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json, to_value};

    use super::*;

    #[test]
    fn a_margin_that_is_left_out_or_stored_as_null_is_one_point() {
        let written = json!({ "text": "", "kind": "close", "algorithms": "a" });
        let stored = json!({
            "text": "", "kind": "close", "algorithms": ["a"], "than": [], "except": [],
            "across": null, "margin": null, "factor": null,
        });
        let claim: Claim = from_value(written).unwrap();
        assert!(matches!(claim.kind, ClaimKind::Close { margin, .. } if margin.get() == 0.01));
        assert_eq!(from_value::<Claim>(stored).unwrap(), claim);
        assert_eq!(
            from_value::<Claim>(to_value(&claim).unwrap()).unwrap(),
            claim
        );
    }

    #[test]
    fn a_trend_needs_its_dimension() {
        let claim = json!({ "text": "", "kind": "same-ranking" });
        assert!(from_value::<Claim>(claim).is_err());
    }
}

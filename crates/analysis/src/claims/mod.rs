//! A spec's claims, judged case by case from the runs.

mod contest;
mod rules;

use forerun_store::questions::{Claim, ClaimKind, Variant};
use rayon::prelude::*;
use serde::Serialize;

use crate::results::Results;
use crate::scope::{FAMILY, Scope};
use contest::Contest;

/// How many cases the evidence spells out.
const QUOTED: usize = 4;

#[derive(Serialize)]
pub struct Verdict {
    pub claim: String,
    /// `None` where these runs cannot tell.
    pub holds: Option<bool>,
    pub evidence: String,
}

impl Verdict {
    pub fn word(&self) -> &'static str {
        self.holds.map_or(
            "Not tested",
            |holds| if holds { "Holds" } else { "Does not hold" },
        )
    }
}

/// A claim in one scope.
struct Case {
    holds: bool,
    evidence: String,
}

pub fn judge_all(results: &Results, variant: Option<&Variant>) -> Vec<Verdict> {
    results
        .design
        .claims
        .par_iter()
        .map(|claim| judge(results, claim, variant))
        .collect()
}

fn judge(results: &Results, claim: &Claim, variant: Option<&Variant>) -> Verdict {
    let verdict = |holds, evidence: String| Verdict {
        claim: claim.text.clone(),
        holds,
        evidence,
    };
    let runs = entrants(results, claim, variant);
    let value = claim.value.as_deref().unwrap_or(match claim.kind {
        ClaimKind::SizeDrivesTime => "seconds",
        _ => results.design.metrics[0].name(),
    });
    let dimensions = dimensions(claim, &runs);
    let mut cases = Vec::new();
    for scope in runs.split(&dimensions) {
        let title = scope.title(&shown(&dimensions, &runs));
        let case = rules::apply(
            claim,
            &Contest::new(scope, value, claim.paired, variant),
            results,
        );
        cases.extend(case.map(|case| {
            match title.is_empty() {
                true => Case {
                    evidence: case
                        .evidence
                        .replacen("at the closest", "At the closest", 1),
                    ..case
                },
                false => Case {
                    evidence: format!("{title}: {}", case.evidence),
                    ..case
                },
            }
        }));
    }
    if cases.is_empty() {
        return verdict(
            None,
            "These runs lack the algorithms, suites or values that it needs.".into(),
        );
    }
    let held = cases.iter().filter(|case| case.holds).count();
    let holds = claim.share.map_or(held == cases.len(), |share| {
        held as f64 > share * cases.len() as f64
    });
    let telling: Vec<&str> = cases
        .iter()
        .filter(|case| case.holds == holds)
        .map(|case| &*case.evidence)
        .collect();
    let quoted = telling[..telling.len().min(QUOTED)].join(". ");
    let rest = if telling.len() > QUOTED {
        format!(". And {} more like these", telling.len() - QUOTED)
    } else {
        String::new()
    };
    let tally = if cases.len() > 1 {
        format!("True in {held} of {} cases. ", cases.len())
    } else {
        String::new()
    };
    verdict(Some(holds), format!("{tally}{quoted}{rest}."))
}

/// The runs that a claim is about, where `variant`'s stand-ins take their originals' places.
fn entrants<'a>(results: &'a Results, claim: &Claim, variant: Option<&Variant>) -> Scope<'a> {
    let design = results.design;
    let is_stand_in = |name: &str| {
        design
            .variants
            .iter()
            .flat_map(|other| other.replace.values())
            .any(|it| it == name)
    };
    Scope(results.series.iter().collect()).filtered(|place| {
        let name = place.algorithm.name.as_str();
        let role = contest::role(variant, name);
        let is_replaced = variant.is_some_and(|variant| variant.replace.contains_key(name));
        let takes_part = role != name || !(is_replaced || is_stand_in(name));
        let original = design
            .algorithms
            .iter()
            .find(|entry| entry.name == role)
            .unwrap_or(place.algorithm);
        takes_part
            && forerun_store::design::Place {
                algorithm: original,
                ..place
            }
            .passes(&claim.filter)
    })
}

/// The dimensions whose values are judged apart.
fn dimensions<'a>(claim: &'a Claim, runs: &Scope<'a>) -> Vec<&'a str> {
    let of_cells = match (claim.kind, claim.across.as_deref()) {
        (ClaimKind::SizeDrivesTime, _) => vec!["algorithm"],
        (_, Some("suites")) => vec!["group"],
        (_, across) => runs
            .cell_dimensions()
            .into_iter()
            .filter(|&dimension| Some(dimension) != across)
            .collect(),
    };
    of_cells
        .into_iter()
        .chain(claim.each.0.iter().map(String::as_str))
        .collect()
}

/// Those that name a case: the ones that vary, and not the group where the subject says more.
fn shown<'a>(dimensions: &[&'a str], runs: &Scope) -> Vec<&'a str> {
    let says_nothing = |dimension| {
        !runs.varies_in(dimension) || (dimension == "group" && dimensions.contains(&"subject"))
    };
    let mut shown: Vec<&str> = dimensions
        .iter()
        .copied()
        .filter(|dimension| !says_nothing(dimension))
        .collect();
    shown.sort_by_key(|&dimension| {
        (
            !["subject", "group"].contains(&dimension),
            dimension != FAMILY,
        )
    });
    shown
}

//! Splits a claim into its cases, and adds up their findings.

use forerun_store::design::Entry;
use forerun_store::dimension::Dimension;
use forerun_store::questions::{Claim, ClaimKind, Unit, Values, Variant};
use indexmap::IndexSet;
use rayon::prelude::*;

use super::contest::{Contest, role};
use super::rules;
use super::verdict::{Finding, Verdict};
use crate::comparison::Test;
use crate::quantity::Quantity;
use crate::results::POPULATION;
use crate::scope::Scope;

/// The most findings that one case adds to the evidence.
const MOST_FINDINGS: usize = 10;

pub fn judge_all(everything: &Scope, variant: Option<&Variant>) -> Vec<Verdict> {
    let judge_both_ways = |claim: &Claim| {
        let mut verdict = judge(everything, claim, variant);
        if !claim.paired
            && verdict
                .evidence
                .iter()
                .any(|finding| finding.test == Some(Test::Lsd))
        {
            verdict.paired = Some(
                judge(
                    everything,
                    &Claim {
                        paired: true,
                        ..claim.clone()
                    },
                    variant,
                )
                .into(),
            );
        }
        verdict
    };
    everything
        .design()
        .questions
        .claims
        .par_iter()
        .map(judge_both_ways)
        .collect()
}

fn judge(everything: &Scope, claim: &Claim, variant: Option<&Variant>) -> Verdict {
    let design = everything.design();
    let usual = if claim.kind == ClaimKind::SizeDrivesTime {
        Quantity::Seconds
    } else {
        Quantity::Score(design.metrics[0])
    };
    let quantity = Quantity::named(claim.value.as_deref(), design).unwrap_or(usual);
    let runs = entrants(everything, claim, variant);
    let dimensions = dimensions(claim, &runs);
    let shown = shown(&dimensions, &runs);

    let (mut outcomes, mut evidence, mut tests) = (Vec::new(), Vec::new(), IndexSet::new());
    for scope in runs.split(&dimensions) {
        let title = scope.title(&shown);
        let mut findings = rules::apply(claim, &Contest::new(scope, quantity, claim, variant));
        tests.extend(findings.iter().filter_map(|finding| finding.test));
        // A failure outweighs what could not be tested, and that outweighs what holds.
        let weight = |finding: &Finding| {
            [Some(false), None, Some(true)]
                .iter()
                .position(|holds| *holds == finding.holds)
        };
        findings.sort_by(|a, b| weight(a).cmp(&weight(b)).then(a.room.total_cmp(&b.room)));
        let outcome = findings[0].holds;
        findings.retain(|finding| finding.holds == outcome);
        findings.truncate(if outcome == Some(false) {
            MOST_FINDINGS
        } else {
            1
        });
        evidence.extend(findings.into_iter().map(|finding| Finding {
            case: title.clone(),
            ..finding
        }));
        outcomes.push(outcome);
    }
    let holds = tally(&outcomes, claim.share);
    evidence.sort_by_key(|finding| finding.holds != holds);
    let summary = format!("{} {}", method(claim, &tests), count(&outcomes));
    Verdict {
        claim: claim.text.clone(),
        holds,
        summary,
        paired: None,
        evidence,
    }
}

/// A claim is decided only if it would be whatever its untested cases showed.
fn tally(outcomes: &[Option<bool>], share: Option<f64>) -> Option<bool> {
    let is_enough = |held: usize| {
        share.map_or(held == outcomes.len(), |share| {
            held as f64 > share * outcomes.len() as f64
        })
    };
    let at_worst = is_enough(
        outcomes
            .iter()
            .filter(|&&outcome| outcome == Some(true))
            .count(),
    );
    let at_best = is_enough(
        outcomes
            .iter()
            .filter(|&&outcome| outcome != Some(false))
            .count(),
    );
    (at_worst == at_best && !outcomes.is_empty()).then_some(at_best)
}

fn count(outcomes: &[Option<bool>]) -> String {
    let [held, untested] = [Some(true), None].map(|wanted| {
        outcomes
            .iter()
            .filter(|&&outcome| outcome == wanted)
            .count()
    });
    match (outcomes.len(), untested) {
        (0, _) => "These runs lack its subjects, suites or algorithms.".into(),
        (1, _) => "There is one case.".into(),
        (cases, 0) => format!("True in {held} of {cases} cases."),
        (cases, _) => {
            format!("True in {held} of {cases} cases, and {untested} could not be tested.")
        }
    }
}

fn method(claim: &Claim, tests: &IndexSet<Test>) -> String {
    let name = |test: &Test| {
        format!(
            "{}{}",
            test.name(),
            if *test == Test::Lsd {
                ""
            } else {
                " with Holm's correction"
            }
        )
    };
    let how = match claim.kind {
        ClaimKind::Best | ClaimKind::Worst | ClaimKind::Close | ClaimKind::LeadShrinks => {
            "the means, without a test".into()
        }
        ClaimKind::VariesMore => "the standard deviations, without a test".into(),
        ClaimKind::SizeDrivesTime => return "By a least-squares fit, for each algorithm.".into(),
        _ if tests.is_empty() => return "No test was possible.".into(),
        _ => tests.iter().map(name).collect::<Vec<_>>().join(", and by "),
    };
    let unit = match (claim.unit, claim.paired) {
        (Unit::Subject, _) => "across subjects",
        (Unit::Suite, true) => "on each subject",
        (Unit::Suite, false) => "on each group",
    };
    format!("Judged {unit} by {how}.")
}

/// The runs that a claim is about, where `variant`'s stand-ins take their originals' places.
fn entrants<'a>(everything: &Scope<'a>, claim: &Claim, variant: Option<&Variant>) -> Scope<'a> {
    let design = everything.design();
    let stand_ins: Vec<&String> = design
        .questions
        .variants
        .iter()
        .flat_map(|other| other.replace.values())
        .collect();
    let takes_part = |entry: &&Entry| {
        let is_replaced = variant.is_some_and(|variant| variant.replace.contains_key(&entry.name));
        role(variant, &entry.name) != entry.name
            || !(is_replaced || stand_ins.contains(&&entry.name))
    };
    let mut filter = claim.filter.clone();
    let wanted = filter.shift_remove(Dimension::Algorithm.name());
    let is_wanted = |entry: &&Entry| {
        let original = design
            .algorithms
            .iter()
            .find(|other| other.name == role(variant, &entry.name))
            .unwrap_or(entry);
        wanted.as_ref().is_none_or(|wanted| {
            wanted.0.contains(&original.name) || wanted.0.contains(&original.family)
        })
    };
    let names = design
        .algorithms
        .iter()
        .filter(takes_part)
        .filter(is_wanted)
        .map(|entry| entry.name.clone());
    filter.insert(Dimension::Algorithm.name().into(), Values(names.collect()));
    everything.filtered(&filter)
}

/// The dimensions whose values are judged apart.
fn dimensions<'a>(claim: &'a Claim, runs: &Scope<'a>) -> Vec<Dimension<'a>> {
    let across = claim.across.as_deref().map(Dimension::named);
    let mut dimensions = match (claim.unit, claim.paired) {
        _ if claim.kind == ClaimKind::SizeDrivesTime => vec![Dimension::Algorithm],
        _ if across == Some(Dimension::Group) => Vec::new(),
        (Unit::Subject, _) => vec![POPULATION],
        (Unit::Suite, true) if across != Some(Dimension::Subject) => vec![Dimension::Subject],
        (Unit::Suite, _) if across == Some(Dimension::Subject) => vec![POPULATION],
        (Unit::Suite, _) => vec![Dimension::Group],
    };
    if claim.kind != ClaimKind::SizeDrivesTime && across != Some(Dimension::Suites) {
        dimensions.extend(
            runs.suites_dimensions()
                .into_iter()
                .filter(|&dimension| Some(dimension) != across),
        );
    }
    dimensions.extend(claim.each.0.iter().map(|name| Dimension::named(name)));
    Vec::from_iter(IndexSet::<_>::from_iter(dimensions))
}

/// Those that name a case: the ones that vary, and not the group where the subject says more.
fn shown<'a>(dimensions: &[Dimension<'a>], runs: &Scope) -> Vec<Dimension<'a>> {
    let mut shown = dimensions.to_vec();
    shown.retain(|&dimension| {
        runs.varies_in(dimension)
            && !(dimension == Dimension::Group && dimensions.contains(&Dimension::Subject))
    });
    shown.sort_by_key(|&dimension| dimension != Dimension::Subject);
    shown
}

//! Splits a claim into its cases, and adds up their findings.

use forerun_questions::{Claim, ClaimKind, Sides, Unit, Values, Variant};
use forerun_store::design::AlgorithmEntry;
use forerun_store::dimension::Dimension;
use indexmap::IndexSet;
use rayon::prelude::*;

use super::case::{ClaimCase, role};
use super::outcome::Outcome;
use super::rules;
use super::verdict::{ClaimVerdict, Finding};
use crate::quantity::Quantity;
use crate::scope::Scope;
use crate::series::POPULATION;
use crate::significance::StatisticalTest;

/// The most findings that one case adds to the evidence.
const MOST_FINDINGS: usize = 10;

pub fn judge_all(everything: &Scope, variant: Option<&Variant>) -> Vec<ClaimVerdict> {
    let judge_both_ways = |claim: &Claim| {
        let mut verdict = judge(everything, claim, variant);
        if !claim.paired {
            let mut paired = claim.clone();
            paired.paired = true;
            verdict.paired = Some(judge(everything, &paired, variant).into());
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

fn judge(everything: &Scope, claim: &Claim, variant: Option<&Variant>) -> ClaimVerdict {
    let design = everything.design();
    let usual = if matches!(claim.kind, ClaimKind::SizeDrivesTime { .. }) {
        Quantity::Seconds
    } else {
        Quantity::Score(design.metrics[0])
    };
    let quantity = Quantity::named(claim.value.as_deref(), design).unwrap_or(usual);
    let runs = claimed_runs(everything, claim, variant);
    let dimensions = dimensions(claim, &runs);
    let shown = shown(&dimensions, &runs);

    let (mut outcomes, mut evidence) = (Vec::new(), Vec::new());
    let (mut tests, mut claimed) = (IndexSet::new(), Vec::new());
    for scope in runs.split(&dimensions) {
        let title = scope.title(&shown);
        let mut findings = rules::apply(&ClaimCase::new(scope, quantity, claim, variant));
        for finding in &mut findings {
            tests.extend(finding.test);
            claimed.append(&mut finding.claimed);
            finding.case.clone_from(&title);
        }
        findings.sort_by(Finding::by_weight);
        let outcome = findings[0].outcome;
        findings.retain(|finding| finding.outcome == outcome);
        findings.truncate(match outcome {
            Outcome::Fails | Outcome::Inconclusive => MOST_FINDINGS,
            Outcome::Untested | Outcome::Holds => 1,
        });
        evidence.extend(findings);
        outcomes.push(outcome);
    }
    let outcome = Outcome::of_cases(&outcomes, claim.share);
    evidence.sort_by(Finding::by_weight);
    evidence.sort_by_key(|finding| finding.outcome != outcome);
    ClaimVerdict {
        claim: claim.text.clone(),
        outcome,
        summary: format!("{} {}", method(claim, &tests, &outcomes), count(&outcomes)),
        paired: None,
        evidence,
        claimed,
    }
}

fn count(outcomes: &[Outcome]) -> String {
    let mut text = match outcomes.len() {
        0 => return "These runs lack its subjects, suites or algorithms.".into(),
        1 => return "There is one case.".into(),
        cases => format!(
            "True in {} of {cases} cases",
            Outcome::Holds.count_in(outcomes)
        ),
    };
    for (outcome, word) in [
        (Outcome::Fails, "false"),
        (Outcome::Inconclusive, "inconclusive"),
        (Outcome::Untested, "not tested"),
    ] {
        if outcomes.contains(&outcome) {
            text += &format!(", {word} in {}", outcome.count_in(outcomes));
        }
    }
    text + "."
}

fn method(claim: &Claim, tests: &IndexSet<StatisticalTest>, outcomes: &[Outcome]) -> String {
    let name = |test: &StatisticalTest| match test {
        StatisticalTest::Lsd => test.name().into(),
        _ => format!("{} with Holm's correction", test.name()),
    };
    let how = match claim.kind {
        ClaimKind::SizeDrivesTime { .. } => {
            return "By a least-squares fit, for each algorithm.".into();
        }
        _ if !tests.is_empty() => tests.iter().map(name).collect::<Vec<_>>().join(", and by "),
        _ if outcomes.iter().all(|&case| case == Outcome::Untested) => {
            return "No test was possible.".into();
        }
        ClaimKind::VariesMore { .. } => "the standard deviations, without a test".into(),
        _ => "the means, without a test".into(),
    };
    let unit = match (claim.unit, claim.paired) {
        (Unit::Subject, _) => "across subjects",
        (Unit::Suite, true) => "on each subject",
        (Unit::Suite, false) => "on each group",
    };
    format!("Judged {unit} by {how}.")
}

/// The runs that a claim is about, with `variant`'s stand-ins in place of their originals.
/// All other algorithms are left out here, so that adding one to a spec changes no verdict.
fn claimed_runs<'a>(everything: &Scope<'a>, claim: &Claim, variant: Option<&Variant>) -> Scope<'a> {
    let design = everything.design();
    let stand_ins: Vec<&String> = design
        .questions
        .variants
        .iter()
        .flat_map(|other| other.replace.values())
        .collect();
    let takes_part = |entry: &&AlgorithmEntry| {
        let is_replaced = variant.is_some_and(|variant| variant.replace.contains_key(&entry.name));
        role(variant, &entry.name) != entry.name
            || !(is_replaced || stand_ins.contains(&&entry.name))
    };
    let mut filter = claim.filter.clone();
    let wanted = filter.shift_remove(Dimension::Algorithm.name());
    let is_wanted = |entry: &&AlgorithmEntry| {
        let original = design
            .algorithms
            .iter()
            .find(|other| other.name == role(variant, &entry.name))
            .unwrap_or(entry);
        let Some(wanted) = &wanted else {
            return is_named(claim, original);
        };
        // LSD pools the variance of all the algorithms that `where` lists.
        (wanted.0.contains(&original.name) || wanted.0.contains(&original.family))
            && (is_named(claim, original) || !claim.paired)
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

/// Whether the claim is about this algorithm. Without `than`, all but the oracles are rivals.
fn is_named(claim: &Claim, entry: &AlgorithmEntry) -> bool {
    let has = |names: &Values| names.0.contains(&entry.name);
    match (&claim.kind, claim.kind.sides()) {
        (ClaimKind::Alike { algorithms, .. }, _) => has(algorithms),
        (_, Some(Sides { algorithms, than })) => {
            has(algorithms) || has(than) || (than.0.is_empty() && !entry.is_oracle)
        }
        _ => true,
    }
}

/// The dimensions whose values are judged apart.
fn dimensions<'a>(claim: &'a Claim, runs: &Scope<'a>) -> Vec<Dimension<'a>> {
    let across = claim.kind.across().map(Dimension::named);
    let is_about_growth = matches!(claim.kind, ClaimKind::SizeDrivesTime { .. });
    let mut dimensions = match (claim.unit, claim.paired) {
        _ if is_about_growth => vec![Dimension::Algorithm],
        _ if across == Some(Dimension::Group) => Vec::new(),
        (Unit::Subject, _) => vec![POPULATION],
        (Unit::Suite, true) if across != Some(Dimension::Subject) => vec![Dimension::Subject],
        (Unit::Suite, _) if across == Some(Dimension::Subject) => vec![POPULATION],
        (Unit::Suite, _) => vec![Dimension::Group],
    };
    if !is_about_growth && across != Some(Dimension::Suites) {
        dimensions.extend(
            runs.suites_dimensions()
                .into_iter()
                .filter(|&dimension| Some(dimension) != across),
        );
    }
    dimensions.extend(claim.each.0.iter().map(|name| Dimension::named(name)));
    Vec::from_iter(IndexSet::<_>::from_iter(dimensions))
}

/// The dimensions in a case's title: those that vary, but not the group if the subject is there.
fn shown<'a>(dimensions: &[Dimension<'a>], runs: &Scope) -> Vec<Dimension<'a>> {
    let mut shown = dimensions.to_vec();
    shown.retain(|&dimension| {
        runs.varies_in(dimension)
            && !(dimension == Dimension::Group && dimensions.contains(&Dimension::Subject))
    });
    shown.sort_by_key(|&dimension| dimension != Dimension::Subject);
    shown
}

//! The claims that follow pairs of algorithms along a dimension.

use forerun_store::dimension::Dimension;

use super::case::{ClaimCase, Pair};
use super::contrast::{Contrast, corrected};
use super::outcome::Outcome;
use super::verdict::Finding;
use crate::significance::Sample;
use crate::stats::mean;

const ONE_VALUE: &str = "there is only one value to compare across";
const MISSING: &str = "an algorithm is missing";

/// The same pairs, by their positions in one part of the case.
fn in_part(case: &ClaimCase, part: &ClaimCase, pairs: &[Pair]) -> Option<Vec<Pair>> {
    let find = |&(a, b): &Pair| part.find(case.name(a)).zip(part.find(case.name(b)));
    pairs.iter().map(find).collect()
}

pub fn same_ranking(
    case: &ClaimCase,
    pairs: &[Pair],
    across: Dimension,
    margin: f64,
) -> Vec<Finding> {
    let parts = case.across(across);
    if parts.len() < 2 {
        return vec![Finding::untested(ONE_VALUE)];
    }
    let mut by_pair = Vec::from_iter(pairs.iter().map(|_| Vec::new()));
    for part in &parts {
        let Some(pairs) = in_part(case, part, pairs) else {
            return vec![Finding::untested(MISSING)];
        };
        for (contrasts, mut contrast) in by_pair.iter_mut().zip(part.contrasts(&pairs)) {
            contrast.values += &format!(" for {}", part.comparison.scope.title(&[across]));
            contrasts.push(contrast);
        }
    }
    let judge = |contrasts: &Vec<Contrast>| keeps_its_order(case, contrasts, margin);
    by_pair.iter().map(judge).collect()
}

/// A pair fails if one of the two is significantly better in one part and worse in another. It
/// holds if each part shows the same winner, or shows that the two are alike.
fn keeps_its_order(case: &ClaimCase, parts: &[Contrast], margin: f64) -> Finding {
    let better = case.comparison.quantity.direction();
    let win = |part: &Contrast, sign: f64| {
        Some(part.has_sign(sign)).filter(|finding| finding.outcome == Outcome::Holds)
    };
    let mut findings = Vec::new();
    for part in parts {
        let won = win(part, better).or_else(|| win(part, -better));
        findings.push(won.unwrap_or_else(|| {
            let mut finding = part.is_alike(margin);
            // The two differ, but the ranks and the means name different winners.
            if finding.outcome == Outcome::Fails {
                finding.outcome = if case.claim.paired {
                    Outcome::Inconclusive
                } else {
                    Outcome::Holds
                };
            }
            finding
        }));
    }
    let claimed = findings
        .iter()
        .flat_map(|one| one.claimed.clone())
        .collect();
    let first_win = |sign: f64| parts.iter().find_map(|part| win(part, sign));
    let shown = match first_win(better).zip(first_win(-better)) {
        Some((here, there)) => Finding {
            values: format!(
                "the first wins by {}, and loses by {}",
                here.values, there.values
            ),
            outcome: Outcome::Fails,
            room: -there.room.min(here.room),
            ..there
        },
        None => {
            let weakest = findings.into_iter().min_by(Finding::by_weight);
            weakest.unwrap_or_default()
        }
    };
    Finding { claimed, ..shown }
}

/// Each step along the dimension has a finding for each pair, and all are corrected together.
pub fn lead_shrinks(case: &ClaimCase, pairs: &[Pair], across: Dimension) -> Vec<Finding> {
    let parts = case.across(across);
    if parts.len() < 2 {
        return vec![Finding::untested(ONE_VALUE)];
    }
    let mut falls = Vec::new();
    for [before, after] in parts.array_windows() {
        let are_paired = before.comparison.shares_units_with(&after.comparison);
        for &pair in pairs {
            let [Some(earlier), Some(later)] = [before, after].map(|one| leads(case, one, pair))
            else {
                return vec![Finding::untested(MISSING)];
            };
            let step = |part: &ClaimCase, leads: &Sample| {
                let lead = mean(leads.values.iter().copied()).unwrap_or_default();
                let at = part.comparison.scope.title(&[across]);
                format!("{} at {at}", case.comparison.quantity.amount(lead))
            };
            let (from, to) = (step(before, &earlier), step(after, &later));
            falls.push(Contrast {
                values: format!("a lead of {from} against {to}"),
                ..case.contrast_of(pair, [&earlier, &later], are_paired)
            });
        }
    }
    let falls = corrected(falls);
    falls.iter().map(Contrast::is_above_zero).collect()
}

/// How much better the first of a pair is, in each observation of one part.
fn leads(case: &ClaimCase, part: &ClaimCase, pair: Pair) -> Option<Sample> {
    let (a, b) = in_part(case, part, &[pair])?[0];
    let [a, b] = [a, b].map(|one| part.comparison.sample(one));
    let better = part.comparison.quantity.direction();
    let lead = |(a, b): (&f64, &f64)| better * (a - b);
    Some(Sample {
        values: a.values.iter().zip(&b.values).map(lead).collect(),
        is_constant: a.is_constant && b.is_constant,
    })
}

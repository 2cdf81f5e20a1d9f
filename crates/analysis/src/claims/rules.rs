//! What each kind of claim asks of one case. The case holds if all its findings do.

use forerun_questions::ClaimKind;
use forerun_store::dimension::Dimension;
use indexmap::IndexSet;

use super::case::{ClaimCase, Pair};
use super::contrast::{Contrast, corrected};
use super::growth::size_drives_time;
use super::trends::{lead_shrinks, same_ranking};
use super::verdict::Finding;
use crate::comparison::pairs;
use crate::significance::Sample;
use crate::stats::{deviation, mean};

pub fn apply(case: &ClaimCase) -> Vec<Finding> {
    findings(case)
        .filter(|findings| !findings.is_empty())
        .unwrap_or_else(|| vec![Finding::untested("these runs lack its algorithms")])
}

fn findings(case: &ClaimCase) -> Option<Vec<Finding>> {
    let pairs = named_pairs(case)?;
    let better = case.comparison.quantity.direction();
    let of_means = |rule: &dyn Fn(&Contrast) -> Finding| {
        Vec::from_iter(case.contrasts(&pairs).iter().map(rule))
    };
    Some(match &case.claim.kind {
        ClaimKind::Better(_) => of_means(&|contrast| contrast.has_sign(better)),
        ClaimKind::Best(_) => of_means(&|contrast| contrast.has_sign_or_none(better)),
        ClaimKind::Worst(_) => of_means(&|contrast| contrast.has_sign_or_none(-better)),
        ClaimKind::Alike { margin, .. } => of_means(&|contrast| contrast.is_alike(margin.get())),
        ClaimKind::AllDiffer { except, margin } => all_differ(case, &pairs, except, margin.get())?,
        ClaimKind::Close { margin, .. } => close(case, &pairs, margin.get()),
        ClaimKind::VariesMore { factor, .. } => varies_more(case, &pairs, factor.get()),
        ClaimKind::LeadShrinks { across, .. } => {
            lead_shrinks(case, &pairs, Dimension::named(across))
        }
        ClaimKind::SameRanking { across, margin } => {
            same_ranking(case, &pairs, Dimension::named(across), margin.get())
        }
        ClaimKind::SizeDrivesTime { factor } => vec![size_drives_time(case, factor.get())],
    })
}

/// The pairs that the claim is about. Its tests are corrected for these and no others.
fn named_pairs(case: &ClaimCase) -> Option<Vec<Pair>> {
    let kind = &case.claim.kind;
    let find_all = |names: &[String]| -> Option<IndexSet<usize>> {
        names.iter().map(|name| case.find(name)).collect()
    };
    if let ClaimKind::Alike { algorithms, .. } = kind {
        let own = find_all(&algorithms.0)?;
        return Some(pairs(own.len()).map(|(a, b)| (own[a], own[b])).collect());
    }
    let Some(sides) = kind.sides() else {
        return Some(pairs(case.len()).collect());
    };
    let (own, mut rivals) = (find_all(&sides.algorithms.0)?, find_all(&sides.than.0)?);
    if rivals.is_empty() {
        rivals.extend(
            (0..case.len()).filter(|other| !own.contains(other) && !case.is_oracle(*other)),
        );
    }
    let mut named = Vec::new();
    for &algorithm in &own {
        let others = rivals.iter().filter(|&&rival| rival != algorithm);
        named.extend(others.map(|&rival| (algorithm, rival)));
    }
    Some(named)
}

fn all_differ(
    case: &ClaimCase,
    pairs: &[Pair],
    except: &[[String; 2]],
    margin: f64,
) -> Option<Vec<Finding>> {
    let find = |[a, b]: &[String; 2]| case.find(a).zip(case.find(b));
    let excepted: Vec<Pair> = except.iter().map(find).collect::<Option<_>>()?;
    let mut findings = Vec::new();
    for (&(a, b), contrast) in pairs.iter().zip(case.contrasts(pairs)) {
        let mut finding = contrast.is_alike(margin);
        if excepted.contains(&(a, b)) || excepted.contains(&(b, a)) {
            finding.about += ", said not to differ";
        } else {
            finding.about += ", said to differ";
            (finding.outcome, finding.room) = (finding.outcome.opposite(), -finding.room);
        }
        findings.push(finding);
    }
    Some(findings)
}

fn close(case: &ClaimCase, pairs: &[Pair], margin: f64) -> Vec<Finding> {
    let beyond = |&pair: &Pair| case.contrast(pair).beyond(margin);
    let contrasts = corrected(pairs.iter().map(beyond).collect());
    Vec::from_iter(contrasts.iter().map(|contrast| contrast.is_close(margin)))
}

/// Levene's test on squares: a variance is the mean of squared distances from the mean, so two
/// variances are compared as two means are.
fn varies_more(case: &ClaimCase, pairs: &[Pair], factor: f64) -> Vec<Finding> {
    let comparison = &case.comparison;
    let quantity = comparison.quantity;
    let (mut centres, mut deviations, mut corrections) = (Vec::new(), Vec::new(), Vec::new());
    for algorithm in &comparison.algorithms {
        let runs = algorithm.runs(quantity);
        let Some((centre, deviation)) = mean(runs.iter().copied()).zip(deviation(&runs)) else {
            return vec![Finding::untested("too few runs")];
        };
        centres.push(centre);
        deviations.push(deviation);
        corrections.push(runs.len() as f64 / (runs.len() - 1) as f64);
    }
    let squares =
        comparison.samples_of(|one, value| corrections[one] * (value - centres[one]).powi(2));
    let contrast = |&pair @ (a, b): &Pair| {
        // Dividing a² − b² by a + b gives the difference of the deviations themselves.
        let sum = (deviations[a] + factor * deviations[b]).max(f64::MIN_POSITIVE);
        let scaled = |one: usize, weight: f64| Sample {
            values: Vec::from_iter(squares[one].iter().map(|square| weight * square / sum)),
            ..comparison.sample(one)
        };
        let samples = [&scaled(a, 1.0), &scaled(b, factor * factor)];
        let mut contrast = case.contrast_of(pair, samples, comparison.shares_units());
        let [of_a, of_b] = [a, b].map(|one| quantity.amount(deviations[one]));
        contrast.values = if factor == 1.0 {
            format!("standard deviation {of_a} against {of_b}")
        } else {
            format!("standard deviation {of_a} against {factor} × {of_b}")
        };
        contrast.beyond(0.0)
    };
    let contrasts = corrected(pairs.iter().map(contrast).collect());
    contrasts.iter().map(Contrast::is_above_zero).collect()
}

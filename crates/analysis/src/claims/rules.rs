//! What each kind of claim asks of one case. The case holds if all its findings do.

use forerun_store::dimension::Dimension;
use forerun_store::questions::ClaimKind;
use indexmap::IndexSet;

use super::contest::{Contest, Pair};
use super::contrast::{Contrast, corrected};
use super::verdict::Finding;
use super::{growth, trends};
use crate::comparison::pairs;
use crate::significance::Sample;
use crate::stats::{deviation, mean};

pub fn apply(contest: &Contest) -> Vec<Finding> {
    findings(contest)
        .filter(|findings| !findings.is_empty())
        .unwrap_or_else(|| vec![Finding::untested("these runs lack its algorithms")])
}

fn findings(contest: &Contest) -> Option<Vec<Finding>> {
    let (claim, pairs) = (contest.claim, named_pairs(contest)?);
    let (better, margin) = (contest.comparison.quantity.direction(), claim.margin());
    let across = claim.across.as_deref().map(Dimension::named);
    let of_means = |rule: &dyn Fn(&Contrast) -> Finding| {
        Vec::from_iter(contest.contrasts(&pairs).iter().map(rule))
    };
    Some(match claim.kind {
        ClaimKind::Better => of_means(&|contrast| contrast.has_sign(better)),
        ClaimKind::Best => of_means(&|contrast| contrast.has_sign_or_none(better)),
        ClaimKind::Worst => of_means(&|contrast| contrast.has_sign_or_none(-better)),
        ClaimKind::Alike => of_means(&|contrast| contrast.is_alike(margin)),
        ClaimKind::AllDiffer => all_differ(contest, &pairs)?,
        ClaimKind::Close => close(contest, &pairs),
        ClaimKind::VariesMore => varies_more(contest, &pairs),
        ClaimKind::LeadShrinks => trends::lead_shrinks(contest, &pairs, across?),
        ClaimKind::SameRanking => trends::same_ranking(contest, &pairs, across?),
        ClaimKind::SizeDrivesTime => vec![growth::size_drives_time(contest)],
    })
}

/// The pairs that the claim is about. Its tests are corrected for these and no others.
fn named_pairs(contest: &Contest) -> Option<Vec<Pair>> {
    let claim = contest.claim;
    let find_all = |names: &[String]| -> Option<IndexSet<usize>> {
        names.iter().map(|name| contest.find(name)).collect()
    };
    let (own, mut rivals) = (find_all(&claim.algorithms.0)?, find_all(&claim.than.0)?);
    if own.is_empty() && !claim.kind.has_rivals() {
        return Some(pairs(contest.len()).collect());
    }
    if claim.kind == ClaimKind::Alike {
        return Some(pairs(own.len()).map(|(a, b)| (own[a], own[b])).collect());
    }
    if rivals.is_empty() {
        rivals.extend(
            (0..contest.len()).filter(|other| !own.contains(other) && !contest.is_oracle(*other)),
        );
    }
    let mut named = Vec::new();
    for &algorithm in &own {
        let others = rivals.iter().filter(|&&rival| rival != algorithm);
        named.extend(others.map(|&rival| (algorithm, rival)));
    }
    Some(named)
}

fn all_differ(contest: &Contest, pairs: &[Pair]) -> Option<Vec<Finding>> {
    let find = |[a, b]: &[String; 2]| contest.find(a).zip(contest.find(b));
    let excepted: Option<Vec<Pair>> = contest.claim.except.iter().map(find).collect();
    let excepted = excepted?;
    let mut findings = Vec::new();
    for (&(a, b), contrast) in pairs.iter().zip(contest.contrasts(pairs)) {
        let mut finding = contrast.is_alike(contest.claim.margin());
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

fn close(contest: &Contest, pairs: &[Pair]) -> Vec<Finding> {
    let margin = contest.claim.margin();
    let beyond = |&pair: &Pair| contest.contrast(pair).beyond(margin);
    let contrasts = corrected(pairs.iter().map(beyond).collect());
    Vec::from_iter(contrasts.iter().map(|contrast| contrast.is_close(margin)))
}

/// Levene's test on squares: a variance is the mean of squared distances from the mean, so two
/// variances are compared as two means are.
fn varies_more(contest: &Contest, pairs: &[Pair]) -> Vec<Finding> {
    let (comparison, factor) = (&contest.comparison, contest.claim.factor());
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
        let mut contrast = contest.contrast_of(pair, samples, comparison.shares_units());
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

//! What each kind of claim asks of one case. The case holds if all its findings do.

use forerun_store::dimension::Dimension;
use forerun_store::questions::{Claim, ClaimKind};

use super::contest::{Contest, Pair};
use super::verdict::Finding;
use crate::comparison::pairs;
use crate::quantity::Quantity;
use crate::stats::{deviation, slopes};
use crate::words::fixed;

pub fn apply(claim: &Claim, contest: &Contest) -> Vec<Finding> {
    let against_rivals = |judge: &dyn Fn(Pair) -> Finding| {
        Some(matches(claim, contest)?.into_iter().map(judge).collect())
    };
    let across = claim.across.as_deref().map(Dimension::named);
    let findings: Option<Vec<Finding>> = match claim.kind {
        ClaimKind::Better => against_rivals(&|pair| contest.wins(pair)),
        ClaimKind::Best => against_rivals(&|pair| contest.by_means(pair, |lead| lead)),
        ClaimKind::Worst => against_rivals(&|pair| contest.by_means(pair, |lead| -lead)),
        ClaimKind::Close => against_rivals(&|pair| {
            contest.by_means(pair, |lead| claim.margin.unwrap_or_default() - lead.abs())
        }),
        ClaimKind::VariesMore => against_rivals(&|pair| varies_more(claim, contest, pair)),
        ClaimKind::LeadShrinks => across.and_then(|across| {
            let parts = contest.across(across);
            against_rivals(&|pair| lead_shrinks(contest, &parts, across, pair))
        }),
        ClaimKind::Alike => alike(claim, contest),
        ClaimKind::AllDiffer => all_differ(claim, contest),
        ClaimKind::SameRanking => across.map(|across| same_ranking(contest, across)),
        ClaimKind::SizeDrivesTime => Some(vec![size_drives_time(claim, contest)]),
    };
    findings
        .filter(|findings| !findings.is_empty())
        .unwrap_or_else(|| vec![Finding::untested("these runs lack its algorithms")])
}

fn find_all(contest: &Contest, names: &[String]) -> Option<Vec<usize>> {
    names.iter().map(|name| contest.find(name)).collect()
}

/// Each of the claim's algorithms against each of its rivals.
fn matches(claim: &Claim, contest: &Contest) -> Option<Vec<Pair>> {
    let own = find_all(contest, &claim.algorithms.0)?;
    let mut rivals = find_all(contest, &claim.than.0)?;
    if rivals.is_empty() {
        rivals.extend(
            (0..contest.len()).filter(|other| !own.contains(other) && !contest.is_oracle(*other)),
        );
    }
    let mut matches = Vec::new();
    for &algorithm in &own {
        matches.extend(
            rivals
                .iter()
                .filter(|&&rival| rival != algorithm)
                .map(|&rival| (algorithm, rival)),
        );
    }
    Some(matches)
}

fn alike(claim: &Claim, contest: &Contest) -> Option<Vec<Finding>> {
    let named = find_all(contest, &claim.algorithms.0)?;
    Some(
        pairs(named.len())
            .map(|(a, b)| contest.differs((named[a], named[b]), false))
            .collect(),
    )
}

fn all_differ(claim: &Claim, contest: &Contest) -> Option<Vec<Finding>> {
    let find = |[a, b]: &[String; 2]| contest.find(a).zip(contest.find(b));
    let excepted: Vec<Pair> = claim.except.iter().map(find).collect::<Option<_>>()?;
    let judge = |(a, b): Pair| {
        let is_excepted = excepted.contains(&(a, b)) || excepted.contains(&(b, a));
        let mut finding = contest.differs((a, b), !is_excepted);
        finding.about += if is_excepted {
            ", said not to differ"
        } else {
            ", said to differ"
        };
        finding
    };
    Some(pairs(contest.len()).map(judge).collect())
}

fn varies_more(claim: &Claim, contest: &Contest, pair @ (a, b): Pair) -> Finding {
    let quantity = contest.comparison.quantity;
    let [Some(of_a), Some(of_b)] =
        [a, b].map(|one| deviation(&contest.comparison.algorithms[one].runs(quantity)))
    else {
        return Finding::untested("too few runs");
    };
    let room = of_a - claim.factor.unwrap_or(1.0) * of_b;
    let values = format!(
        "standard deviation {} against {}",
        quantity.amount(of_a),
        quantity.amount(of_b)
    );
    Finding {
        about: contest.about(pair),
        values,
        holds: Some(room > 0.0),
        room,
        ..Finding::default()
    }
}

/// The same two algorithms, by their positions in one part of the contest.
fn in_part(contest: &Contest, part: &Contest, (a, b): Pair) -> Option<Pair> {
    part.find(contest.name(a)).zip(part.find(contest.name(b)))
}

/// Fails where one algorithm is significantly better than another here, and worse there.
fn same_ranking(contest: &Contest, across: Dimension) -> Vec<Finding> {
    let parts = contest.across(across);
    if parts.len() < 2 {
        return vec![Finding::untested(
            "there is only one value to compare across",
        )];
    }
    let judge = |(a, b): Pair| {
        let wins = |pair: Pair| -> Vec<Finding> {
            let in_one = |part: &Contest| {
                let mut finding = in_part(contest, part, pair)
                    .map_or(Finding::untested("an algorithm is missing"), |pair| {
                        part.wins(pair)
                    });
                finding.values += &format!(" for {}", part.comparison.scope.title(&[across]));
                finding
            };
            parts.iter().map(in_one).collect()
        };
        let (forward, backward) = (wins((a, b)), wins((b, a)));
        let first_win = |findings: &[Finding]| {
            findings
                .iter()
                .find(|finding| finding.holds == Some(true))
                .map(|finding| finding.values.clone())
        };
        let obstacle = forward.iter().find_map(|finding| finding.obstacle);
        let (holds, values, obstacle) = match first_win(&forward).zip(first_win(&backward)) {
            Some((here, there)) => (
                Some(false),
                format!("the first wins by {here}, and the second by {there}"),
                None,
            ),
            None => (
                obstacle.is_none().then_some(true),
                "they never change places significantly".into(),
                obstacle,
            ),
        };
        Finding {
            about: contest.about((a, b)),
            values,
            holds,
            obstacle,
            test: forward[0].test,
            n: forward[0].n,
            ..Finding::default()
        }
    };
    pairs(contest.len()).map(judge).collect()
}

fn lead_shrinks(contest: &Contest, parts: &[Contest], across: Dimension, pair: Pair) -> Finding {
    let leads: Option<Vec<f64>> = parts
        .iter()
        .map(|part| part.lead(in_part(contest, part, pair)?))
        .collect();
    let leads = leads.unwrap_or_default();
    let Some(least_fall) = leads
        .array_windows()
        .map(|[before, after]| before - after)
        .reduce(f64::min)
    else {
        return Finding::untested("it needs scores at two values or more");
    };
    let step = |(&lead, part): (&f64, &Contest)| {
        format!(
            "{} at {}",
            contest.comparison.quantity.amount(lead),
            part.comparison.scope.title(&[across])
        )
    };
    let values = format!(
        "a lead of {}",
        leads
            .iter()
            .zip(parts)
            .map(step)
            .collect::<Vec<_>>()
            .join(", ")
    );
    Finding {
        about: contest.about(pair),
        values,
        holds: Some(least_fall > 0.0),
        room: least_fall,
        ..Finding::default()
    }
}

/// Fits time = c × tests^a × elements^b to one algorithm's runs, and compares the exponents.
fn size_drives_time(claim: &Claim, contest: &Contest) -> Finding {
    let scope = &contest.comparison.scope;
    let mut points = Vec::new();
    for series in scope.series() {
        let Some(size) = scope
            .results
            .size(&series.key.cell.subject, series.key.criterion)
        else {
            continue;
        };
        let times = scope.by_suite(series, contest.comparison.quantity);
        for (tests, time) in scope
            .by_suite(series, Quantity::Tests)
            .into_iter()
            .zip(times)
        {
            let point = [
                tests.unwrap_or_default(),
                size.covered as f64,
                time.unwrap_or_default(),
            ]
            .map(f64::ln);
            points.extend(
                Some(point).filter(|point| point.iter().all(|coordinate| coordinate.is_finite())),
            );
        }
    }
    let Some([of_tests, of_elements]) = slopes(&points) else {
        return Finding::untested("the sizes of its suites and programs do not vary apart");
    };
    let caveat = if scope.algorithm().groups.is_empty() {
        ""
    } else {
        ", with settings that differ by group"
    };
    Finding {
        values: format!(
            "time grows as tests^{} × elements^{}{caveat}",
            fixed(of_tests, 1),
            fixed(of_elements, 1)
        ),
        n: Some(points.len()),
        holds: Some(of_tests > claim.factor.unwrap_or(1.0) * of_elements.max(0.0)),
        ..Finding::default()
    }
}

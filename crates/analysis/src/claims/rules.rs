//! What each kind of claim asks of one scope. `None` means that the scope cannot tell.

use forerun_store::questions::{Claim, ClaimKind};

use super::Case;
use super::contest::Contest;
use crate::results::Results;
use crate::scope::pairs;
use crate::stats::{deviation, slopes};
use crate::words::{self, fixed};

type Pair = (usize, usize);

pub fn apply(claim: &Claim, contest: &Contest, results: &Results) -> Option<Case> {
    let lead = |(a, b): Pair| contest.lead(a, b);
    let means = |(a, b): Pair| contest.means(a, b);
    let test = |(a, b): Pair| contest.test(a, b);
    let matches = || matches(claim, contest);
    match claim.kind {
        ClaimKind::Better => {
            let wins = |(a, b): Pair| {
                Some(contest.lead(a, b)? > 0.0 && contest.differ(a, b).unwrap_or(true))
            };
            every(matches()?, wins, lead, test)
        }
        ClaimKind::Best => every(matches()?, |pair| Some(lead(pair)? >= 0.0), lead, means),
        ClaimKind::Worst => every(
            matches()?,
            |pair| Some(lead(pair)? <= 0.0),
            |pair| Some(-lead(pair)?),
            means,
        ),
        ClaimKind::Close => {
            let room = |pair| Some(claim.margin? - lead(pair)?.abs());
            every(matches()?, |pair| Some(room(pair)? >= 0.0), room, means)
        }
        ClaimKind::Alike => {
            let named: Vec<usize> = claim
                .algorithms
                .0
                .iter()
                .map(|name| contest.find(name))
                .collect::<Option<_>>()?;
            let among = pairs(named.len())
                .map(|(a, b)| (named[a], named[b]))
                .collect();
            every(
                among,
                |(a, b)| Some(!contest.differ(a, b)?),
                |pair| Some(-lead(pair)?.abs()),
                test,
            )
        }
        ClaimKind::AllDiffer => all_differ(claim, contest),
        ClaimKind::VariesMore => varies_more(claim, contest),
        ClaimKind::SameRanking => same_ranking(contest, claim.across.as_deref()?),
        ClaimKind::LeadShrinks => lead_shrinks(claim, contest),
        ClaimKind::SizeDrivesTime => size_drives_time(claim, contest, results),
    }
}

/// Each of the claim's algorithms against each of its rivals.
fn matches(claim: &Claim, contest: &Contest) -> Option<Vec<Pair>> {
    let find = |names: &[String]| {
        names
            .iter()
            .map(|name| contest.find(name))
            .collect::<Option<Vec<usize>>>()
    };
    let (own, mut rivals) = (find(&claim.algorithms.0)?, find(&claim.than.0)?);
    if rivals.is_empty() {
        rivals.extend((0..contest.algorithms.len()).filter(|algorithm| !own.contains(algorithm)));
    }
    Some(
        own.iter()
            .flat_map(|&a| rivals.iter().map(move |&b| (a, b)))
            .filter(|(a, b)| a != b)
            .collect(),
    )
}

/// Holds if every pair `passes`. Quotes those that fail, or else the one with the least `room`.
fn every(
    pairs: Vec<Pair>,
    passes: impl Fn(Pair) -> Option<bool>,
    room: impl Fn(Pair) -> Option<f64>,
    quote: impl Fn(Pair) -> String,
) -> Option<Case> {
    let mut judged: Vec<_> = pairs
        .into_iter()
        .map(|pair| Some((passes(pair)?, room(pair)?, pair)))
        .collect::<Option<_>>()?;
    judged.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let holds = judged.first()?.0;
    let telling = judged
        .iter()
        .filter(|pair| pair.0 == holds)
        .take(if holds { 1 } else { 3 });
    let quotes = telling
        .map(|pair| quote(pair.2))
        .collect::<Vec<_>>()
        .join("; ");
    Some(Case {
        holds,
        evidence: if holds && judged.len() > 1 {
            format!("at the closest, {quotes}")
        } else {
            quotes
        },
    })
}

fn all_differ(claim: &Claim, contest: &Contest) -> Option<Case> {
    let find = |[a, b]: &[String; 2]| contest.find(a).zip(contest.find(b));
    let excepted: Vec<Pair> = claim.except.iter().map(find).collect::<Option<_>>()?;
    let is_excepted = |(a, b): Pair| excepted.contains(&(a, b)) || excepted.contains(&(b, a));
    let quote = |(a, b): Pair| {
        let finding = if contest.differ(a, b) == Some(true) {
            "differs"
        } else {
            "does not differ"
        };
        format!("{} {finding}", contest.test(a, b))
    };
    let passes = |(a, b): Pair| Some(contest.differ(a, b)? != is_excepted((a, b)));
    every(
        pairs(contest.algorithms.len()).collect(),
        passes,
        |(a, b)| Some(contest.lead(a, b)?.abs()),
        quote,
    )
}

fn varies_more(claim: &Claim, contest: &Contest) -> Option<Case> {
    let spreads: Vec<_> = contest
        .algorithms
        .iter()
        .map(|algorithm| deviation(&algorithm.runs(contest.value)))
        .collect();
    let room = |(a, b): Pair| Some(spreads[a]? - claim.factor.unwrap_or(1.0) * spreads[b]?);
    let quote = |(a, b): Pair| {
        let [of_a, of_b] =
            [a, b].map(|one| words::amount(contest.value, spreads[one].unwrap_or_default()));
        format!(
            "standard deviation {of_a} for {} against {of_b} for {}",
            contest.label(a),
            contest.label(b)
        )
    };
    every(
        matches(claim, contest)?,
        |pair| Some(room(pair)? > 0.0),
        room,
        quote,
    )
}

/// Fails where one algorithm is significantly better than another here, and worse there.
fn same_ranking(contest: &Contest, across: &str) -> Option<Case> {
    let parts: Vec<Contest> = contest
        .across(across)
        .into_iter()
        .filter(|part| part.differ(0, 1).is_some())
        .collect();
    parts.get(1)?;
    let win = |a: usize, b: usize| {
        parts.iter().find_map(|part| {
            let (a, b) = (part.find(contest.name(a))?, part.find(contest.name(b))?);
            (part.differ(a, b)? && part.lead(a, b)? > 0.0)
                .then(|| format!("{} for {}", part.test(a, b), part.scope.title(&[across])))
        })
    };
    Some(
        match pairs(contest.algorithms.len()).find_map(|(a, b)| win(a, b).zip(win(b, a))) {
            Some((here, there)) => Case {
                holds: false,
                evidence: format!("{here}, but {there}"),
            },
            None => Case {
                holds: true,
                evidence: "no pair changes places significantly".into(),
            },
        },
    )
}

fn lead_shrinks(claim: &Claim, contest: &Contest) -> Option<Case> {
    let across = claim.across.as_deref()?;
    let parts = contest.across(across);
    parts.get(1)?;
    let leads = |(a, b): Pair| -> Option<Vec<f64>> {
        parts
            .iter()
            .map(|part| part.lead(part.find(contest.name(a))?, part.find(contest.name(b))?))
            .collect()
    };
    let least_fall = |pair| {
        leads(pair)?
            .windows(2)
            .map(|step| step[0] - step[1])
            .reduce(f64::min)
    };
    let quote = |pair: Pair| {
        let steps = leads(pair).into_iter().flatten().zip(&parts);
        let steps = steps.map(|(lead, part)| {
            format!(
                "{} at {}",
                words::amount(contest.value, lead),
                part.scope.title(&[across])
            )
        });
        format!(
            "{} leads {} by {}",
            contest.label(pair.0),
            contest.label(pair.1),
            steps.collect::<Vec<_>>().join(", ")
        )
    };
    every(
        matches(claim, contest)?,
        |pair| Some(least_fall(pair)? > 0.0),
        least_fall,
        quote,
    )
}

/// Fits time = c × tests^a × elements^b to one algorithm's runs, and compares the exponents.
fn size_drives_time(claim: &Claim, contest: &Contest, results: &Results) -> Option<Case> {
    let mut points = Vec::new();
    for series in &contest.scope.0 {
        let elements = results
            .size(&series.place.cell.subject, series.place.criterion)
            .map(|size| size.covered);
        let runs = series.by_suite("tests").zip(series.by_suite(contest.value));
        let logarithms =
            runs.filter_map(|(tests, time)| Some([tests?, elements?, time?].map(f64::ln)));
        points.extend(
            logarithms.filter(|point| point.iter().all(|coordinate| coordinate.is_finite())),
        );
    }
    let [of_tests, of_elements] = slopes(&points)?;
    let caveat = if contest.scope.algorithm().groups.is_empty() {
        ""
    } else {
        ", with settings that differ by group"
    };
    Some(Case {
        holds: of_tests > claim.factor.unwrap_or(1.0) * of_elements.max(0.0),
        evidence: format!(
            "time grows as tests^{} × elements^{}{caveat}",
            fixed(of_tests, 1),
            fixed(of_elements, 1)
        ),
    })
}

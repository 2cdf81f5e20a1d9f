//! How far orders are from the best one, and how many local optima there are.

use std::collections::HashSet;

use forerun_store::dimension::Dimension;

use super::field::Field;
use super::table::{Table, Topic, suites_label};
use crate::quantity::Quantity;
use crate::scope::Scope;
use crate::stats::{mean, settled};

pub fn optimality(everything: &Scope) -> Table {
    let mut table = Table::new(
        "optimality",
        "Gap to the optimum",
        "group,suites,metric,reference,algorithm,runs,mean_gap,max_gap,reaches_bound,beats_reference",
        "The gap is to the exact search's upper bound, in percentage points. Where that search is proven, the bound is \
        the optimum; elsewhere the true gap is smaller. Its own row shows the share of runs that are proven. The last \
        column is the share of runs that beat its solution.",
    );
    if !everything.design().has_bounds() {
        return table;
    }
    for scope in everything.split(&[Dimension::Group, Dimension::Suites]) {
        let algorithms = scope.algorithms();
        for reference in &algorithms {
            let bounded = reference.first().key.bounded_metric();
            let Some(metric) = bounded.filter(|metric| scope.design().metrics.contains(metric))
            else {
                continue;
            };
            let quantity = Quantity::Score(metric);
            let topic = Topic::new(&scope, Dimension::Group, quantity);
            let beats = format!("Beats {} (%)", reference.algorithm().label);
            for algorithm in &algorithms {
                let row = gaps(reference, algorithm, quantity);
                table.record(&topic.keys, &row);
                table.show_in(
                    &topic,
                    &[
                        "Algorithm",
                        "Runs",
                        "Mean gap",
                        "Largest gap",
                        "At bound (%)",
                        &beats,
                    ],
                    &row[1..],
                );
            }
        }
    }
    table
}

fn gaps<'a>(reference: &Scope<'a>, algorithm: &Scope<'a>, quantity: Quantity) -> [Field<'a>; 7] {
    let behind = |ahead: Quantity| -> Vec<f64> {
        let runs = reference.column(ahead).zip(algorithm.column(quantity));
        runs.filter_map(|(ahead, score)| Some(settled(ahead? - score?)))
            .collect()
    };
    let share = |gaps: &[f64], counts: fn(f64) -> bool| {
        let counted = gaps.iter().filter(|&&gap| counts(gap)).count();
        (!gaps.is_empty()).then(|| counted as f64 / gaps.len() as f64)
    };
    let (to_bound, to_reference) = (behind(Quantity::Bound), behind(quantity));
    [
        Field::algorithm(reference),
        Field::algorithm(algorithm),
        Field::count(to_bound.len()),
        Field::points(mean(to_bound.iter().copied())),
        Field::points(to_bound.iter().copied().reduce(f64::max)),
        Field::percent(share(&to_bound, |gap| gap <= 0.0)),
        Field::percent(share(&to_reference, |gap| gap < 0.0)),
    ]
}

pub fn landscape(everything: &Scope) -> Table {
    let mut table = Table::new(
        "landscape",
        "Local optima",
        "subject,suites,criterion,climbs,optima,scores,best,least_distance,mean_distance,max_distance",
        "Hill climbs from random starts on each first suite. Two climbs end in the same optimum if every element is \
        first covered at the same position, and different optima can share a score. Distances are in percentage \
        points below the best score that any climb or algorithm has on that suite.",
    );
    for scope in everything.split(&[Dimension::Subject, Dimension::Suites, Dimension::Criterion]) {
        let Some((climbs, best)) = scope.landscape() else {
            continue;
        };
        let distances = || climbs.iter().map(|score| best - score);
        let ends = scope.results.climbs(scope.first()).iter();
        let optima = ends.map(|climb| climb.optimum).max().unwrap_or_default();
        let scores: HashSet<u64> = climbs.iter().map(|score| score.to_bits()).collect();
        let mut row = Vec::from([climbs.len(), optima, scores.len()].map(Field::count));
        row.extend(
            [
                Some(best),
                distances().reduce(f64::min),
                mean(distances()),
                distances().reduce(f64::max),
            ]
            .map(Field::percent),
        );
        let (cell, criterion) = (scope.cell(), scope.first().key.criterion);
        let suites = suites_label(&scope);
        table.record(&[&cell.subject, &cell.suites, criterion], &row);
        let headings = [
            "Subject",
            "Suites",
            "Criterion",
            "Climbs",
            "Optima",
            "Scores",
            "Best",
            "Nearest",
            "Mean",
            "Furthest",
        ];
        let keys = [&cell.subject, &suites, criterion].map(Field::text);
        table.show_fields("", &headings, &[&keys[..], &row].concat());
    }
    table
}

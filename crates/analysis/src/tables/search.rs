//! How far orders are from the best one, and how many local optima there are.

use std::collections::HashSet;

use super::table::{Field, Table, suites_label};
use crate::results::Results;
use crate::scope::Scope;
use crate::stats::{mean, settled};

pub fn optimality(everything: &Scope) -> Table {
    let mut table = Table::new(
        "optimality",
        "Gap to the optimum",
        "group,suites,metric,reference,algorithm,runs,mean_gap,max_gap,reaches_bound,beats_reference",
        "The gap is to the exact search's upper bound, in percentage points. Where that search is proven, the bound is \
        the optimum; elsewhere the true gap is smaller. Its own row shows the share of runs that are proven. The last \
        column is the share of runs that beat its order.",
    );
    for scope in everything.split(&["group", "suites"]) {
        let algorithms = scope.algorithms();
        for reference in &algorithms {
            let Some(metric) = reference
                .algorithm()
                .bounds
                .map(|objective| objective.metric().name())
            else {
                continue;
            };
            let all = |scope: &Scope, value| {
                scope
                    .0
                    .iter()
                    .flat_map(|series| series.column(value))
                    .copied()
                    .collect::<Vec<_>>()
            };
            let (bounds, references) = (all(reference, "bound"), all(reference, metric));
            for algorithm in &algorithms {
                let runs = all(algorithm, metric)
                    .into_iter()
                    .zip(&bounds)
                    .zip(&references);
                let gaps = runs.filter_map(|((score, &bound), &best)| {
                    Some([bound? - score?, best? - score?].map(settled))
                });
                let gaps: Vec<[f64; 2]> = gaps.collect();
                let share = |counts: fn(&[f64; 2]) -> bool| {
                    Field::percent(mean(gaps.iter().map(|gap| f64::from(counts(gap)))))
                };
                let row = [
                    Field::algorithm(reference),
                    Field::algorithm(algorithm),
                    Field::count(gaps.len()),
                    Field::points(mean(gaps.iter().map(|gap| gap[0]))),
                    Field::points(gaps.iter().map(|gap| gap[0]).reduce(f64::max)),
                    share(|gap| gap[0] <= 0.0),
                    share(|gap| gap[1] < 0.0),
                ];
                table.record(&[&scope.cell().group, &scope.cell().suites, metric], &row);
                let beats = format!("Beats {} (%)", reference.algorithm().label);
                let headings = [
                    "Algorithm",
                    "Runs",
                    "Mean gap",
                    "Largest gap",
                    "At bound (%)",
                    &beats,
                ];
                table.show_in(&scope, metric, &headings, &row[1..]);
            }
        }
    }
    table
}

pub fn landscape(results: &Results, everything: &Scope) -> Table {
    let mut table = Table::new(
        "landscape",
        "Local optima",
        "subject,suites,criterion,climbs,optima,scores,best,least_distance,mean_distance,max_distance",
        "Hill climbs from random starts on each first suite. Two climbs end in the same optimum if every element is \
        first covered at the same position, and different optima can share a score. Distances are in percentage \
        points below the best score that any climb or algorithm has on that suite.",
    );
    for scope in everything.split(&["subject", "suites", "criterion"]) {
        let Some((climbs, best)) = results.landscape(&scope.0) else {
            continue;
        };
        let distances = || climbs.iter().map(|climb| best - climb.0);
        let optima = climbs
            .iter()
            .map(|climb| climb.1 as usize)
            .max()
            .unwrap_or_default();
        let scores: HashSet<u64> = climbs.iter().map(|climb| climb.0.to_bits()).collect();
        let mut row = Vec::from([climbs.len(), optima, scores.len()].map(Field::count));
        row.push(Field::percent(best));
        row.extend(
            [
                distances().reduce(f64::min),
                mean(distances()),
                distances().reduce(f64::max),
            ]
            .map(Field::percent),
        );
        let (cell, criterion) = (scope.cell(), scope.place().criterion);
        table.record(&[&cell.subject, &cell.suites, criterion], &row);
        let keys = [&cell.subject, &suites_label(&scope), criterion].map(Field::text);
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
        table.show(String::new(), &headings, [&keys[..], &row].concat());
    }
    table
}

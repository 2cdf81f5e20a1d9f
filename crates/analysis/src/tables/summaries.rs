//! Tables that describe, and test nothing.

use forerun_store::dimension::Dimension;

use super::field::Field;
use super::table::{Table, Topic};
use crate::comparison::Comparison;
use crate::numbers::significant;
use crate::quantity::Quantity;
use crate::samples::Observation;
use crate::scope::Scope;
use crate::stats::{median, sorted};

pub fn means(everything: &Scope, by_subject: &[Comparison]) -> Table {
    let mut table = Table::new(
        "means",
        "Mean scores",
        "subject,suites,metric,algorithm,mean",
        "Shares are in percent. The criteria are pooled.",
    );
    for quantity in Quantity::scores(everything.design()) {
        for comparison in by_subject.iter().filter(|one| one.quantity == quantity) {
            let (cell, mut cells) = (comparison.scope.cell(), Vec::new());
            for algorithm in &comparison.algorithms {
                let mean = Field::percent(algorithm.mean(quantity)).of(quantity);
                let keys = [&cell.subject, &cell.suites, quantity.name()];
                table.record(&keys, &[Field::algorithm(algorithm), mean]);
                cells.push(mean.shown());
            }
            table.show_across(everything.label(quantity), comparison, &cells);
        }
    }
    table
}

pub fn summary(by_group: &[Comparison]) -> Table {
    let mut table = Table::new(
        "summary",
        "Spread of the scores",
        "group,suites,metric,algorithm,runs,unscored_suites,mean,sd,min,median,max",
        "Over all runs, with shares in percent. A suite that covers nothing, or detects no fault, is unscored.",
    );
    for comparison in by_group {
        let (topic, quantity) = (Topic::of(comparison), comparison.quantity);
        let scored = if comparison.observation == Observation::Repetition {
            comparison.n().min(1)
        } else {
            comparison.n()
        };
        for algorithm in &comparison.algorithms {
            let scores = sorted(algorithm.runs(quantity));
            let row = [
                Field::algorithm(algorithm),
                Field::count(scores.len()),
                Field::count(comparison.scope.suite_count() - scored),
                Field::percent(algorithm.mean(quantity)).of(quantity),
                Field::percent(algorithm.deviation(quantity)).of(quantity),
                Field::percent(scores.first().copied()).of(quantity),
                Field::percent(median(&scores)).of(quantity),
                Field::percent(scores.last().copied()).of(quantity),
            ];
            let headings = [
                "Algorithm",
                "Runs",
                "Unscored",
                "Mean",
                "SD",
                "Least",
                "Median",
                "Most",
            ];
            table.add(&topic, &headings, &row);
        }
    }
    table
}

/// Only for a spec that asks for timing, so that other reports have the same tables on every run.
pub fn timing(everything: &Scope) -> Table {
    let mut table = Table::new(
        "timing",
        "Time and evaluations",
        "group,suites,algorithm,mean_seconds,sd_seconds,mean_evaluations,sd_evaluations",
        "CPU time for the whole order, set-up included. A search evaluates whole orders, and a greedy algorithm the \
        gains of single tests, so their counts measure different work.",
    );
    if !everything.design().timing {
        return table;
    }
    for scope in everything.split(&[Dimension::Group, Dimension::Suites, Dimension::Algorithm]) {
        let spread = |quantity: Quantity| [scope.mean(quantity), scope.deviation(quantity)];
        let mut row = vec![Field::algorithm(&scope)];
        row.extend(
            spread(Quantity::Seconds)
                .map(|seconds| Field::number(seconds, |seconds| significant(1000.0 * seconds))),
        );
        row.extend(spread(Quantity::Evaluations).map(|count| Field::number(count, significant)));
        let topic = Topic::new(&scope, Dimension::Group, Quantity::Seconds);
        table.record(&topic.keys[..2], &row);
        table.show_in(
            &topic,
            &["Algorithm", "Mean (ms)", "SD (ms)", "Evaluations", "SD"],
            &row,
        );
    }
    table
}

//! Tables that describe, and test nothing.

use forerun_store::rows;

use super::table::{Field, Table, suites_label};
use crate::results::Results;
use crate::scope::Scope;
use crate::stats::{deviation, mean, median, sorted};
use crate::words::{self, significant};

/// The most columns of algorithms that fit across a page.
const ACROSS: usize = 5;

pub fn subjects(results: &Results, everything: &Scope) -> Table {
    let note = "Elements that the pool covers, of all that were measured, and the mean number of tests in a suite.";
    let mut table = Table::new("subjects", "Subjects", "subject,quantity,of,value", note);
    for scope in everything.split(&["subject"]) {
        let (subject, criteria) = (scope.cell().subject.as_str(), &scope.cell().criteria);
        let Some(pool) = results.size(subject, &criteria[0]).map(|size| size.tests) else {
            continue;
        };
        let count = |count: Option<f64>| Field::number(count, words::count);
        let mut columns = vec![
            ("Subject".to_owned(), Field::text(subject)),
            ("Pool".into(), count(Some(pool))),
        ];
        table.record(&[subject, "tests", "pool"], &[count(Some(pool))]);
        for criterion in criteria.iter().map(String::as_str).chain([rows::FAULTS]) {
            let Some(size) = results.size(subject, criterion) else {
                continue;
            };
            let [covered, all] = [size.covered, size.elements].map(|size| count(Some(size)));
            columns.push((
                criterion.into(),
                Field {
                    shown: format!("{} / {}", covered.shown, all.shown),
                    ..all.clone()
                },
            ));
            table.record(&[subject, "covered", criterion], &[covered]);
            table.record(&[subject, "elements", criterion], &[all]);
        }
        for cell in everything
            .filtered(|place| results.size(&place.cell.subject, place.criterion).is_some())
            .split(&["suites"])
        {
            let suites = &cell.cell().suites;
            let tests = count(mean(
                scope
                    .filtered(|place| place.cell.suites == *suites)
                    .runs("tests"),
            ));
            if !tests.stored.is_empty() {
                table.record(
                    &[subject, "mean suite size", suites],
                    std::slice::from_ref(&tests),
                );
            }
            columns.push((suites.clone(), tests));
        }
        let (headings, row): (Vec<String>, Vec<Field>) = columns.into_iter().unzip();
        table.show(
            String::new(),
            &headings.iter().map(String::as_str).collect::<Vec<_>>(),
            row,
        );
    }
    table
}

pub fn means(everything: &Scope, metrics: &[&str]) -> Table {
    let columns = "subject,suites,metric,algorithm,mean";
    let mut table = Table::new(
        "means",
        "Mean scores",
        columns,
        "In percent, with the criteria pooled.",
    );
    for metric in metrics {
        for scope in everything.split(&["subject", "suites"]) {
            let cell = scope.cell();
            for algorithms in scope.algorithms().chunks(ACROSS) {
                let mut headings = vec!["Subject", "Suites"];
                let mut row = vec![
                    Field::text(&cell.subject),
                    Field::text(&suites_label(&scope)),
                ];
                for algorithm in algorithms {
                    let mean = Field::percent(mean(algorithm.observations(metric)));
                    table.record(
                        &[&cell.subject, &cell.suites, metric],
                        &[Field::algorithm(algorithm), mean.clone()],
                    );
                    headings.push(&algorithm.algorithm().label);
                    row.push(mean);
                }
                table.show(everything.label(metric).into(), &headings, row);
            }
        }
    }
    table
}

pub fn summary(everything: &Scope, metrics: &[&str]) -> Table {
    let mut table = Table::new(
        "summary",
        "Spread of the scores",
        "group,suites,metric,algorithm,runs,unscored_suites,mean,sd,min,median,max",
        "In percent, over all runs. A suite that covers nothing, or for APFD detects no fault, is unscored.",
    );
    for scope in everything.split(&["group", "suites"]) {
        for (metric, algorithm) in metrics
            .iter()
            .flat_map(|metric| scope.algorithms().into_iter().map(move |one| (metric, one)))
        {
            let scores = sorted(algorithm.runs(metric));
            let unscored = algorithm
                .suites(metric)
                .iter()
                .filter(|score| score.is_none())
                .count();
            let mut row = vec![
                Field::algorithm(&algorithm),
                Field::count(scores.len()),
                Field::count(unscored),
            ];
            let (least, most) = (scores.first().copied(), scores.last().copied());
            row.extend(
                [
                    mean(scores.iter().copied()),
                    deviation(&scores),
                    least,
                    median(&scores),
                    most,
                ]
                .map(Field::percent),
            );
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
            table.add(&scope, metric, &headings, &row);
        }
    }
    table
}

/// Only for a spec that asks for timing, so that other reports have the same tables on every run.
pub fn timing(results: &Results, everything: &Scope) -> Table {
    let mut table = Table::new(
        "timing",
        "Time and evaluations",
        "group,suites,algorithm,mean_seconds,sd_seconds,mean_evaluations,sd_evaluations",
        "CPU time for the whole order, set-up included. A search evaluates whole orders, and a greedy algorithm the \
        gains of single tests, so their counts measure different work.",
    );
    for scope in everything
        .split(&["group", "suites", "algorithm"])
        .iter()
        .filter(|_| results.design.timing)
    {
        let mut row = vec![Field::algorithm(scope)];
        for value in rows::TIMES {
            let (runs, (factor, _)) = (scope.runs(value), words::unit(value));
            let numbers = [mean(runs.iter().copied()), deviation(&runs)];
            row.extend(
                numbers.map(|number| Field::number(number, |number| significant(factor * number))),
            );
        }
        table.record(&[&scope.cell().group, &scope.cell().suites], &row);
        table.show_in(
            scope,
            "seconds",
            &["Algorithm", "Mean (ms)", "SD (ms)", "Evaluations", "SD"],
            &row,
        );
    }
    table
}

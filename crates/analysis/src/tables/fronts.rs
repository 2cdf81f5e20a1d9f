//! How close each algorithm's fronts come to the best points of all.

use forerun_store::dimension::Dimension;

use super::field::Field;
use super::table::{Table, suites_label};
use crate::numbers;
use crate::quantity::Quantity;
use crate::scope::Scope;
use crate::stats::mean;

pub fn table(everything: &Scope) -> Table {
    let mut table = Table::new(
        "fronts",
        "Fronts against each other",
        "subject,suites,criterion,algorithm,points,non_dominated,igd",
        "Means over the runs. A suite's reference front has the points that no run of any algorithm here dominates, so \
        these values change with the rivals. IGD is the mean distance from a point of the reference front to the \
        nearest point of the run, in percentage points. Lower is better.",
    );
    if everything.design().objectives.is_empty() {
        return table;
    }
    for scope in everything.split(&[Dimension::Subject, Dimension::Suites, Dimension::Criterion]) {
        let (cell, criterion) = (scope.cell(), scope.first().key.criterion);
        let caption = format!("{}, {}, {criterion}", cell.subject, suites_label(&scope));
        for algorithm in scope.algorithms() {
            let sizes = algorithm.first().fronts.iter().map(|it| it.len() as f64);
            let count = |mean| Field::number(mean, |mean| numbers::fixed(mean, 1));
            let row = [
                Field::algorithm(&algorithm),
                count(mean(sizes)),
                count(mean(algorithm.runs(Quantity::NonDominated))),
                Field::points(mean(algorithm.runs(Quantity::Igd))),
            ];
            table.record(&[&cell.subject, &cell.suites, criterion], &row);
            let headings = ["Algorithm", "Points", "Not dominated", "IGD"];
            table.show_fields(&caption, &headings, &row);
        }
    }
    table
}

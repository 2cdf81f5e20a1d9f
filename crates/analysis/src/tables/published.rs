//! A paper's values beside ours.

use forerun_questions::{Published, Statistic};
use forerun_store::dimension::Dimension;
use forerun_wording::joined;

use super::field::Field;
use super::table::Table;
use crate::quantity::Quantity;
use crate::scope::Scope;
use crate::stats::{mean, median, sorted};

pub fn table(everything: &Scope) -> Table {
    let mut table = Table::new(
        "published",
        "Published values beside ours",
        "source,metric,statistic,subject,suites,criterion,algorithm,published,ours,difference",
        "Shares are in percent. The difference is ours less theirs.",
    );
    for published in &everything.design().questions.published {
        add(&mut table, everything, published);
    }
    table
}

fn add(table: &mut Table, everything: &Scope, published: &Published) {
    let Some(quantity) = Quantity::named(Some(&published.value), everything.design()) else {
        return;
    };
    let statistic = match published.statistic {
        Statistic::Mean => "mean",
        Statistic::Median => "median",
    };
    let mut rows = Vec::new();
    for (filter, theirs) in &published.values {
        let scope = everything.filtered(filter);
        let key = |dimension: Dimension| {
            filter
                .get(dimension.name())
                .map_or(String::new(), |values| values.0.join(" "))
        };
        let keys = [
            Dimension::Subject,
            Dimension::Suites,
            Dimension::Criterion,
            Dimension::Algorithm,
        ]
        .map(key);
        let is_one_algorithm = !scope.is_empty() && !scope.varies_in(Dimension::Algorithm);
        let label = if is_one_algorithm {
            scope.algorithm().label.clone()
        } else {
            keys[3].clone()
        };
        let ours = match published.statistic {
            Statistic::Mean => scope.mean(quantity),
            Statistic::Median => median(&sorted(scope.runs(quantity))),
        };
        rows.push((keys, label, *theirs, ours));
    }
    let gaps: Vec<f64> = rows
        .iter()
        .filter_map(|(.., theirs, ours)| Some((ours.as_ref()? - theirs).abs()))
        .collect();
    let mut caption = format!(
        "{}: {statistic} {}. {} of {} values have runs",
        published.name,
        quantity.label(None),
        gaps.len(),
        rows.len()
    );
    if let Some(usual) = mean(gaps.iter().copied()) {
        let greatest = gaps.iter().copied().fold(0.0, f64::max);
        caption += &format!(
            ", which differ by {} points on average and {} at most",
            Field::percent(usual).of(quantity).shown().text,
            Field::percent(greatest).of(quantity).shown().text
        );
    }
    for ([subject, suites, criterion, algorithm], label, theirs, ours) in &rows {
        let numbers = [
            Field::percent(*theirs),
            Field::percent(*ours),
            Field::percent(ours.map(|ours| ours - theirs)),
        ]
        .map(|field| field.of(quantity));
        table.record(
            &[
                &published.name,
                quantity.name(),
                statistic,
                subject,
                suites,
                criterion,
                algorithm,
            ],
            &numbers,
        );
        let runs = joined(&[subject, criterion], ", ");
        let row = [&[Field::text(&runs), Field::text(label)][..], &numbers].concat();
        table.show_fields(
            &caption,
            &["Subject", "Algorithm", "Published", "Ours", "Difference"],
            &row,
        );
    }
}

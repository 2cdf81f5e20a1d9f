//! ANOVA and LSD, which count a suite once for each criterion and ignore that algorithms share it.

use super::table::{Field, Table, suites_label};
use crate::scope::{Scope, pairs};
use crate::stats::ALPHA;
use crate::words::{self, significant};

const POOLED: &str = "A suite counts once for each criterion, and the test ignores that all algorithms share it. \
    The paired tests are sounder. No significant difference does not mean equal.";

pub fn anova_and_lsd(comparisons: &[(Scope, &str)]) -> [Table; 2] {
    let mut anova = Table::new(
        "anova",
        "One-way ANOVA",
        "group,suites,metric,ss_between,df_between,ss_within,df_within,f,p",
        &format!(
            "Sums of squares are of scores in percent. {POOLED}{}",
            untested(comparisons)
        ),
    );
    let mut lsd = Table::new(
        "lsd",
        "Least significant differences",
        "group,suites,metric,a,b,difference,se,p,low,high",
        &format!("A less B in percentage points, with the 95% interval. {POOLED}"),
    );
    for (scope, metric) in comparisons {
        let Some(test) = scope.anova(metric) else {
            continue;
        };
        let squares = |value: f64| Field::number(value, |value| significant(value * 1e4));
        let freedom = |value: f64| Field::number(value, words::count);
        let source = |name, sum: f64, df: f64| {
            vec![
                Field::text(name),
                squares(sum),
                freedom(df),
                squares(sum / df),
            ]
        };
        let (between, within) = (
            source("Between", test.ss_between, test.df_between),
            source("Within", test.ss_within, test.df_within),
        );
        let mut total = source(
            "Total",
            test.ss_between + test.ss_within,
            test.df_between + test.df_within,
        );
        total.pop();
        let outcome = [Field::number(test.f, significant), Field::p(test.p)];
        let keys = [scope.cell().group.as_str(), &scope.cell().suites, metric];
        anova.record(&keys, &[&between[1..3], &within[1..3], &outcome].concat());
        for mut row in [[&between[..], &outcome].concat(), within, total] {
            row.resize(6, Field::text(""));
            anova.show_in(
                scope,
                metric,
                &["Source", "Sum of squares", "df", "Mean square", "F", "p"],
                &row,
            );
        }

        let algorithms = scope.algorithms();
        for (a, b) in pairs(algorithms.len()) {
            let found = test.lsd(a, b);
            let [difference, se, low, high] =
                [found.difference, found.se, found.low, found.high].map(Field::points);
            let [a, b] = [a, b].map(|one| Field::algorithm(&algorithms[one]));
            let headings = ["A", "B", "Difference", "Std. error", "p", "Low", "High"];
            lsd.add(
                scope,
                metric,
                &headings,
                &[a, b, difference, se, Field::p(found.p), low, high],
            );
        }
    }
    [anova, lsd]
}

/// Names the comparisons that have one suite.
pub fn untested(comparisons: &[(Scope, &str)]) -> String {
    let single = comparisons
        .iter()
        .map(|(scope, _)| scope)
        .filter(|scope| scope.algorithms()[0].suites("tests").len() < 2);
    let names: indexmap::IndexSet<String> = single
        .map(|scope| scope.title(&["group", "suites"]))
        .collect();
    match names.into_iter().take(20).collect::<Vec<_>>().join("; ") {
        names if names.is_empty() => names,
        names => format!(
            " With one suite there is nothing to pair or test, since repetitions are no sample: {names}."
        ),
    }
}

pub fn not_different(everything: &Scope, metrics: &[&str]) -> Table {
    let mut table = Table::new(
        "not-different",
        "Pairs that do not differ at 0.05",
        "subject,suites,criterion,metric,a,b,p",
        "By LSD, within each subject, size and criterion. No significant difference does not mean equal.",
    );
    for (metric, scope) in metrics.iter().flat_map(|metric| {
        everything
            .split(&["subject", "suites", "criterion"])
            .into_iter()
            .map(move |scope| (metric, scope))
    }) {
        let Some(test) = scope.anova(metric) else {
            continue;
        };
        let (algorithms, cell, criterion) =
            (scope.algorithms(), scope.cell(), scope.place().criterion);
        let mut alike = Vec::new();
        for (a, b, p) in pairs(algorithms.len())
            .map(|(a, b)| (a, b, test.lsd(a, b).p))
            .filter(|pair| pair.2 >= ALPHA)
        {
            let [a, b] = [a, b].map(|one| Field::algorithm(&algorithms[one]));
            alike.push(format!("{} and {}", a.shown, b.shown));
            table.record(
                &[&cell.subject, &cell.suites, criterion, metric],
                &[a, b, Field::p(p)],
            );
        }
        let alike = if alike.is_empty() {
            "none".into()
        } else {
            alike.join("; ")
        };
        let row = [&cell.subject, &suites_label(&scope), criterion, &alike].map(Field::text);
        table.show(
            words::value_label(metric, None).into(),
            &["Subject", "Suites", "Criterion", "Pairs"],
            row.into(),
        );
    }
    table
}

//! ANOVA and LSD, which count a suite once for each criterion and ignore that algorithms share it.

use forerun_store::dimension::Dimension;
use indexmap::IndexSet;

use super::field::Field;
use super::table::{Table, Topic, suites_label};
use crate::comparison::{Comparison, pairs};
use crate::numbers::{self, significant};
use crate::quantity::Quantity;
use crate::samples::Observation;
use crate::scope::Scope;
use crate::stats::{ALPHA, Anova};

const POOLED: &str = "A suite counts once for each criterion, and the test ignores that all algorithms share it. \
    The paired tests are sounder. No significant difference does not mean equal.";
/// With more algorithms, a list of the pairs that do not differ is too long to be of use.
const MOST_FOR_A_LIST: usize = 30;

pub fn anova_and_lsd(comparisons: &[Comparison]) -> Vec<Table> {
    let mut anova = Table::new(
        "anova",
        "One-way ANOVA",
        "group,suites,metric,ss_between,df_between,ss_within,df_within,f,p",
        &format!(
            "Sums of squares are of shares in percent, or of counts. {POOLED}{}",
            untested(comparisons)
        ),
    );
    let mut lsd = Table::new(
        "lsd",
        "Least significant differences",
        "group,suites,metric,a,b,difference,se,p,low,high",
        &format!("A less B, for shares in percentage points, with the 95% interval. {POOLED}"),
    );
    for comparison in comparisons {
        let Some(test) = comparison.anova() else {
            continue;
        };
        let topic = Topic::of(comparison);
        add_anova(&mut anova, &topic, &test, comparison.quantity);
        for (a, b) in pairs(comparison.algorithms.len()) {
            let found = test.lsd(a, b);
            let [difference, se, low, high] = [found.difference, found.se, found.low, found.high]
                .map(|value| Field::points(value).of(comparison.quantity));
            let [a, b] = Field::pair(comparison, (a, b));
            let headings = ["A", "B", "Difference", "Std. error", "p", "Low", "High"];
            lsd.add(
                &topic,
                &headings,
                &[a, b, difference, se, Field::p(found.p), low, high],
            );
        }
    }
    vec![anova, lsd]
}

fn add_anova(table: &mut Table, topic: &Topic, test: &Anova, quantity: Quantity) {
    let squares = |value: f64| Field::number(value, |value| significant(value * 1e4)).of(quantity);
    let source = |name, sum: f64, freedom: f64| {
        [
            Field::text(name),
            squares(sum),
            Field::number(freedom, numbers::count),
            squares(sum / freedom),
        ]
    };
    let between = source("Between", test.ss_between, test.df_between);
    let within = source("Within", test.ss_within, test.df_within);
    let total = source(
        "Total",
        test.ss_between + test.ss_within,
        test.df_between + test.df_within,
    );
    let outcome = [Field::number(test.f, significant), Field::p(test.p)];
    table.record(
        &topic.keys,
        &[&between[1..3], &within[1..3], &outcome].concat(),
    );
    let headings = ["Source", "Sum of squares", "df", "Mean square", "F", "p"];
    for mut row in [
        [&between[..], &outcome].concat(),
        within.into(),
        total[..3].into(),
    ] {
        row.resize(headings.len(), Field::BLANK);
        table.show_in(topic, &headings, &row);
    }
}

/// A sentence that names the comparisons with only one suite, which cannot be tested.
pub fn untested(comparisons: &[Comparison]) -> String {
    let single = comparisons
        .iter()
        .filter(|comparison| comparison.observation == Observation::Repetition);
    let names: IndexSet<String> = single
        .map(|comparison| {
            comparison
                .scope
                .title(&[Dimension::Group, Dimension::Suites])
        })
        .collect();
    if names.is_empty() {
        return String::new();
    }
    let first_names = names.into_iter().take(20).collect::<Vec<_>>().join("; ");
    format!(
        " A single suite gives no sample of suites, so these are only compared on their subject: {first_names}."
    )
}

pub fn not_different(everything: &Scope) -> Table {
    let mut table = Table::new(
        "not-different",
        "Pairs that do not differ at 0.05",
        "subject,suites,criterion,metric,a,b,p",
        "By LSD, within each subject, size and criterion. No significant difference does not mean equal.",
    );
    if everything.algorithms().len() > MOST_FOR_A_LIST {
        return table;
    }
    let scopes = everything.split(&[Dimension::Subject, Dimension::Suites, Dimension::Criterion]);
    for quantity in Quantity::scores(everything.design()) {
        for scope in &scopes {
            let algorithms = scope.algorithms();
            let samples = Vec::from_iter(algorithms.iter().map(|one| one.observations(quantity)));
            let Some(test) = Anova::of(&samples) else {
                continue;
            };
            let (cell, criterion) = (scope.cell(), scope.first().key.criterion);
            let mut alike = Vec::new();
            for (a, b) in pairs(algorithms.len()) {
                let (p, pair) = (test.lsd(a, b).p, [&algorithms[a], &algorithms[b]]);
                if p >= ALPHA {
                    alike.push(pair.map(|one| one.algorithm().label.as_str()).join(" and "));
                    let [a, b] = pair.map(Field::algorithm);
                    let keys = [&cell.subject, &cell.suites, criterion, quantity.name()];
                    table.record(&keys, &[a, b, Field::p(p)]);
                }
            }
            let alike = if alike.is_empty() {
                "none".into()
            } else {
                alike.join("; ")
            };
            let suites = suites_label(scope);
            let row = [&cell.subject, &suites, criterion, &alike].map(Field::text);
            table.show_fields(
                quantity.label(None),
                &["Subject", "Suites", "Criterion", "Pairs"],
                &row,
            );
        }
    }
    table
}

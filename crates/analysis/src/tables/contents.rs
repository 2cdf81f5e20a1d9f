//! Which tables a report has, and their files.

use forerun_questions::Unit;
use forerun_store::dimension::Dimension;
use rayon::prelude::*;

use super::table::Table;
use super::{
    fronts, latex, markdown, paired, pooled, published, rank_tests, search, subjects, summaries,
    verdicts,
};
use crate::claimed_pairs::ClaimedPairs;
use crate::claims::ClaimVerdict;
use crate::comparison::Comparison;
use crate::quantity::Quantity;
use crate::scope::Scope;
use crate::series::POPULATION;

/// Programs rely on these files, even where they have no rows.
const ALWAYS_WRITTEN: [&str; 6] = [
    "claims",
    "anova",
    "lsd",
    "paired",
    "by-subject",
    "across-subjects",
];

pub fn all(everything: &Scope, verdicts: &[ClaimVerdict], claimed: &ClaimedPairs) -> Vec<Table> {
    let by_group = comparisons(everything, Dimension::Group, Unit::Suite);
    let by_subject = comparisons(everything, Dimension::Subject, Unit::Suite);
    let across_subjects = comparisons(everything, POPULATION, Unit::Subject);
    let makers: [&(dyn Fn() -> Vec<Table> + Sync); 11] = [
        &|| verdicts::tables(everything, verdicts),
        &|| vec![subjects::table(everything), published::table(everything)],
        &|| vec![summaries::means(everything, &by_subject)],
        &|| rank_tests::across_subjects(&across_subjects, claimed),
        &|| rank_tests::by_subject(&by_subject, claimed),
        &|| {
            vec![
                fronts::table(everything),
                search::optimality(everything),
                search::landscape(everything),
            ]
        },
        &|| pooled::anova_and_lsd(&by_group),
        &|| vec![pooled::not_different(everything)],
        &|| paired::tables(&by_group),
        &|| vec![summaries::summary(&by_group)],
        &|| vec![summaries::timing(everything)],
    ];
    let mut tables: Vec<Table> = makers.par_iter().flat_map_iter(|make| make()).collect();
    tables.retain(|table| ALWAYS_WRITTEN.contains(&table.name) || table.records > 0);
    tables
}

/// One for each value of `dimension`, each `suites` value and each metric.
fn comparisons<'a>(
    everything: &Scope<'a>,
    dimension: Dimension,
    unit: Unit,
) -> Vec<Comparison<'a>> {
    let mut comparisons = Vec::new();
    for scope in everything.split(&[dimension, Dimension::Suites]) {
        for quantity in Quantity::scores(everything.design()) {
            comparisons.push(Comparison::new(scope.clone(), quantity, unit));
        }
    }
    comparisons
}

pub fn files(table: Table) -> [(String, Vec<Vec<u8>>); 3] {
    let [csv, md, tex] =
        ["csv", "md", "tex"].map(|extension| format!("tables/{}.{extension}", table.name));
    let (markdown, latex) = (markdown::text(&table), latex::text(&table));
    [
        (csv, table.into_csv()),
        (md, vec![markdown.into()]),
        (tex, vec![latex.into()]),
    ]
}

//! Which tables a report has, and their files.

use forerun_questions::{Questions, Unit, Width};
use forerun_store::Manifest;
use forerun_store::dimension::Dimension;
use rayon::prelude::*;

use super::latex::Latex;
use super::table::Table;
use super::{
    fronts, markdown, paired, pooled, published, rank_tests, search, subjects, summaries, verdicts,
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

/// A table that the spec does not name has a file for only so many of its tabulars.
const MOST_TABULARS: usize = 4;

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

fn asked_width(table: &Table, questions: &Questions) -> Option<Width> {
    let entry = questions
        .tables
        .iter()
        .find(|entry| entry.name == table.name);
    entry.and_then(|entry| entry.width).or(questions.width)
}

/// A warning, since a first tabular looks whole in a paper even if the others have most of it.
pub fn split_for_a_paper(tables: &[Table], manifest: &Manifest) -> Option<String> {
    let is_split = |table: &&Table| {
        let width = asked_width(table, &manifest.spec.questions);
        width.is_some() && Latex::of(table, width).splits_a_part()
    };
    let names = Vec::from_iter(tables.iter().filter(is_split).map(|table| table.name));
    (!names.is_empty()).then(|| {
        format!(
            "at their width, these tables go on in further tabulars: {}",
            names.join(", ")
        )
    })
}

pub fn files(table: Table, manifest: &Manifest) -> Vec<(String, Vec<Vec<u8>>)> {
    let name = table.name;
    let file = |ending: &str, parts| (format!("tables/{name}{ending}"), parts);
    let questions = &manifest.spec.questions;
    let latex = Latex::of(&table, asked_width(&table, questions));
    let mut files = vec![
        file(".md", vec![markdown::text(&table).into()]),
        file(".tex", vec![latex.floats(&manifest.experiment).into()]),
    ];
    let is_named = questions.tables.iter().any(|entry| entry.name == name);
    let most = if is_named { usize::MAX } else { MOST_TABULARS };
    for (number, tabular) in latex.bare_tabulars().take(most) {
        files.push(file(&format!("-tabular{number}.tex"), vec![tabular.into()]));
    }
    files.insert(0, file(".csv", table.into_csv()));
    files
}

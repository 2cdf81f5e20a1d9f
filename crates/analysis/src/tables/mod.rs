//! Every table of a report. Each is written as CSV for programs, and as Markdown and LaTeX for people.

mod paired;
mod pooled;
mod render;
mod search;
mod summaries;
mod table;
mod verdicts;

use crate::claims::Verdict;
use crate::results::Results;
use crate::scope::Scope;
pub use render::files;
pub use table::Table;

pub fn all(results: &Results, verdicts: &[Verdict]) -> Vec<Table> {
    let everything = Scope(results.series.iter().collect());
    let metrics: Vec<&str> = results
        .design
        .metrics
        .iter()
        .map(|metric| metric.name())
        .collect();
    let comparisons: Vec<(Scope, &str)> = everything
        .split(&["group", "suites"])
        .into_iter()
        .flat_map(|scope| metrics.iter().map(move |&metric| (scope.clone(), metric)))
        .collect();
    let [anova, lsd] = pooled::anova_and_lsd(&comparisons);
    let [friedman, paired, intervals] = paired::tables(&comparisons, results.design.seed);
    let tables = [
        verdicts::claims(verdicts),
        verdicts::variants(results, verdicts),
        summaries::subjects(results, &everything),
        summaries::means(&everything, &metrics),
        search::optimality(&everything),
        search::landscape(results, &everything),
        anova,
        lsd,
        pooled::not_different(&everything, &metrics),
        friedman,
        paired,
        intervals,
        summaries::summary(&everything, &metrics),
        summaries::timing(results, &everything),
    ];
    // Programs rely on these four files, even where they have no rows.
    let is_fixed = |table: &Table| ["claims", "anova", "lsd", "paired"].contains(&table.name);
    tables
        .into_iter()
        .filter(|table| is_fixed(table) || !table.records.is_empty())
        .collect()
}

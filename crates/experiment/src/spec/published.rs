//! The `[[published]]` tables: a paper's values, to be set beside ours.

use forerun_formats::{Log, Problem, read_published};
use forerun_questions::{Filter, Published, Statistic, Values};
use forerun_store::design::{Design, SeriesKey};
use forerun_store::dimension::Dimension;
use forerun_wording::some_of;
use indexmap::{IndexMap, IndexSet};
use serde::Deserialize;

use super::document::Node;
use super::questions::check_filter;
use crate::error::Error;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenPublished {
    name: String,
    file: String,
    value: Option<String>,
    #[serde(default)]
    statistic: Statistic,
    #[serde(default, rename = "where")]
    filter: Filter,
}

pub fn read(root: &Node, design: &Design) -> Result<Vec<Published>, Error> {
    root.get("published")
        .items()
        .iter()
        .map(|table| read_one(table, design))
        .collect()
}

fn read_one(table: &Node, design: &Design) -> Result<Published, Error> {
    let written: WrittenPublished = table.parse()?;
    table.get("name").ensure_name(&written.name)?;
    check_filter(&table.get("where"), &written.filter, design)?;
    let metric = written.value.unwrap_or(design.metrics[0].name().into());
    table.get("value").ensure_known(
        "metric",
        &metric,
        design.metrics.iter().map(|metric| metric.name()),
    )?;

    let path = table.get("file").path(&written.file)?;
    let factors = design.factors();
    let is_key = |heading: &str| {
        factors.contains(&heading) || Dimension::NAMED.iter().any(|named| named.name() == heading)
    };
    let are_counts = design
        .metrics
        .iter()
        .any(|known| known.name() == metric && known.is_count());
    let series = design.series();
    let mut ours: IndexMap<String, IndexSet<&str>> = IndexMap::new();
    let mut values = Vec::new();
    for cell in read_published(&path, is_key, are_counts, &mut Log::default())? {
        let mut filter = written.filter.clone();
        for (dimension, theirs) in cell.keys {
            let known = ours
                .entry(dimension.clone())
                .or_insert_with(|| values_in(&series, &dimension));
            filter.insert(dimension, Values(vec![in_our_spelling(theirs, known)]));
        }
        // Without a column of algorithms, each column of values is one algorithm's.
        let is_plain = ["value", "mean", "median", &metric]
            .iter()
            .any(|plain| cell.heading.eq_ignore_ascii_case(plain));
        if !is_plain {
            let is_named = |name: &&String| name.eq_ignore_ascii_case(&cell.heading);
            let Some(name) = design
                .algorithms
                .iter()
                .map(|entry| &entry.name)
                .find(is_named)
            else {
                let message = format!(
                    "the column `{}` is neither `value` nor one of the spec's algorithms: rename it, or remove it",
                    cell.heading
                );
                return Err(Problem::Mismatch(message).of(&path).into());
            };
            filter.insert(
                Dimension::Algorithm.name().into(),
                Values(vec![name.clone()]),
            );
        }
        if design.algorithms.len() > 1 && !filter.contains_key(Dimension::Algorithm.name()) {
            let message = "does not say whose its values are: add a column `algorithm`, or name one in `where`";
            return Err(Problem::Ambiguous(message.into())
                .at(&path, cell.line)
                .into());
        }
        values.push((filter, cell.value));
    }
    let has_runs = |(filter, _): &(Filter, f64)| series.iter().any(|key| key.passes(filter));
    if !values.iter().any(has_runs) {
        return Err(no_match(&values[0].0, &ours).of(&path).into());
    }
    Ok(Published {
        name: written.name,
        value: metric,
        statistic: written.statistic,
        values,
    })
}

fn values_in<'a>(series: &[SeriesKey<'a>], dimension: &str) -> IndexSet<&'a str> {
    let mut values = IndexSet::new();
    for dimension in Dimension::named(dimension).with_family() {
        values.extend(series.iter().filter_map(|key| key.value(dimension)));
    }
    values
}

/// The spec's name that differs from `theirs` only in letter case, if there is exactly one.
fn in_our_spelling(theirs: String, ours: &IndexSet<&str>) -> String {
    if ours.contains(theirs.as_str()) {
        return theirs;
    }
    let lower_case = theirs.to_lowercase();
    let mut alike = ours.iter().filter(|our| our.to_lowercase() == lower_case);
    match (alike.next(), alike.next()) {
        (Some(our), None) => (*our).to_owned(),
        _ => theirs,
    }
}

/// Why no value has a run, with the `first` value's keys as the example.
fn no_match(first: &Filter, ours: &IndexMap<String, IndexSet<&str>>) -> Problem {
    let unknown = ours.iter().find_map(|(dimension, known)| {
        let theirs = &first[dimension].0[0];
        let known = Vec::from_iter(known.iter().copied());
        (!known.contains(&theirs.as_str())).then(|| {
            format!(
                "it has the {dimension} `{theirs}`, and the spec has {}: use the spec's names",
                some_of(&known)
            )
        })
    });
    let cause = unknown.unwrap_or("no run has all the names of one row and of `where`".into());
    Problem::Mismatch(format!("none of its values has a run; {cause}"))
}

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
    beside: Option<String>,
    #[serde(default)]
    statistic: Statistic,
    #[serde(default, rename = "where")]
    filter: Filter,
}

pub fn read(root: &Node, design: &Design) -> Result<Vec<Published>, Error> {
    let mut published = Vec::new();
    for table in root.get("published").items() {
        published.extend(read_one(&table, design)?);
    }
    Ok(published)
}

/// With `beside`, each column is an algorithm that the spec lacks, and gets a name of its own.
fn read_one(table: &Node, design: &Design) -> Result<Vec<Published>, Error> {
    let written: WrittenPublished = table.parse()?;
    table.get("name").ensure_name(&written.name)?;
    check_filter(&table.get("where"), &written.filter, design)?;
    let metric = written.value.unwrap_or(design.metrics[0].name().into());
    table.get("value").ensure_known(
        "metric",
        &metric,
        design.metrics.iter().map(|metric| metric.name()),
    )?;
    if let Some(beside) = &written.beside {
        let names = design.algorithms.iter().map(|entry| &*entry.name);
        table
            .get("beside")
            .ensure_known("algorithm", beside, names)?;
    }

    let path = table.get("file").path(&written.file)?;
    let factors = design.factors();
    let is_key = |heading: &str| {
        factors.contains(&heading) || Dimension::NAMED.iter().any(|named| named.name() == heading)
    };
    let are_counts = design
        .metrics
        .iter()
        .any(|known| known.name() == metric && !known.is_share());
    let series = design.series();
    let mut ours: IndexMap<String, IndexSet<&str>> = IndexMap::new();
    let mut by_source: IndexMap<String, Vec<(Filter, f64)>> = IndexMap::new();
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
        let mut source = written.name.clone();
        if let Some(beside) = &written.beside {
            let algorithm = Dimension::Algorithm.name().into();
            let theirs = filter.insert(algorithm, Values(vec![beside.clone()]));
            let theirs = theirs.map(|names| names.0.join(" "));
            for name in theirs
                .into_iter()
                .chain((!is_plain).then_some(cell.heading))
            {
                source += &format!(", {name}");
            }
        } else if !is_plain {
            let is_named = |name: &&String| name.eq_ignore_ascii_case(&cell.heading);
            let Some(name) = design
                .algorithms
                .iter()
                .map(|entry| &entry.name)
                .find(is_named)
            else {
                let message = format!(
                    "the column `{}` is neither `value` nor one of the spec's algorithms: rename it, remove it, or set it `beside` one of them",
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
        by_source
            .entry(source)
            .or_default()
            .push((filter, cell.value));
    }
    let has_runs = |(filter, _): &(Filter, f64)| series.iter().any(|key| key.passes(filter));
    if !by_source.values().flatten().any(has_runs) {
        return Err(no_match(&by_source[0][0].0, &ours).of(&path).into());
    }
    let published = |(name, values)| Published {
        name,
        value: metric.clone(),
        statistic: written.statistic,
        values,
    };
    Ok(by_source.into_iter().map(published).collect())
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

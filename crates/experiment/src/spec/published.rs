//! The `[[published]]` tables: a paper's values, to be set beside ours.

use forerun_formats::{Log, Problem, read_published};
use forerun_store::design::Design;
use forerun_store::dimension::Dimension;
use forerun_store::questions::{Filter, Published, Statistic, Values};
use serde::Deserialize;

use super::document::Node;
use super::questions::check_filter;
use crate::error::Error;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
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
    let written: Written = table.parse()?;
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
    let mut values = Vec::new();
    for cell in read_published(&path, is_key, &mut Log::default())? {
        let mut filter = written.filter.clone();
        filter.extend(
            cell.keys
                .into_iter()
                .map(|(dimension, value)| (dimension, Values(vec![value]))),
        );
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
    Ok(Published {
        name: written.name,
        value: metric,
        statistic: written.statistic,
        values,
    })
}

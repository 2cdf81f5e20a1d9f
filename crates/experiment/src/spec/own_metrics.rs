//! The metrics that the host adds to a spec.

use forerun_model::{Metric, OwnMetric, Task};
use forerun_store::design::Design;
use forerun_store::dimension::KEY_COLUMNS;
use forerun_store::files::{BOUND_COLUMNS, TIME_COLUMNS};

use super::document::{Node, Result};
use super::questions::AGAINST_RIVALS;
use crate::host::Host;

const LONGEST_NAME: usize = 40;

/// A metric for each function. Its name heads a column, and is a part of the figures' file names.
pub fn read(root: &Node, host: &Host, task: Task) -> Result<Vec<Metric>> {
    let (node, mut metrics) = (root.get("metrics"), Vec::new());
    for (name, own) in &host.metrics {
        let is_plain =
            |character: char| character.is_ascii_alphanumeric() || "-_".contains(character);
        node.ensure(
            name.starts_with(char::is_alphabetic) && name.chars().all(is_plain) && name.len() <= LONGEST_NAME,
            format!("a metric cannot be named `{name}`: start with a letter, and use up to {LONGEST_NAME} letters, digits, `-` and `_`"),
        )?;
        let columns = [
            &KEY_COLUMNS[..],
            &TIME_COLUMNS,
            &BOUND_COLUMNS,
            &AGAINST_RIVALS,
        ]
        .concat();
        let is_built_in = node.parse_instead::<Metric>(&name.as_str().into()).is_ok();
        node.ensure(
            !is_built_in && !columns.contains(&name.as_str()),
            taken(name),
        )?;
        root.get("task").ensure(
            task != Task::Front,
            format!(
                "the metric `{name}` cannot score a front: a function scores an order or a subset"
            ),
        )?;
        metrics.push(Metric::Own(OwnMetric::new(name, task, own.is_more_better)));
    }
    Ok(metrics)
}

/// Refuses a metric that has the name of a swept setting.
pub fn check_factors(root: &Node, design: &Design) -> Result<()> {
    let factors = design.factors();
    for metric in design.metrics.iter().filter(|metric| metric.is_own()) {
        root.get("metrics")
            .ensure(!factors.contains(&metric.name()), taken(metric.name()))?;
    }
    Ok(())
}

fn taken(name: &str) -> String {
    format!("the results have their own `{name}`: give your metric another name")
}

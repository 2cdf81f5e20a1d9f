//! The scores of given orders.

use std::path::{Path, PathBuf};

use forerun_formats::{Format, Log, Options, ReadError, read_costs, read_faults, read_order};
use forerun_model::{Metric, Objective, Suite, coverage_curve};

use crate::inputs::Inputs;

/// The scores of several orders of one suite.
pub struct Scores {
    /// The criterion, where it is known.
    pub criterion: Option<String>,
    /// What the area under the curves is: CE where there are costs.
    pub objective: Objective,
    /// One for each order.
    pub orders: Vec<Scored>,
}

/// One order's scores.
pub struct Scored {
    /// Each metric that the inputs allow. It has no value where no test reaches anything.
    pub scores: Vec<(Metric, Option<f64>)>,
    /// The share of elements covered, against that of the time or the tests.
    pub curve: Vec<(f64, f64)>,
}

/// Scores the orders in these files. `faults` is a file, with its format if that is not to be detected.
pub fn score(
    inputs: &Inputs,
    faults: Option<(&Path, Option<Format>)>,
    orders: &[PathBuf],
    log: &mut Log,
) -> Result<Scores, ReadError> {
    let mut coverage = inputs.read_coverage(log)?;
    read_costs(&inputs.costs, &mut coverage, log)?;
    let costs = coverage.costs.as_deref();
    let suite = Suite::new(&coverage.matrix, costs);
    let mut fault_suite = None;
    if let Some((path, format)) = faults {
        let options = Options {
            format,
            criterion: Options::default().criterion,
            ..inputs.options(None)
        };
        fault_suite = Some(Suite::new(
            &read_faults(path, &coverage, options, inputs.format, log)?.matrix,
            costs,
        ));
    }
    let objective = if costs.is_some() {
        Objective::Ce
    } else {
        Objective::Apxc
    };
    let mut scored = Vec::new();
    for path in orders {
        let order = read_order(path, &coverage.tests, log)?;
        let mut scores = Vec::new();
        for metric in Metric::AREAS
            .into_iter()
            .filter(|metric| costs.is_some() || !metric.needs_costs())
        {
            let of_metric = if metric.needs_faults() {
                fault_suite.as_ref()
            } else {
                Some(&suite)
            };
            scores.extend(of_metric.map(|suite| (metric, metric.score(suite, &order))));
        }
        scored.push(Scored {
            scores,
            curve: coverage_curve(&suite, &order, objective),
        });
    }
    let criterion = (coverage.has_criteria || inputs.criterion.is_some())
        .then(|| inputs.options(None).criterion.to_owned());
    Ok(Scores {
        criterion,
        objective,
        orders: scored,
    })
}

//! The scores of given orders.

use std::path::PathBuf;

use forerun_formats::{Log, ReadError, read_order};
use forerun_model::{Metric, Objective, Suite, coverage_curve};

use crate::inputs::Inputs;

/// The scores of several orders of one suite.
pub struct Scores {
    /// The criterion, where it is known.
    pub criterion: Option<String>,
    /// What the area under the curves is: CE where there are costs.
    pub objective: Objective,
    /// One for each order.
    pub orders: Vec<ScoredOrder>,
}

/// One order's scores.
pub struct ScoredOrder {
    /// Each metric that the inputs allow. It has no value where no test reaches anything.
    pub scores: Vec<(Metric, Option<f64>)>,
    /// The share of elements covered, against that of the time or the tests.
    pub curve: Vec<(f64, f64)>,
}

/// Scores the orders in these files. The inputs must have coverage.
pub fn score(inputs: &Inputs, orders: &[PathBuf], log: &mut Log) -> Result<Scores, ReadError> {
    let reading = inputs.read_files(log)?;
    let subject = reading.subject;
    let (coverage, costs) = (&subject.coverage[0], subject.costs.as_deref());
    let suite = Suite::new(&coverage.matrix, costs);
    let fault_suite = subject
        .faults
        .as_ref()
        .map(|faults| Suite::new(faults, costs));
    let objective = if costs.is_some() {
        Objective::Ce
    } else {
        Objective::Apxc
    };
    let mut scored = Vec::new();
    for path in orders {
        let order = read_order(path, &subject.tests, log)?;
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
        scored.push(ScoredOrder {
            scores,
            curve: coverage_curve(&suite, &order, objective),
        });
    }
    let criterion =
        (reading.has_criteria || inputs.names_criterion).then(|| coverage.criterion.to_string());
    Ok(Scores {
        criterion,
        objective,
        orders: scored,
    })
}

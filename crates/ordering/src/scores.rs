//! The scores of given orders.

use std::path::PathBuf;

use forerun_formats::{Log, ReadError, read_order};
use forerun_model::{Matrix, Metric, Objective, Subject, Suite, Test, coverage_curve};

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

/// Scores orders and subsets of one subject's tests.
pub struct Scorer<'a> {
    subject: &'a Subject,
    covered: Suite,
    faults: Option<Suite>,
}

impl<'a> Scorer<'a> {
    /// Coverage is that of the subject's first criterion.
    pub fn new(subject: &'a Subject) -> Self {
        let no_coverage = Matrix::without_columns(subject.tests.len());
        let coverage = subject.coverage.first().map(|coverage| &coverage.matrix);
        Self {
            subject,
            covered: Suite::new(coverage.unwrap_or(&no_coverage), subject.costs.as_deref()),
            faults: subject.fault_suite(),
        }
    }

    /// The score by each of these metrics for which the subject has the evidence.
    pub fn scores(&self, metrics: &[Metric], tests: &[Test]) -> Vec<(Metric, Option<f64>)> {
        let mut scores = Vec::new();
        for &metric in metrics {
            let lacks_costs = metric.needs_costs() && self.subject.costs.is_none();
            let lacks_coverage = metric.needs_coverage() && self.subject.coverage.is_empty();
            let suite = if metric.needs_faults() {
                self.faults.as_ref()
            } else {
                Some(&self.covered)
            };
            if let Some(suite) = suite.filter(|_| !lacks_costs && !lacks_coverage) {
                scores.push((metric, metric.score(suite, tests)));
            }
        }
        scores
    }
}

/// Scores the orders in these files. The inputs must have coverage.
pub fn score(inputs: &Inputs, orders: &[PathBuf], log: &mut Log) -> Result<Scores, ReadError> {
    let reading = inputs.read_files(log)?;
    let subject = reading.subject;
    let (coverage, costs) = (&subject.coverage[0], subject.costs.as_deref());
    let scorer = Scorer::new(&subject);
    let objective = if costs.is_some() {
        Objective::Ce
    } else {
        Objective::Apxc
    };
    let mut scored = Vec::new();
    for path in orders {
        let order = read_order(path, &subject.tests, log)?;
        scored.push(ScoredOrder {
            scores: scorer.scores(&Metric::AREAS, &order),
            curve: coverage_curve(&scorer.covered, &order, objective),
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

//! Turns runs into the text of the stored files.

use std::collections::BTreeMap;

use forerun_algorithms::{Algorithm, Nature};
use forerun_store::design::Place;
use forerun_store::rows::{self, number, text};
use serde_json::json;

use crate::run::{Bench, Outcome};
use crate::{Experiment, curves};

/// How many runs of a search on each cell and criterion leave a convergence curve.
const TRACED_RUNS: usize = 10;

/// Text for each stored file.
pub type Texts = BTreeMap<String, String>;

pub struct Recorder<'a> {
    experiment: &'a Experiment,
    factors: Vec<&'a str>,
    pub saves_orders: bool,
}

impl<'a> Recorder<'a> {
    pub fn new(experiment: &'a Experiment, saves_orders: bool) -> Self {
        Self {
            experiment,
            factors: experiment.design.factors(),
            saves_orders,
        }
    }

    /// The headers, and all else that no run makes.
    pub fn preamble(&self) -> Texts {
        let design = &self.experiment.design;
        let subjects =
            design
                .subjects
                .iter()
                .zip(&self.experiment.pools)
                .flat_map(|(subject, pool)| {
                    let criteria = pool
                        .criteria
                        .iter()
                        .map(|(criterion, measured)| (criterion.as_str(), measured));
                    criteria
                        .chain(pool.faults.iter().map(|faults| (rows::FAULTS, faults)))
                        .map(|(criterion, measured)| {
                            let counts = [
                                pool.tests.len(),
                                measured.elements,
                                measured.suite.elements() as usize,
                            ];
                            [text(&subject.name), text(criterion)]
                                .into_iter()
                                .chain(counts.map(|count| count.to_string()))
                        })
                });
        let mut texts = Texts::from([
            (rows::RUNS.into(), rows::csv([rows::run_columns(design)])),
            (rows::TIMINGS.into(), rows::csv([rows::timing_columns()])),
            (
                rows::SUBJECTS.into(),
                rows::csv([rows::SUBJECT_COLUMNS]) + &rows::csv(subjects),
            ),
            (
                rows::CURVES.into(),
                rows::csv([rows::CURVE_COLUMNS])
                    + &design
                        .examples
                        .iter()
                        .map(curves::example)
                        .collect::<String>(),
            ),
        ]);
        texts.extend(
            design
                .landscape
                .as_ref()
                .map(|_| (rows::LANDSCAPE.into(), rows::csv([rows::LANDSCAPE_COLUMNS]))),
        );
        texts.extend(
            self.saves_orders
                .then(|| (rows::ORDERS.into(), String::new())),
        );
        texts
    }

    /// What one row adds to each stored file.
    pub fn row(
        &self,
        place: Place,
        [suite, repetition]: [usize; 2],
        bench: &Bench,
        algorithm: &dyn Algorithm,
        outcome: &Outcome,
    ) -> Texts {
        let (
            design,
            Place {
                cell,
                criterion,
                algorithm: entry,
            },
        ) = (&self.experiment.design, place);
        let values = [
            json!(cell.subject),
            json!(cell.group),
            json!(cell.suites),
            json!(suite + 1),
            json!(repetition + 1),
            json!(criterion),
            json!(entry.name),
            json!(bench.suite.len()),
        ];
        let keys = values
            .each_ref()
            .map(|value| value.as_str().map_or_else(|| value.to_string(), text));

        let mut row = keys.to_vec();
        row.extend(
            design
                .metrics
                .iter()
                .map(|&metric| number(bench.score(metric, &outcome.order))),
        );
        row.extend(
            self.factors
                .iter()
                .map(|factor| place.value(factor).map(text).unwrap_or_default()),
        );
        if design.has_bounds() {
            let (objective, bound) = (algorithm.objective(), outcome.meter.bound());
            let is_proven = bound.map(|bound| {
                bound == objective.fitness(&bench.suite, outcome.order.iter().copied())
            });
            row.push(number(
                bound.and_then(|bound| objective.score(&bench.suite, bound)),
            ));
            row.push(
                is_proven
                    .map_or("", |is_proven| {
                        if is_proven {
                            rows::PROVEN
                        } else {
                            rows::NOT_PROVEN
                        }
                    })
                    .into(),
            );
        }
        let timing = keys.into_iter().chain([
            number(outcome.time.as_secs_f64()),
            outcome.evaluations.to_string(),
        ]);
        let mut texts = Texts::from([
            (rows::RUNS.into(), rows::csv([row])),
            (rows::TIMINGS.into(), rows::csv([timing])),
        ]);

        let (run, curve_keys) = (
            suite * cell.repetitions + repetition,
            [&cell.subject, &cell.suites, criterion, &entry.name],
        );
        if run == 0 {
            let points = curves::coverage(&bench.suite, &outcome.order);
            texts.insert(
                rows::CURVES.into(),
                curves::lines(rows::COVERAGE_CURVE, curve_keys, points),
            );
        }
        if run < TRACED_RUNS && algorithm.nature() == Nature::Search {
            let points = curves::convergence(&bench.suite, algorithm.objective(), &outcome.meter);
            *texts.entry(rows::CURVES.into()).or_default() +=
                &curves::lines(rows::CONVERGENCE_CURVE, curve_keys, points);
        }
        if self.saves_orders {
            let order: Vec<&str> = outcome
                .order
                .iter()
                .map(|&test| bench.names[test])
                .collect();
            let fields = rows::KEYS
                .into_iter()
                .zip(values)
                .chain([("members", json!(bench.names)), ("order", json!(order))]);
            texts.insert(
                rows::ORDERS.into(),
                format!("{}\n", fields.collect::<serde_json::Value>()),
            );
        }
        texts
    }
}

//! Many hill climbs on one suite, to count its local optima.

use std::collections::HashMap;

use forerun_model::{Covered, Metric};
use forerun_store::plan::RowId;
use forerun_store::record::Climb;

use crate::error::Error;
use crate::experiment::Experiment;
use crate::trial::{Extent, Trial};

/// Two climbs end at the same optimum if each element is first covered at the same position,
/// however the tests that add nothing are arranged.
pub fn climb(experiment: &Experiment, row: RowId, trial: &Trial) -> Result<Vec<Climb>, Error> {
    let Some(landscape) = &experiment.design.landscape else {
        return Ok(Vec::new());
    };
    let mut optima = HashMap::new();
    let mut climbs = Vec::new();
    for repetition in 0..landscape.climbs {
        let rng = experiment.run_stream(RowId { repetition, ..row }, 1);
        let outcome = trial.run(experiment.configured(row), None, rng, Extent::COVERAGE);
        let order = outcome
            .map_err(|cause| experiment.failure(row, 1, cause))?
            .order;
        let mut covered = Covered::nothing(trial.suite);
        let mut first_positions = vec![0; trial.suite.weights().len()];
        for (&test, position) in order.iter().zip(0u32..) {
            covered.add_each(test, |element| first_positions[element] = position);
        }
        let next = optima.len() + 1;
        let optimum = *optima.entry(first_positions).or_insert(next);
        climbs.push(Climb {
            score: trial.score(Metric::from(landscape.objective), &order),
            optimum,
        });
    }
    Ok(climbs)
}

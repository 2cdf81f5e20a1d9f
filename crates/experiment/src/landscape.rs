//! Many hill climbs on one suite, to count its local optima.

use std::collections::HashMap;

use forerun_algorithms::Failure;
use forerun_model::Covered;
use forerun_store::plan::RowId;
use forerun_store::record::Climb;

use crate::trial::Trial;

/// Two climbs end at the same optimum if each element is first covered at the same position,
/// however the tests that add nothing are arranged.
pub fn climb(row: RowId, trial: &Trial) -> Result<Vec<Climb>, Failure> {
    let Some(landscape) = &trial.setup.plan.design.landscape else {
        return Ok(Vec::new());
    };
    let mut optima = HashMap::new();
    let mut climbs = Vec::new();
    for repetition in 0..landscape.climbs {
        let solution = trial.run(RowId { repetition, ..row }, None)?.solution;
        let mut covered = Covered::nothing(trial.suite);
        let mut first_positions = vec![0; trial.suite.weights().len()];
        for (&test, position) in solution.tests().into_iter().flatten().zip(0u32..) {
            covered.add_each(test, |element| first_positions[element] = position);
        }
        let next = optima.len() + 1;
        let optimum = *optima.entry(first_positions).or_insert(next);
        climbs.push(Climb {
            score: trial.score(row, landscape.objective.into(), &solution),
            optimum,
        });
    }
    Ok(climbs)
}

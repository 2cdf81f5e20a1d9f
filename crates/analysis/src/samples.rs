//! The samples that tests compare: the runs of several algorithms, paired by key.

use indexmap::{IndexMap, IndexSet};

use crate::quantity::Quantity;
use crate::scope::Scope;
use crate::series::Series;
use crate::stats::mean;

/// What one observation is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Observation {
    /// One run on the only suite.
    Repetition,
    /// A suite, a build or a change.
    Suite,
    /// A subject's mean.
    Subject,
}

/// For each of a scope's `algorithms`, its mean in each observation that has a value for all.
/// Each run's value first goes through `transform`, with its algorithm's position.
pub fn paired(
    scope: &Scope,
    algorithms: &[Scope],
    observation: Observation,
    quantity: Quantity,
    transform: impl Fn(usize, f64) -> f64,
) -> Vec<Vec<f64>> {
    // A block is a cell under one criterion. All algorithms' runs in it match one to one.
    let block_of = |series: &Series| (series.first.cell, series.first.criterion);
    let mut blocks = Vec::from_iter(scope.series());
    blocks.dedup_by_key(|series| block_of(series));
    let observations = runs_by_observation(&blocks, observation);

    let mut means = Vec::new();
    for (position, algorithm) in algorithms.iter().enumerate() {
        let mut own = algorithm.series().peekable();
        let mut columns = Vec::new();
        for block in &blocks {
            let series = own.next_if(|series| block_of(series) == block_of(block));
            columns.push(series.map(|series| scope.results.column(series, quantity)));
        }
        let value =
            |&(block, run): &(usize, usize)| Some(transform(position, columns[block]?[run]?));
        let mean_of = |runs: &Vec<_>| mean(runs.iter().filter_map(value));
        means.push(Vec::from_iter(observations.iter().map(mean_of)));
    }
    let complete: Vec<usize> = (0..observations.len())
        .filter(|&index| means.iter().all(|own| own[index].is_some()))
        .collect();
    let sample = |own: &Vec<Option<f64>>| complete.iter().filter_map(|&index| own[index]).collect();
    means.iter().map(sample).collect()
}

/// The runs of each observation, as the position of a block and of a run within it.
fn runs_by_observation(blocks: &[&Series], observation: Observation) -> Vec<Vec<(usize, usize)>> {
    let mut observations: IndexMap<(usize, usize), Vec<_>> = IndexMap::new();
    let mut subjects = IndexSet::new();
    for (position, block) in blocks.iter().enumerate() {
        let cell = block.key.cell;
        let (subject, _) = subjects.insert_full(&cell.subject);
        for run in 0..block.rows.len() {
            let key = match observation {
                Observation::Repetition => (0, run % cell.repetitions),
                Observation::Suite => (block.first.cell, run / cell.repetitions),
                Observation::Subject => (subject, 0),
            };
            observations.entry(key).or_default().push((position, run));
        }
    }
    observations.into_values().collect()
}

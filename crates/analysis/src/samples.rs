//! The samples that tests compare: the runs of several algorithms, paired by key.

use indexmap::IndexSet;
use polars::prelude::*;

use crate::quantity::Quantity;
use crate::results::OWN_FRAME;
use crate::scope::Scope;
use crate::series::Series;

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

const KEY: &str = "key";

/// For each of a scope's `algorithms`, its mean in each observation that has a value for all.
/// Each run's value first goes through `transform`, with its algorithm's position.
pub fn paired(
    scope: &Scope,
    algorithms: &[Scope],
    observation: Observation,
    quantity: Quantity,
    transform: impl Fn(usize, f64) -> f64,
) -> Vec<Vec<f64>> {
    // The frame has a column for each algorithm, and a block of rows for each cell and criterion.
    let block_of = |series: &Series| (series.first.cell, series.first.criterion);
    let mut blocks = Vec::from_iter(scope.series());
    blocks.dedup_by_key(|series| block_of(series));
    let mut frame = keys(&blocks, observation).into_frame();
    if frame.height() == 0 {
        return vec![Vec::new(); algorithms.len()];
    }
    for (position, algorithm) in algorithms.iter().enumerate() {
        let mut own = algorithm.series().peekable();
        let mut values = Float64Chunked::from_vec(position.to_string().into(), Vec::new());
        for block in &blocks {
            let part = match own.next_if(|series| block_of(series) == block_of(block)) {
                Some(series) => scope.results.column(series, quantity),
                None => Float64Chunked::full_null("".into(), block.rows.len()),
            };
            values.append(&part).expect(OWN_FRAME);
        }
        let values = values.apply_values(|value| transform(position, value));
        frame.with_column(values.into_column()).expect(OWN_FRAME);
    }
    #[expect(
        deprecated,
        reason = "its successor needs polars' lazy engine, which is slow to build"
    )]
    let means = frame
        .group_by_stable([KEY])
        .and_then(|groups| groups.mean());
    let means = means
        .and_then(|means| means.drop_nulls::<String>(None))
        .expect(OWN_FRAME);
    let sample = |column: &Column| column.f64().expect(OWN_FRAME).iter().flatten().collect();
    means.columns()[1..].iter().map(sample).collect()
}

/// For each run of the blocks, a number that the runs of one observation share.
fn keys(blocks: &[&Series], observation: Observation) -> Column {
    let (mut keys, mut subjects) = (Vec::new(), IndexSet::new());
    for block in blocks {
        let cell = block.key.cell;
        let (subject, _) = subjects.insert_full(&cell.subject);
        keys.extend((0..block.rows.len()).map(|run| match observation {
            Observation::Repetition => (run % cell.repetitions) as u64,
            Observation::Suite => (block.first.cell as u64) << 32 | (run / cell.repetitions) as u64,
            Observation::Subject => subject as u64,
        }));
    }
    UInt64Chunked::from_vec(KEY.into(), keys).into_column()
}

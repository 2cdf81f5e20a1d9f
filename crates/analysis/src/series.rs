//! The runs of one algorithm, under one criterion, on one cell.

use std::ops::Range;

use forerun_model::Point;
use forerun_store::design::SeriesKey;
use forerun_store::dimension::Dimension;
use forerun_store::plan::RowId;
use forerun_store::record::Points;

/// The subjects that are compared with each other as a sample of programs. That is a subject's
/// group, except that all subjects without a companion in their group form one population.
pub const POPULATION: Dimension = Dimension::Factor("population of subjects");

pub struct Series<'a> {
    pub key: SeriesKey<'a>,
    pub population: &'a str,
    /// Its rows in the results' columns, by suite and then repetition.
    pub rows: Range<usize>,
    /// The curve of its first run.
    pub coverage: Points,
    /// The curves of a search's first runs.
    pub convergence: Vec<Points>,
    /// The front of each run, if the task is one.
    pub fronts: Vec<Vec<Point>>,
    /// The row at which the plan starts it, which has the positions of its cell and its criterion.
    pub first: RowId,
}

impl<'a> Series<'a> {
    /// Its value in a dimension, which is empty for a factor that it does not have.
    pub fn value(&self, dimension: Dimension) -> &'a str {
        if dimension == POPULATION {
            self.population
        } else {
            self.key.value(dimension).unwrap_or_default()
        }
    }
}

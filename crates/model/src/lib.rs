//! The nouns of test case prioritization: matrices, suites, metrics and seeded randomness.
//! Nothing here does I/O.

mod bit_rows;
mod change;
mod costs;
mod covered;
mod covered_by_each;
mod criterion;
mod digest;
mod equal_columns;
mod features;
mod footprint;
mod front;
mod goals;
mod history;
mod input;
pub mod limits;
mod matrix;
mod metric;
mod objective;
mod own_metric;
mod rng;
mod solution;
mod subject;
mod subset;
mod suite;
mod test_id;

pub use bit_rows::{BitRows, ones};
pub use change::{Change, ChangedFile, Hunk, SourceFile, SourceMap};
pub use covered::Covered;
pub use criterion::Criterion;
pub use digest::Digest;
pub use features::{FeatureTable, Features};
pub use footprint::{Alone, Footprint};
pub use front::{MOST_OBJECTIVES, Point, hypervolume, igd, non_dominated};
pub use goals::{Goal, Measure, ObjectiveValues, Objectives};
pub use history::{Build, History, MeanDurations, TestRun, Verdict};
pub use input::{Input, Setup, Survey, Untraced};
pub use matrix::Matrix;
pub use metric::Metric;
pub use objective::{Fitness, Objective, coverage_curve};
pub use own_metric::OwnMetric;
pub use rng::{Chance, Rng};
pub use solution::{Solution, Task};
pub use subject::{CoverageMatrix, Regression, Subject};
pub use subset::{
    Budget, BudgetOf, SubsetError, check_members, check_subset, is_permutation, subset_of_order,
};
pub use suite::{Suite, Test};
pub use test_id::{TestId, is_script_test_file, is_source_file};

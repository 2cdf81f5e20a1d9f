//! Prioritization algorithms, one a file, behind the [`Algorithm`] trait.
//!
//! Each file states its algorithm as its source does. What only makes it fast is in `kernels`.

mod algorithm;
mod baselines;
mod change;
mod context;
mod coverage;
mod fronts;
mod history;
mod kernels;
mod meter;
mod reduction;
mod registry;
mod risk;
mod search;
mod settings;
mod similarity;
mod sorting;
mod ties;
mod words;

pub use algorithm::{
    Algorithm, CheckedOrder, Failure, Learner, Nature, NoPermutation, Order, all_needs, checked,
};
pub use change::changed_first::changed_first;
pub use change::rule::{Edit, Grounds, Standing, grounds, reaching_edits};
pub use context::{Context, Elements, Evidence, Lines, Need};
pub use kernels::vector::Vectors;
pub use meter::Meter;
pub use registry::{ORIGINAL, Registry, settings};
pub use settings::Invalid;

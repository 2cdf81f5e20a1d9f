//! The statistics. Each agrees with scipy or statsmodels, and none gives NaN.

mod anova;
mod bootstrap;
mod describe;
mod distributions;
mod ranks;
mod regression;

pub use anova::{Anova, Difference};
pub use bootstrap::Bootstrap;
pub use describe::{Boxplot, deviation, mean, median, settled, sorted};
pub use ranks::{Friedman, a12, critical_difference, holm, wilcoxon};
pub use regression::slopes;

/// The level of every test, and one minus that of every interval.
pub const ALPHA: f64 = 0.05;

//! The statistics. Each agrees with scipy or statsmodels, and none gives NaN.

mod anova;
mod bootstrap;
mod describe;
mod distributions;
mod estimate;
mod friedman;
mod letters;
mod level;
mod ranks;
mod regression;
mod two_samples;

pub use anova::{Anova, Lsd};
pub use bootstrap::Bootstrap;
pub use describe::{Boxplot, deviation, mean, median, settled, sorted};
pub use estimate::Estimate;
pub use friedman::{Friedman, critical_difference};
pub use letters::{alike_groups, letters};
pub use level::{ALPHA, holm};
pub use regression::Fit;
pub use two_samples::{RankTest, a12_of_sorted, mann_whitney, wilcoxon};

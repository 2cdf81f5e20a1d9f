//! One-way analysis of variance, and Fisher's least significant difference.

use super::describe::{mean, sum_of_squares};
use super::distributions::{f_tail, quantile, t_tails};
use super::level::ALPHA;

/// A one-way analysis of variance.
pub struct Anova {
    /// The sum of squares between the groups.
    pub ss_between: f64,
    /// Its degrees of freedom.
    pub df_between: f64,
    /// The sum of squares within the groups.
    pub ss_within: f64,
    /// Its degrees of freedom.
    pub df_within: f64,
    /// `None` where nothing varies within the groups.
    pub f: Option<f64>,
    /// The chance of so great an F, if the groups do not differ.
    pub p: f64,
    /// Each group's mean and size.
    groups: Vec<(f64, f64)>,
    critical_t: f64,
}

/// One mean less another, with its 95% interval.
pub struct Lsd {
    /// The first mean less the second.
    pub difference: f64,
    /// Its standard error.
    pub se: f64,
    /// The chance of so great a difference, if the groups do not differ.
    pub p: f64,
    /// Where the interval starts.
    pub low: f64,
    /// Where it ends.
    pub high: f64,
}

impl Anova {
    /// `None` unless there are two groups, none empty, and more values than groups.
    pub fn of(samples: &[Vec<f64>]) -> Option<Self> {
        let group = |sample: &Vec<f64>| Some((mean(sample.iter().copied())?, sample.len() as f64));
        let groups: Vec<(f64, f64)> = samples.iter().map(group).collect::<Option<_>>()?;
        let (first, size) = (
            groups.first()?.0,
            groups.iter().map(|group| group.1).sum::<f64>(),
        );
        let (df_between, df_within) = (groups.len() as f64 - 1.0, size - groups.len() as f64);
        if df_between < 1.0 || df_within < 1.0 {
            return None;
        }
        let grand = first
            + groups
                .iter()
                .map(|(mean, count)| (mean - first) * count)
                .sum::<f64>()
                / size;
        let ss_between = groups
            .iter()
            .map(|(mean, count)| count * (mean - grand).powi(2))
            .sum();
        let ss_within = samples
            .iter()
            .zip(&groups)
            .map(|(sample, group)| sum_of_squares(sample, group.0))
            .sum();
        let f = (ss_within > 0.0).then(|| ss_between / df_between / (ss_within / df_within));
        let p = f.map_or(f64::from(ss_between == 0.0), |f| {
            f_tail(f, df_between, df_within)
        });
        let critical_t = quantile(ALPHA, |t| t_tails(t, df_within));
        Some(Self {
            ss_between,
            df_between,
            ss_within,
            df_within,
            f,
            p,
            groups,
            critical_t,
        })
    }

    /// The mean of group `a` less that of `b`, judged against the variance within all groups.
    pub fn lsd(&self, a: usize, b: usize) -> Lsd {
        let ((mean_a, size_a), (mean_b, size_b)) = (self.groups[a], self.groups[b]);
        let difference = mean_a - mean_b;
        let se = (self.ss_within / self.df_within * (1.0 / size_a + 1.0 / size_b)).sqrt();
        let p = if se > 0.0 {
            t_tails(difference / se, self.df_within)
        } else {
            f64::from(difference == 0.0)
        };
        let margin = self.critical_t * se;
        Lsd {
            difference,
            se,
            p,
            low: difference - margin,
            high: difference + margin,
        }
    }
}

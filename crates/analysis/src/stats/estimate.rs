//! An estimate with its standard error, and Student's interval and test.

use super::describe::{deviation, mean, settled};
use super::distributions::{quantile, t_tails};

/// A value that is known up to sampling error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The best guess.
    pub value: f64,
    /// Its standard error.
    pub se: f64,
    /// The error's degrees of freedom. With none, the error is not known.
    pub freedom: f64,
}

impl Estimate {
    /// The mean of one sample. `None` without values.
    fn of(sample: &[f64]) -> Option<Self> {
        let size = sample.len() as f64;
        Some(Self {
            value: mean(sample.iter().copied())?,
            se: deviation(sample).unwrap_or_default() / size.sqrt(),
            freedom: size - 1.0,
        })
    }

    /// The mean of `a` less `b`, pair by pair.
    pub fn paired(a: &[f64], b: &[f64]) -> Option<Self> {
        Self::of(&Vec::from_iter(a.iter().zip(b).map(|(a, b)| a - b)))
    }

    /// The mean of `a` less that of `b`, with Welch's error for samples that are not paired.
    pub fn independent(a: &[f64], b: &[f64]) -> Option<Self> {
        let (a, b) = (Self::of(a)?, Self::of(b)?);
        let se = a.se.hypot(b.se);
        let fewest = a.freedom.min(b.freedom);
        let freedom = if se == 0.0 || fewest == 0.0 {
            fewest
        } else {
            1.0 / ((a.se / se).powi(4) / a.freedom + (b.se / se).powi(4) / b.freedom)
        };
        Some(Self {
            value: a.value - b.value,
            se,
            freedom,
        })
    }

    /// The interval that holds the true value with this chance, if the error is known.
    pub fn interval(self, level: f64) -> Option<[f64; 2]> {
        (self.freedom > 0.0).then(|| {
            let reach = self.se * quantile(1.0 - level, |t| t_tails(t, self.freedom));
            [self.value - reach, self.value + reach]
        })
    }

    /// The chance of an estimate this far from `truth`, if the error is known.
    pub fn p(self, truth: f64) -> Option<f64> {
        let distance = settled(self.value - truth);
        (self.freedom > 0.0).then(|| {
            if self.se > 0.0 {
                t_tails(distance / self.se, self.freedom)
            } else {
                f64::from(distance == 0.0)
            }
        })
    }
}

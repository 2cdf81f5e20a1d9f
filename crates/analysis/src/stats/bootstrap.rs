//! Percentile intervals from resampling whole suites.

use forerun_model::Rng;

use super::level::ALPHA;

const RESAMPLES: usize = 2000;

/// Each sample's mean in each resample. All samples share the draws, so their pairing is kept.
pub struct Bootstrap(Vec<Vec<f64>>);

impl Bootstrap {
    /// The samples are of one length, which is not zero.
    pub fn of(samples: &[Vec<f64>], rng: &mut Rng) -> Self {
        let size = samples[0].len();
        // As in `mean`, the distances from the first value are summed.
        let about_first =
            |suite: usize| samples.iter().map(move |sample| sample[suite] - sample[0]);
        let by_suite: Vec<f64> = (0..size).flat_map(about_first).collect();
        let mut means = vec![Vec::with_capacity(RESAMPLES); samples.len()];
        for _ in 0..RESAMPLES {
            let mut sums = vec![0.0; samples.len()];
            for _ in 0..size {
                let drawn = &by_suite[rng.below(size) * samples.len()..];
                for (sum, value) in sums.iter_mut().zip(drawn) {
                    *sum += value;
                }
            }
            for ((means, sample), sum) in means.iter_mut().zip(samples).zip(sums) {
                means.push(sample[0] + sum / size as f64);
            }
        }
        Self(means)
    }

    /// The 95% interval of the mean of sample `a`, less that of `minus` if it is given.
    pub fn interval(&self, a: usize, minus: Option<usize>) -> [f64; 2] {
        let mut means = self.0[a].clone();
        for (mean, other) in means
            .iter_mut()
            .zip(minus.into_iter().flat_map(|b| &self.0[b]))
        {
            *mean -= other;
        }
        [ALPHA / 2.0, 1.0 - ALPHA / 2.0].map(|share| {
            let position = share * (RESAMPLES - 1) as f64;
            let (_, &mut below, higher) =
                means.select_nth_unstable_by(position as usize, f64::total_cmp);
            let above = higher.iter().copied().fold(f64::INFINITY, f64::min);
            below + (above - below) * position.fract()
        })
    }
}

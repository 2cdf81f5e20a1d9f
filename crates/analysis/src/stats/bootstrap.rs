//! Percentile intervals from resampling whole suites.

use forerun_model::Rng;

use super::ALPHA;
use super::describe::sorted;

const RESAMPLES: usize = 2000;

/// Each sample's mean in each resample. All samples share the draws, so their pairing is kept.
pub struct Bootstrap(Vec<Vec<f64>>);

impl Bootstrap {
    /// The samples are of one length, which is not zero.
    pub fn of(samples: &[Vec<f64>], rng: &mut Rng) -> Self {
        let size = samples[0].len();
        let (mut means, mut drawn) = (
            vec![Vec::with_capacity(RESAMPLES); samples.len()],
            vec![0; size],
        );
        for _ in 0..RESAMPLES {
            drawn.fill_with(|| rng.below(size));
            for (sample, means) in samples.iter().zip(&mut means) {
                means.push(
                    sample[0]
                        + drawn
                            .iter()
                            .map(|&suite| sample[suite] - sample[0])
                            .sum::<f64>()
                            / size as f64,
                );
            }
        }
        Self(means)
    }

    /// The 95% interval of the mean of sample `a`, less that of `minus` if it is given.
    pub fn interval(&self, a: usize, minus: Option<usize>) -> [f64; 2] {
        let means = sorted(
            (0..RESAMPLES)
                .map(|draw| self.0[a][draw] - minus.map_or(0.0, |b| self.0[b][draw]))
                .collect(),
        );
        [ALPHA / 2.0, 1.0 - ALPHA / 2.0].map(|share| {
            let position = share * (RESAMPLES - 1) as f64;
            let (below, above) = (means[position as usize], means[position as usize + 1]);
            below + (above - below) * position.fract()
        })
    }
}

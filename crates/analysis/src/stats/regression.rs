//! Least squares with two predictors.

use super::describe::mean;
use super::estimate::Estimate;

/// A plane through points, which gives their last coordinate from the first two.
pub struct Fit {
    /// The slope on each of the first two coordinates.
    pub slopes: [f64; 2],
    /// The variance of the first slope, their covariance, and the variance of the second.
    covariances: [f64; 3],
    freedom: f64,
}

impl Fit {
    /// `None` where the first two coordinates move together or not at all.
    pub fn of(points: &[[f64; 3]]) -> Option<Self> {
        let centre: Vec<f64> = (0..3)
            .map(|axis| mean(points.iter().map(|point| point[axis])))
            .collect::<Option<_>>()?;
        let product = |a: usize, b: usize| {
            points
                .iter()
                .map(|point| (point[a] - centre[a]) * (point[b] - centre[b]))
                .sum::<f64>()
        };
        let [xx, yy, zz] = [0, 1, 2].map(|axis| product(axis, axis));
        let (xy, xz, yz) = (product(0, 1), product(0, 2), product(1, 2));
        let determinant = xx * yy - xy * xy;
        if determinant <= 1e-9 * xx * yy {
            return None;
        }
        let slopes = [xz * yy - yz * xy, yz * xx - xz * xy].map(|sum| sum / determinant);
        let freedom = points.len() as f64 - 3.0;
        let residual = (zz - slopes[0] * xz - slopes[1] * yz).max(0.0) / freedom.max(1.0);
        Some(Self {
            slopes,
            covariances: [yy, -xy, xx].map(|sum| residual * sum / determinant),
            freedom,
        })
    }

    /// The first slope less `factor` times the second.
    pub fn first_less_second(&self, factor: f64) -> Estimate {
        let [first, both, second] = self.covariances;
        Estimate {
            value: self.slopes[0] - factor * self.slopes[1],
            se: (first - 2.0 * factor * both + factor * factor * second).sqrt(),
            freedom: self.freedom,
        }
    }
}

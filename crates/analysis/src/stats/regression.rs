//! Least squares with two predictors.

use super::describe::mean;

/// The slopes of the last coordinate on the first two, unless those move together or not at all.
pub fn slopes(points: &[[f64; 3]]) -> Option<[f64; 2]> {
    let centre: Vec<f64> = (0..3)
        .map(|axis| mean(points.iter().map(|point| point[axis])))
        .collect::<Option<_>>()?;
    let product = |a: usize, b: usize| {
        points
            .iter()
            .map(|point| (point[a] - centre[a]) * (point[b] - centre[b]))
            .sum::<f64>()
    };
    let (xx, yy, xy, xz, yz) = (
        product(0, 0),
        product(1, 1),
        product(0, 1),
        product(0, 2),
        product(1, 2),
    );
    let determinant = xx * yy - xy * xy;
    (determinant > 1e-9 * xx * yy).then(|| {
        [
            (xz * yy - yz * xy) / determinant,
            (yz * xx - xz * xy) / determinant,
        ]
    })
}

//! The curves that figures need, thinned so that they stay small.

use forerun_algorithms::Meter;
use forerun_model::{Objective, Suite, Test, coverage_curve};
use forerun_store::record::Points;

pub fn coverage(suite: &Suite, order: &[Test]) -> Points {
    const MOST_POINTS: usize = 200;
    let curve = coverage_curve(suite, order, Objective::Apxc);
    let mut thinned: Points = curve
        .iter()
        .copied()
        .step_by(curve.len().div_ceil(MOST_POINTS))
        .chain(curve.last().copied())
        .collect();
    thinned.dedup();
    thinned
}

/// The best score after 1, 2, 3, 5, 7, 10, 20, … evaluations, and at the end.
pub fn convergence(suite: &Suite, objective: Objective, meter: &Meter) -> Points {
    let improvements = meter.improvements();
    let marks = (0..18).flat_map(|power| [1, 2, 3, 5, 7].map(|digit| digit * 10u64.pow(power)));
    let marks = marks
        .take_while(|&mark| mark < meter.evaluations())
        .chain([meter.evaluations()]);
    let best =
        |mark: u64| objective.score(suite, improvements.iter().rfind(|found| found.0 <= mark)?.1);
    marks
        .filter_map(|mark| Some((mark as f64, best(mark)?)))
        .collect()
}

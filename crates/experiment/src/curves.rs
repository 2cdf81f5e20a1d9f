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

#[cfg(test)]
mod tests {
    use forerun_model::Matrix;

    use super::*;

    #[test]
    fn a_long_curve_is_thinned_and_keeps_both_ends() {
        let suite = Suite::new(&Matrix::from_rows(999, (0..999).map(|test| [test])), None);
        let curve = coverage(&suite, &Vec::from_iter(0..999));
        assert!((100..=201).contains(&curve.len()));
        assert_eq!([curve[0], curve[curve.len() - 1]], [(0.0, 0.0), (1.0, 1.0)]);
    }

    #[test]
    fn convergence_has_the_best_score_at_each_mark_and_at_the_end() {
        let suite = Suite::new(&Matrix::from_rows(1, [vec![0], vec![]]), None);
        let meter = Meter::new(None);
        for fitness in [2, 2, 1, 2] {
            meter.evaluated(fitness);
        }
        let expected = [(1.0, 0.25), (2.0, 0.25), (3.0, 0.75), (4.0, 0.75)];
        assert_eq!(convergence(&suite, Objective::Apxc, &meter), expected);
    }
}

//! Fronts as attainment curves: the best second objective that runs reach, along the first.

use forerun_model::{Goal, Point};
use forerun_questions::Scale;
use forerun_store::record::Points;

use super::axis::{Axis, Spacing};
use super::facets::Facet;
use super::panels::{Panel, PanelContent};
use super::shapes::PlotLine;
use crate::scope::Scope;
use crate::stats::sorted;

/// How many steps a curve has along the first objective.
const STEPS: usize = 150;
/// A logarithmic axis starts here at the earliest, as a share.
const LEAST_SHARE: f64 = 1e-6;
/// Further objectives are shown in slices. In each, a subset may be this far from their best.
const SLICES: [f64; 3] = [1.0, 0.5, 0.1];

/// With two objectives a panel for each facet, and with more a row of slices.
pub fn panels(rows: &[Vec<Facet>], goals: &[Goal], scale: Option<Scale>) -> Vec<Vec<Panel>> {
    let panel = |facet: &Facet, slack: f64| Slice { goals, slack }.panel(facet, scale);
    match goals.len() {
        0 | 1 => Vec::new(),
        2 => rows
            .iter()
            .map(|row| row.iter().map(|facet| panel(facet, 1.0)).collect())
            .collect(),
        _ => rows
            .iter()
            .flatten()
            .map(|facet| SLICES.map(|slack| panel(facet, slack)).into())
            .collect(),
    }
}

/// Turns a share into its distance from the best share, or such a distance back into a share.
fn mirrored(goal: &Goal, share: f64) -> f64 {
    if goal.is_more_better() {
        1.0 - share
    } else {
        share
    }
}

/// The fronts of the repetitions on the first suite.
fn repetitions<'a>(algorithm: &Scope<'a>) -> &'a [Vec<Point>] {
    &algorithm.first().fronts[..algorithm.cell().repetitions]
}

struct Slice<'a> {
    goals: &'a [Goal],
    /// The most that a subset may lose in each objective after the second.
    slack: f64,
}

impl Slice<'_> {
    fn loss(&self, point: &Point, axis: usize) -> f64 {
        mirrored(&self.goals[axis], point.shares()[axis])
    }

    fn holds(&self, point: &Point) -> bool {
        (2..self.goals.len()).all(|axis| self.loss(point, axis) <= self.slack)
    }

    fn panel(&self, facet: &Facet, scale: Option<Scale>) -> Panel {
        let algorithms = facet.scope.algorithms();
        let points = algorithms.iter().flat_map(repetitions).flatten();
        let losses = points
            .filter(|it| self.holds(it))
            .map(|it| self.loss(it, 0));
        let least = losses.filter(|&loss| loss > 0.0).fold(0.1, f64::min);
        let is_log = !self.goals[0].is_more_better() && scale != Some(Scale::Linear);
        let step = |step: usize| match step as f64 / STEPS as f64 {
            share if is_log => least.max(LEAST_SHARE).powf(1.0 - share),
            share => share,
        };
        let steps = Vec::from_iter((0..=STEPS).map(step));
        let (unit, spacing) = match is_log {
            true => ("%, log scale", Spacing::Log),
            false => ("%", Spacing::Linear),
        };
        let label = |axis: usize, unit: &str| format!("{} ({unit})", self.goals[axis].name());
        let ends = [steps[0], 1.0].map(|share| 100.0 * share);
        Panel {
            title: self.title(&facet.title),
            x: Axis::new(&label(0, unit), spacing, ends.into_iter()),
            content: PanelContent::Lines {
                y: Axis::new(&label(1, "%"), Spacing::Linear, [0.0, 100.0].into_iter()),
                lines: algorithms.iter().map(|it| self.line(it, &steps)).collect(),
                marks: Vec::new(),
            },
        }
    }

    fn title(&self, facet: &str) -> String {
        let mut title = facet.to_owned();
        for goal in self.goals[2..].iter().filter(|_| self.slack < 1.0) {
            let sign = if goal.is_more_better() { '≥' } else { '≤' };
            let share = 100.0 * mirrored(goal, self.slack);
            title += &format!(", {} {sign} {share:.0}%", goal.name());
        }
        title
    }

    /// The median repetition, in a band from the best to the worst.
    fn line(&self, algorithm: &Scope, steps: &[f64]) -> PlotLine {
        let fronts = repetitions(algorithm).iter();
        let runs = Vec::from_iter(fronts.map(|front| self.attained(front, steps)));
        let at_step = |step: usize| sorted(runs.iter().map(|run| run[step]).collect());
        let ranked = Vec::from_iter((0..steps.len()).map(at_step));
        let curve = |rank: usize| -> Points {
            let shown = |axis: usize, loss: f64| 100.0 * mirrored(&self.goals[axis], loss);
            let point = |(&x, ys): (&f64, &Vec<f64>)| (shown(0, x), shown(1, ys[rank]));
            steps.iter().zip(&ranked).map(point).collect()
        };
        let (best, worst) = (curve(0), curve(runs.len() - 1));
        let mut line = PlotLine::new(&algorithm.algorithm().label, curve(runs.len() / 2));
        if best != worst {
            line.band = best.into_iter().chain(worst.into_iter().rev()).collect();
        }
        line
    }

    /// For each step of the first objective's loss, the least loss in the second within it.
    fn attained(&self, front: &[Point], steps: &[f64]) -> Vec<f64> {
        let mut least = vec![1.0_f64; steps.len()];
        for point in front {
            if self.holds(point) {
                let step = steps.partition_point(|&step| step < self.loss(point, 0));
                least[step] = least[step].min(self.loss(point, 1));
            }
        }
        for step in 1..steps.len() {
            least[step] = least[step].min(least[step - 1]);
        }
        least
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slice_keeps_the_points_that_are_good_enough_in_the_third_objective() {
        let goals = [Goal::Cost, Goal::Coverage, Goal::FailedBefore];
        let point = |shares: [f64; 3]| Point::new(shares.into_iter().zip([false, true, true]));
        let front = [point([0.25, 0.5, 0.25]), point([0.6, 0.75, 0.5])];
        let attained = |slack| {
            let goals = &goals;
            Slice { goals, slack }.attained(&front, &[0.0, 0.25, 0.5, 1.0])
        };
        assert_eq!(attained(1.0), [1.0, 0.5, 0.5, 0.25]);
        assert_eq!(attained(0.5), [1.0, 1.0, 1.0, 0.25]);
    }
}

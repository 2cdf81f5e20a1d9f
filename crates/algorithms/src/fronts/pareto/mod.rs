//! The best front that forerun can make.

mod archive;
mod current;
mod irreplaceable;
mod search;

use forerun_model::{
    MOST_OBJECTIVES, Measure, Objective, Objectives, Point, Rng, Solution, Suite, Task, Test,
    hypervolume,
};
use serde::Deserialize;

use super::weighted::{GainMatrix, Weights};
use super::weighted_sum;
use crate::algorithm::{Algorithm, Failure, Order};
use crate::context::{Context, Need};
use crate::coverage::additional::by_gain_per_cost;
use crate::coverage::restart::Restart;
use crate::settings::Invalid;
use crate::sorting::sort_ascending;
use irreplaceable::irreplaceable_tests;

/// The most weightings, where there is more than one thing to spend or to gain.
const MOST_WEIGHTINGS: usize = 17;
/// The logarithm of the greatest weight. The least is its inverse.
const WIDEST_WEIGHT: f64 = 3.0;

/// Pareto local search from greedy starts.
///
/// - Idea: weigh all that is spent into a price, and all that is gained into a utility. For each of
///   some weightings, keep the cheapest subset for each level of utility. Start with a greedy's
///   prefixes, and improve them by removing and adding tests.
/// - Parameters: the fields below.
/// - Cost: a few passes over the coverage for each weighting, and `work`.
/// - Source: forerun's own, after Paquete, Chiarandini and Stützle (2004).
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pareto {
    /// The most operations of the local search.
    work: u64,
    /// The most subsets that it keeps.
    points: usize,
}

impl Default for Pareto {
    fn default() -> Self {
        Self {
            work: 300_000_000,
            points: 4000,
        }
    }
}

impl Algorithm for Pareto {
    fn solves(&self, task: Task) -> bool {
        task == Task::Front
    }

    /// The objectives have their own needs.
    fn needs(&self) -> Vec<Need> {
        Vec::new()
    }

    fn front(
        &self,
        suite: &Suite,
        objectives: &Objectives,
        mut context: Context,
    ) -> Result<Solution, Failure> {
        let mut subsets = self.subsets(objectives, &mut context.rng);
        let front = objectives.front(&subsets);
        let mut best_volume = hypervolume(&points_of(&front));
        let kept = front
            .iter()
            .map(|&(at, _)| std::mem::take(&mut subsets[at]));
        let mut best = Solution::Front(kept.collect());
        // An order's prefixes may be more than `points`, and so they may be the better front.
        let tests = || Vec::from_iter(0..suite.len());
        let greedy = |by| by_gain_per_cost(suite, by, tests(), Restart::default(), context.meter);
        let by_all_objectives = Box::new(weighted_sum::order(objectives).into_iter());
        for order in [
            by_all_objectives,
            greedy(Objective::Ce),
            greedy(Objective::Apxc),
        ] {
            if let Some((volume, start)) = prefixes_above(best_volume, order, objectives) {
                (best_volume, best) = (volume, weighted_sum::completed(start, suite.len()));
            }
        }
        Ok(best)
    }

    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_within("points", self.points, 100..=100_000)
    }
}

impl Pareto {
    fn subsets(&self, objectives: &Objectives, rng: &mut Rng) -> Vec<Vec<Test>> {
        let gains = GainMatrix::of(objectives, irreplaceable_tests(objectives));
        // Each weighting takes as long as some 30 passes over the coverage. The count is odd, so
        // that the series of weights has 1 in its middle.
        let affordable = self.work / (30 * gains.rows.points() as u64 + 1);
        let count = affordable.clamp(3, MOST_WEIGHTINGS as u64) as usize | 1;
        let weightings = weightings(objectives, count, rng);
        let levels = self.points / weightings.len();
        let work = self.work / weightings.len() as u64;
        let mut subsets = Vec::new();
        for weights in weightings {
            for rows in search::search(&gains.weighted(weights), levels, work, rng).subsets() {
                subsets.push(rows.iter().map(|&row| gains.tests[row as usize]).collect());
            }
        }
        subsets
    }
}

/// The first objective to spend and the first to gain weigh 1. Each other takes every weight of a
/// geometric series once.
fn weightings(objectives: &Objectives, count: usize, rng: &mut Rng) -> Vec<Weights> {
    let measures = objectives.measures();
    let mut weightings = vec![[1.0; MOST_OBJECTIVES]; count];
    for (axis, measure) in measures.iter().enumerate() {
        let mut earlier = measures[..axis].iter();
        if earlier.any(|other| other.is_more_better() == measure.is_more_better()) {
            for (weights, step) in weightings.iter_mut().zip(rng.permutation(count)) {
                let from_middle = 2.0 * step as f64 / (count - 1) as f64 - 1.0;
                weights[axis] = libm::exp(WIDEST_WEIGHT * from_middle);
            }
        }
    }
    weightings.dedup();
    weightings
}

fn points_of(front: &[(usize, Point)]) -> Vec<Point> {
    front.iter().map(|&(_, point)| point).collect()
}

/// The hypervolume of an order's prefixes and their tests, if that is above `rival`. A whole order
/// can take long, so it is pulled only while it could still win.
fn prefixes_above(
    rival: f64,
    mut order: Order,
    objectives: &Objectives,
) -> Option<(f64, Vec<Test>)> {
    let mut start = Vec::new();
    loop {
        let before = start.len();
        start.extend(order.by_ref().take(16 + before / 2));
        let mut points = points_of(&objectives.prefixes(start.iter().copied()));
        let best_case = best_case_after(&start, objectives);
        if best_case == [objectives.point(&start)] || start.len() == before {
            let volume = hypervolume(&points);
            return (volume > rival).then_some((volume, start));
        }
        points.extend(best_case);
        if hypervolume(&points) < rival {
            return None;
        }
    }
}

/// Points that are as good as any subset that holds `start`. They cover everything at no cost, and
/// then pay the least prices for the greatest amounts that the other tests earn.
fn best_case_after(start: &[Test], objectives: &Objectives) -> Vec<Point> {
    let measures = objectives.measures();
    let earns = |&test: &Test| {
        let earns_in = |measure: &Measure| matches!(measure, Measure::Earned(it) if it[test] > 0);
        measures.iter().any(earns_in)
    };
    let mut earners = weighted_sum::others(start, objectives.tests());
    earners.retain(earns);
    let mut steps = vec![objectives.wholes(); earners.len() + 1];
    for (axis, measure) in measures.iter().enumerate() {
        let (Measure::Spent(amounts) | Measure::Earned(amounts)) = measure else {
            continue;
        };
        sort_ascending(&mut earners, |test| amounts[test]);
        if measure.is_more_better() {
            earners.reverse();
        }
        steps[0][axis] = start.iter().map(|&test| amounts[test]).sum();
        for (step, &test) in earners.iter().enumerate() {
            steps[step + 1][axis] = steps[step][axis] + amounts[test];
        }
    }
    let points = steps.into_iter().map(|values| objectives.point_of(values));
    points.collect()
}

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use forerun_model::{Budget, Covered, Suite, Task, Test};
use serde::Deserialize;

use super::candidates::Candidates;
use super::projection::{Point, Projection, squared_distance};
use super::urn::Urn;
use crate::algorithm::{Algorithm, Failure};
use crate::context::{Context, Need};
use crate::settings::Invalid;

/// FAST++, which samples as k-means++ does.
///
/// - Idea: project each test's text to a point. Start with a random test, and draw the next in
///   proportion to its squared distance from the nearest that is kept. When all distances are 0,
///   a budget is filled at random, and otherwise Additional Greedy completes the coverage.
/// - Parameters: `dimensions`, `density`.
/// - Cost: each test that is kept is compared with all that are still at some distance.
/// - Source: Cruciani, Miranda, Verdecchia and Bertolino (2019).
#[derive(Deserialize)]
#[serde(transparent)]
pub struct FastPlus(Projection);

impl Algorithm for FastPlus {
    fn subset(
        &self,
        suite: &Suite,
        budget: Option<Budget>,
        mut context: Context,
    ) -> Result<Vec<Test>, Failure> {
        let points = self.0.points(suite.len(), &mut context);
        let mut candidates = Candidates::new(suite, budget);
        let Some(first) = candidates.urn(|_| 1.0).draw(&mut context.rng) else {
            return Ok(Vec::new());
        };
        candidates.keep(first, []);
        let mut nearest = candidates.urn(|test| squared_distance(&points[test], &points[first]));
        let mut distant = Vec::from_iter(0..suite.len());
        while let Some(test) = nearest.draw(&mut context.rng) {
            candidates.keep(test, [&mut nearest]);
            distant.retain(|&other| nearest.weight(other) > 0.0);
            add_centre(&points[test], &distant, &points, &mut nearest);
        }
        if budget.is_none() {
            return Ok(with_rest_covered(suite, candidates.kept));
        }
        let mut evenly = candidates.urn(|_| 1.0);
        while let Some(test) = evenly.draw(&mut context.rng) {
            candidates.keep(test, [&mut evenly]);
        }
        Ok(candidates.kept)
    }

    fn solves(&self, task: Task) -> bool {
        task == Task::Subset
    }

    fn check(&self) -> Result<(), Invalid> {
        self.0.check()
    }

    fn needs(&self) -> Vec<Need> {
        vec![Need::Coverage, Need::Text]
    }
}

fn add_centre(centre: &Point, tests: &[Test], points: &[Point], nearest: &mut Urn) {
    for &test in tests {
        let square = squared_distance(&points[test], centre);
        if square < nearest.weight(test) {
            nearest.set(test, square);
        }
    }
}

/// The `kept` tests, and those that Additional Greedy takes to cover the rest.
fn with_rest_covered(suite: &Suite, mut kept: Vec<Test>) -> Vec<Test> {
    let mut covered = Covered::by(suite, &kept);
    let mut queue =
        BinaryHeap::from_iter((0..suite.len()).map(|test| (covered.gain(test), Reverse(test))));
    while !covered.is_complete()
        && let Some((gain, Reverse(test))) = queue.pop()
    {
        if covered.gain(test) == gain {
            covered.add(test);
            kept.push(test);
        } else {
            queue.push((covered.gain(test), Reverse(test)));
        }
    }
    kept
}

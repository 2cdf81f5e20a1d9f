use forerun_model::{Budget, Suite, Task, Test};
use serde::Deserialize;

use super::candidates::Candidates;
use super::projection::{Projection, squared_distance};
use crate::algorithm::{Algorithm, Failure};
use crate::context::{Context, Need};
use crate::settings::Invalid;

/// FAST-CS, which samples a coreset.
///
/// - Idea: project each test's text to a point, and draw a test with the chance
///   1 / 2n + d² / 2Σd², where d is its distance from the centroid. Without a budget, a test
///   leaves n and the sum once it adds nothing.
/// - Parameters: `dimensions`, `density`.
/// - Cost: linear in the text, and logarithmic for each draw.
/// - Source: Cruciani, Miranda, Verdecchia and Bertolino (2019).
#[derive(Deserialize)]
#[serde(transparent)]
pub struct FastCs(Projection);

impl Algorithm for FastCs {
    fn subset(
        &self,
        suite: &Suite,
        budget: Option<Budget>,
        mut context: Context,
    ) -> Result<Vec<Test>, Failure> {
        let points = self.0.points(suite.len(), &mut context);
        let mut centroid = vec![0.0; points.first().map_or(0, Vec::len)];
        for point in &points {
            for (mean, coordinate) in centroid.iter_mut().zip(point) {
                *mean += coordinate / points.len() as f64;
            }
        }
        let squares = Vec::from_iter(
            points
                .iter()
                .map(|point| squared_distance(point, &centroid)),
        );
        let mut candidates = Candidates::new(suite, budget);
        // A coin chooses between two urns, one for each term of the chance. With a budget the
        // chances never change, so the first urn holds their sum and the second is empty.
        let mut urns = if budget.is_some() {
            let mean = squares.iter().sum::<f64>() / squares.len() as f64;
            let chance = |test: Test| {
                if mean > 0.0 {
                    mean + squares[test]
                } else {
                    1.0
                }
            };
            [candidates.urn(chance), candidates.urn(|_| 0.0)]
        } else {
            [
                candidates.urn(|_| 1.0),
                candidates.urn(|test| squares[test]),
            ]
        };
        let rng = &mut context.rng;
        while let Some(test) = urns[rng.below(2)].draw(rng).or_else(|| urns[0].draw(rng)) {
            candidates.keep(test, &mut urns);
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

//! How each front stands against the best points that any run has found on its suite.

use std::collections::{HashMap, HashSet};

use forerun_model::{Point, igd, non_dominated};
use rayon::prelude::*;

use crate::series::Series;

/// One run against the reference front.
#[derive(Clone, Copy, Default)]
pub struct Standing {
    pub igd: Option<f64>,
    /// How many of its points are on the reference front.
    pub non_dominated: Option<f64>,
}

/// A standing for each run of all series, in their order.
pub fn standings(all: &[Series]) -> Vec<Standing> {
    let mut runs = Vec::new();
    let mut points: HashMap<_, Vec<Point>> = HashMap::new();
    for series in all {
        let (cell, criterion) = (series.key.cell, series.key.criterion);
        for (run, front) in series.fronts.iter().enumerate() {
            let suite = (
                &cell.subject,
                &cell.suites,
                criterion,
                run / cell.repetitions,
            );
            points.entry(suite).or_default().extend(front);
            runs.push((suite, front));
        }
    }
    let references: HashMap<_, Reference> = points
        .into_par_iter()
        .map(|(suite, points)| (suite, Reference::of(&points)))
        .collect();
    runs.par_iter()
        .map(|(suite, front)| references[suite].standing(front))
        .collect()
}

struct Reference {
    points: Vec<Point>,
    members: HashSet<Vec<u64>>,
}

impl Reference {
    fn of(all: &[Point]) -> Self {
        let points = Vec::from_iter(non_dominated(all).into_iter().map(|position| all[position]));
        let members = points.iter().map(bits).collect();
        Self { points, members }
    }

    fn standing(&self, front: &[Point]) -> Standing {
        let members = front.iter().filter(|it| self.members.contains(&bits(it)));
        Standing {
            igd: igd(front, &self.points),
            non_dominated: (!front.is_empty()).then(|| members.count() as f64),
        }
    }
}

fn bits(point: &Point) -> Vec<u64> {
    point.shares().iter().map(|share| share.to_bits()).collect()
}

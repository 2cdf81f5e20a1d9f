use std::cmp::Reverse;
use std::collections::BinaryHeap;

use forerun_model::{Budget, Matrix, Suite, Task, Test, subset_of_order};
use serde::Deserialize;

use crate::algorithm::{Algorithm, Failure, Nature};
use crate::context::Context;
use crate::ties::Ties;

/// The heuristic of Harrold, Gupta and Soffa.
///
/// - Idea: an element's cardinality is the number of its tests. Take the test with most uncovered
///   elements of the least cardinality. Among equals the next cardinality decides, and so on.
/// - Parameters: `ties`.
/// - Cost: a test's counts only fall, so they are made again only when it seems the best.
/// - Source: Harrold, Gupta and Soffa (1993).
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Hgs {
    ties: Ties,
}

/// How many uncovered elements a test has of each cardinality, from the least. Greater is better.
type Counts = Vec<(Reverse<u32>, u32)>;

impl Algorithm for Hgs {
    fn subset(
        &self,
        suite: &Suite,
        budget: Option<Budget>,
        mut context: Context,
    ) -> Result<Vec<Test>, Failure> {
        let precedence = self.ties.precedence(suite, &mut context.rng);
        Ok(subset_of_order(suite, budget, picks(suite, &precedence)))
    }

    fn solves(&self, task: Task) -> bool {
        task == Task::Subset
    }

    fn nature(&self) -> Nature {
        self.ties.nature()
    }
}

fn picks(suite: &Suite, precedence: &[Test]) -> Vec<Test> {
    // From here on, tests are numbered by precedence and elements by cardinality.
    let holders = suite.holders_among(precedence);
    let rarest_first = holders.shortest_first();
    let sorted = rarest_first
        .iter()
        .map(|&element| holders.row(element).iter().copied());
    let holders = Matrix::from_rows(suite.len(), sorted);
    let rows = holders.transposed();
    let counts = |test: usize, is_covered: &[bool]| {
        let mut counts = Counts::new();
        for element in rows
            .row(test)
            .iter()
            .map(|&at| at as usize)
            .filter(|&at| !is_covered[at])
        {
            let cardinality = Reverse(holders.row(element).len() as u32);
            let weight = suite.weights()[rarest_first[element]];
            match counts.last_mut() {
                Some((last, count)) if *last == cardinality => *count += weight,
                _ => counts.push((cardinality, weight)),
            }
        }
        counts
    };

    let mut is_covered = vec![false; holders.height()];
    let mut picks = Vec::new();
    let elements = Vec::from_iter(0..holders.height());
    for level in elements.chunk_by(|&a, &b| holders.row(a).len() == holders.row(b).len()) {
        let cardinality = Reverse(holders.row(level[0]).len() as u32);
        let uncovered = level.iter().filter(|&&element| !is_covered[element]);
        let mut tests = Vec::from_iter(uncovered.flat_map(|&element| holders.row(element)));
        tests.sort_unstable();
        tests.dedup();
        let entry = |&test: &u32| (counts(test as usize, &is_covered), Reverse(test as usize));
        let mut queue = BinaryHeap::from_iter(tests.into_iter().map(entry));
        while let Some((earlier, Reverse(test))) = queue.pop() {
            let now = counts(test, &is_covered);
            if now == earlier {
                picks.push(precedence[test]);
                for &element in rows.row(test) {
                    is_covered[element as usize] = true;
                }
            } else if now.first().is_some_and(|&(least, _)| least == cardinality) {
                queue.push((now, Reverse(test)));
            }
        }
    }
    picks
}

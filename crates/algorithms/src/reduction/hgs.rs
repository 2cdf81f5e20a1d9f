use std::cmp::Reverse;
use std::collections::BinaryHeap;

use forerun_model::{Budget, Suite, Task, Test, subset_of_order};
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
    let holders = holders.select(&rarest_first);
    let rows = holders.transposed();
    // Each element's cardinality, and its weight until it is covered.
    let mut open = Counts::from_iter(
        holders
            .rows()
            .zip(rarest_first)
            .map(|(tests, element)| (Reverse(tests.len() as u32), suite.weights()[element])),
    );
    let counts = |test: usize, open: &Counts| {
        let mut counts = Counts::from_iter(rows.row(test).iter().map(|&at| open[at as usize]));
        counts.retain(|&(_, weight)| weight > 0);
        counts.dedup_by(|next, first| {
            let is_same = next.0 == first.0;
            first.1 += if is_same { next.1 } else { 0 };
            is_same
        });
        counts
    };

    let mut picks = Vec::new();
    let elements = Vec::from_iter(0..holders.height());
    for level in elements.chunk_by(|&a, &b| holders.row(a).len() == holders.row(b).len()) {
        let cardinality = open[level[0]].0;
        let uncovered = level.iter().filter(|&&element| open[element].1 > 0);
        let mut tests = Vec::from_iter(uncovered.flat_map(|&element| holders.row(element)));
        tests.sort_unstable();
        tests.dedup();
        let entry = |&test: &u32| (counts(test as usize, &open), Reverse(test as usize));
        let mut queue = BinaryHeap::from_iter(tests.into_iter().map(entry));
        for &element in level {
            while open[element].1 > 0 {
                let (earlier, Reverse(test)) = queue.pop().expect("the element has a test");
                let now = counts(test, &open);
                if now == earlier {
                    picks.push(precedence[test]);
                    for &covered in rows.row(test) {
                        open[covered as usize].1 = 0;
                    }
                } else if now.first().is_some_and(|&(least, _)| least == cardinality) {
                    queue.push((now, Reverse(test)));
                }
            }
        }
    }
    picks
}

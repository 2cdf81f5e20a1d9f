//! Groups tests of equal coverage, so that a thousand copies cost no more than one.

use foldhash::HashMap;
use forerun_model::{Objective, Suite, Test};

use crate::sorting::sort_descending;

/// For each distinct row its tests, with the cheapest at the end. Among equals, that is the
/// earliest in `tests`.
pub fn queues_of_equals(suite: &Suite, objective: Objective, tests: &[Test]) -> Vec<Vec<Test>> {
    let mut queue_of_row: HashMap<&[u8], usize> =
        HashMap::with_capacity_and_hasher(tests.len(), Default::default());
    let mut queues: Vec<Vec<Test>> = Vec::new();
    for &test in tests {
        let row = match suite.dense_bits() {
            Some(bits) => bytemuck::cast_slice(bits.row(test)),
            None => bytemuck::cast_slice(suite.row(test)),
        };
        let queue = *queue_of_row.entry(row).or_insert(queues.len());
        queues.resize_with(queues.len().max(queue + 1), Vec::new);
        queues[queue].push(test);
    }
    for queue in &mut queues {
        queue.reverse();
        sort_descending(queue, |test| objective.cost(suite, test));
    }
    queues
}

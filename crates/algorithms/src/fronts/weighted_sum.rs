use std::cmp::Reverse;
use std::collections::BinaryHeap;

use forerun_model::{MOST_OBJECTIVES, Objectives, Solution, Suite, Task, Test};
use serde::Deserialize;

use super::weighted::{GainMatrix, Weighted};
use crate::algorithm::{Algorithm, Failure, Nature};
use crate::context::{Context, Need};

/// Additional Greedy on a sum of all objectives. Its front is the prefixes of its order.
///
/// - Idea: take the test that gains the most shares for the shares that it spends.
/// - Cost: a few passes over the coverage.
/// - Source: after Yoo and Harman (2007).
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WeightedSum {}

impl Algorithm for WeightedSum {
    fn solves(&self, task: Task) -> bool {
        task == Task::Front
    }

    /// The objectives have their own needs.
    fn needs(&self) -> Vec<Need> {
        Vec::new()
    }

    fn front(&self, _: &Suite, objectives: &Objectives, _: Context) -> Result<Solution, Failure> {
        Ok(completed(order(objectives), objectives.tests()))
    }

    fn nature(&self) -> Nature {
        Nature::Deterministic
    }
}

/// The start of an order, and then the other tests.
pub fn completed(mut order: Vec<Test>, tests: usize) -> Solution {
    order.extend(others(&order, tests));
    Solution::Order(order)
}

/// Those of a suite's `tests` that are not in `subset`.
pub fn others(subset: &[Test], tests: usize) -> Vec<Test> {
    let mut is_missing = vec![true; tests];
    for &test in subset {
        is_missing[test] = false;
    }
    (0..tests).filter(|&test| is_missing[test]).collect()
}

/// The tests that add something, by the most gained shares for the spent shares.
pub fn order(objectives: &Objectives) -> Vec<Test> {
    let gains = GainMatrix::of(objectives, (0..objectives.tests()).collect());
    picks(&gains.weighted([1.0; MOST_OBJECTIVES]))
}

/// The rows that add something, by the most utility for the price, and the earlier among equals.
pub fn picks(problem: &Weighted) -> Vec<usize> {
    let rows = &problem.gains.rows;
    let mut open = problem.worths.clone();
    let entry = |row: usize, open: &[u64]| {
        let gain = rows.row(row).iter().map(|&element| open[element as usize]);
        (problem.per_price(gain.sum(), row).to_bits(), Reverse(row))
    };
    let mut queue = BinaryHeap::from_iter((0..rows.height()).map(|row| entry(row, &open)));
    let mut picks = Vec::new();
    while let Some((_, Reverse(row))) = queue.pop() {
        // GainMatrix only fall, so a row that still leads with its true gain is the best.
        let current = entry(row, &open);
        if current.0 == 0 {
            continue;
        }
        if queue.peek().is_some_and(|next| *next > current) {
            queue.push(current);
            continue;
        }
        picks.push(row);
        for &element in rows.row(row) {
            open[element as usize] = 0;
        }
    }
    picks
}

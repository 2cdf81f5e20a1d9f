use std::cmp::Reverse;
use std::collections::BinaryHeap;

use forerun_model::{Objective, Suite, Test};
use serde::Deserialize;

use crate::kernels::equals::queues_of_equals;
use crate::{Algorithm, Context, Failure, Nature, Order};

/// Lexicographic Additional Greedy.
///
/// - Idea: take the test with the most elements not yet covered; among equals, the most covered
///   once, then twice, and so on; then the earliest. It needs no fresh start.
/// - Parameters: none.
/// - Cost: a pass over a test's coverage each time that it may be the best.
/// - Source: Eghbali and Tahvildari (2016).
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lexicographic {}

/// How many of a test's elements have been covered how often, least often first.
type Profile = Vec<(Reverse<u32>, u32)>;

impl Algorithm for Lexicographic {
    fn order<'a>(&'a self, suite: &'a Suite, context: Context<'a>) -> Result<Order<'a>, Failure> {
        let mut queues = queues_of_equals(suite, Objective::Apxc, &Vec::from_iter(0..suite.len()));
        let mut times_covered = vec![0; suite.weights().len()];
        let mut tally = vec![0; suite.len() + 1];
        // Profiles only ever fall, so an old one bounds the present one.
        let mut bounds: BinaryHeap<(Profile, Reverse<Test>, usize)> = BinaryHeap::new();
        for (index, queue) in queues.iter_mut().enumerate() {
            bounds.extend(queue.pop().map(|test| {
                (
                    profile(suite, test, &times_covered, &mut tally),
                    Reverse(test),
                    index,
                )
            }));
        }
        Ok(Box::new(std::iter::from_fn(move || {
            loop {
                let (_, Reverse(test), index) = bounds.pop()?;
                let present = (
                    profile(suite, test, &times_covered, &mut tally),
                    Reverse(test),
                    index,
                );
                context.meter.count(1);
                if bounds.peek().is_some_and(|rival| *rival > present) {
                    bounds.push(present);
                    continue;
                }
                suite
                    .row(test)
                    .iter()
                    .for_each(|&element| times_covered[element as usize] += 1);
                bounds.extend(
                    queues[index]
                        .pop()
                        .map(|next| (present.0, Reverse(next), index)),
                );
                return Some(test);
            }
        })))
    }

    fn nature(&self) -> Nature {
        Nature::Deterministic
    }
}

/// `tally` is all zeros before and after.
fn profile(suite: &Suite, test: Test, times_covered: &[u32], tally: &mut [u32]) -> Profile {
    let mut levels = Vec::new();
    for &element in suite.row(test) {
        let times = times_covered[element as usize];
        if tally[times as usize] == 0 {
            levels.push(times);
        }
        tally[times as usize] += suite.weights()[element as usize];
    }
    levels.sort_unstable();
    levels
        .into_iter()
        .map(|times| (Reverse(times), std::mem::take(&mut tally[times as usize])))
        .collect()
}

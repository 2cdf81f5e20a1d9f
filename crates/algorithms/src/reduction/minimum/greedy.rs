//! Quick subsets, which give the exact search something to beat.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::instance::{Instance, Subset};
use super::work::Work;
use crate::sorting::sort_descending;

/// A greedy cover without its spare tests. The `costs` only guide the choice.
pub fn cover(instance: &Instance, costs: &[f64], work: &mut Work) -> Subset {
    let (tests, _) = pick(instance, costs, |_| 1, u64::MAX, work);
    let (row, cost) = (|test| instance.rows.row(test), |test| instance.costs[test]);
    instance.subset(&without_spare_tests(
        tests,
        row,
        cost,
        instance.elements.len(),
    ))
}

/// Greedy tests that cost at most `limit`, and the weight that they leave uncovered.
pub fn within(
    limit: u64,
    instance: &Instance,
    costs: &[f64],
    work: &mut Work,
) -> (Vec<usize>, u64) {
    let weight = |element: usize| u64::from(instance.elements[element].weight);
    pick(instance, costs, weight, limit, work)
}

/// Takes the test that adds most weight per cost, for as long as one fits and adds any.
fn pick(
    instance: &Instance,
    costs: &[f64],
    weight: impl Fn(usize) -> u64,
    mut left: u64,
    work: &mut Work,
) -> (Vec<usize>, u64) {
    let gain = |row: &[u32]| {
        row.iter()
            .map(|&element| weight(element as usize))
            .sum::<u64>()
    };
    let mut gains = Vec::from_iter(instance.rows.rows().map(gain));
    // Numbers that are not negative are in the order of their bits.
    let entry =
        |test: usize, gain: u64| ((gain as f64 / costs[test]).to_bits(), Reverse(test), gain);
    let mut queue = BinaryHeap::from_iter((0..gains.len()).map(|test| entry(test, gains[test])));
    let mut is_covered = vec![false; instance.elements.len()];
    let (mut tests, mut missing) = (Vec::new(), (0..is_covered.len()).map(&weight).sum());
    while missing > 0
        && let Some((_, Reverse(test), gain)) = queue.pop()
    {
        work.spend(64);
        if gains[test] == 0 || instance.costs[test] > left {
            continue;
        } else if gains[test] < gain {
            queue.push(entry(test, gains[test]));
            continue;
        }
        tests.push(test);
        left -= instance.costs[test];
        missing -= gain;
        for element in instance.rows.row(test).iter().map(|&at| at as usize) {
            if !std::mem::replace(&mut is_covered[element], true) {
                for &holder in instance.holders.row(element) {
                    gains[holder as usize] -= weight(element);
                }
            }
        }
    }
    work.spend(2 * instance.size());
    (tests, missing)
}

/// Drops each test whose elements the others cover, the dearest first.
pub fn without_spare_tests<'a>(
    mut tests: Vec<usize>,
    row: impl Fn(usize) -> &'a [u32],
    cost: impl Fn(usize) -> u64,
    elements: usize,
) -> Vec<usize> {
    let mut counts = vec![0_u32; elements];
    for &element in tests.iter().flat_map(|&test| row(test)) {
        counts[element as usize] += 1;
    }
    sort_descending(&mut tests, &cost);
    tests.retain(|&test| {
        let is_needed = row(test)
            .iter()
            .any(|&element| counts[element as usize] == 1);
        if !is_needed {
            for &element in row(test) {
                counts[element as usize] -= 1;
            }
        }
        is_needed
    });
    tests
}

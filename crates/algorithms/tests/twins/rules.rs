//! The rules for ties and restarts, and the unified algorithm, against one plain greedy loop.

use std::cmp::Reverse;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::plain::{Plain, Set};
use crate::{rng, suites, tuned};

const TIES: [&str; 4] = ["first", "random", "largest", "largest-then-random"];
const RESTARTS: [&str; 3] = ["no-gain", "full-coverage", "never"];

/// Each test comes before those against which it wins a tie.
fn precedence(plain: &Plain, ties: &str, seed: u64) -> Vec<usize> {
    let count = plain.rows.len();
    let mut tests = if ties.ends_with("random") {
        rng(seed).permutation(count)
    } else {
        Vec::from_iter(0..count)
    };
    if ties.starts_with("largest") {
        tests.sort_by_key(|&test| Reverse(plain.rows[test].len()));
    }
    tests
}

fn unified(plain: &Plain, p: f64, precedence: Vec<usize>, restart: &str) -> Vec<usize> {
    let (mut rest, empty): (Vec<usize>, Vec<usize>) = precedence
        .into_iter()
        .partition(|&test| !plain.rows[test].is_empty());
    let elements = Set::from_iter(plain.rows.iter().flatten().copied());
    let fresh =
        std::collections::BTreeMap::from_iter(elements.iter().map(|&element| (element, 1.0)));
    let (mut weights, mut order) = (fresh.clone(), Vec::new());
    while !rest.is_empty() {
        let gain = |test: usize| {
            plain.rows[test]
                .iter()
                .map(|element| weights[element])
                .sum::<f64>()
        };
        let mut best = 0;
        for (position, &test) in rest.iter().enumerate() {
            let [own, other] = [(test, rest[best]), (rest[best], test)]
                .map(|(a, b)| gain(a) * plain.costs[b] as f64);
            if gain(test) > 0.0 && (own > other || gain(rest[best]) == 0.0) {
                best = position;
            }
        }
        let is_all_covered = weights.values().all(|&weight| weight == 0.0);
        if gain(rest[best]) == 0.0
            && (restart == "no-gain" || (restart == "full-coverage" && is_all_covered))
        {
            weights = fresh.clone();
            continue;
        }
        for element in &plain.rows[rest[best]] {
            *weights.get_mut(element).unwrap() *= 1.0 - p;
        }
        order.push(rest.remove(best));
    }
    [order, empty].concat()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_rule_gives_the_plain_order(plain in suites(25), ties in 0..4usize, restart in 0..3usize, seed: u64) {
        let (ties, restart, unit) = (TIES[ties], RESTARTS[restart], plain.with_unit_costs());
        let (rules, order) = (json!({"ties": ties, "restart": restart}), precedence(&plain, ties, seed));
        prop_assert_eq!(tuned(&plain, "additional", rules.clone(), seed), unified(&unit, 1.0, order.clone(), restart));
        prop_assert_eq!(tuned(&plain, "ratio", rules, seed), unified(&plain, 1.0, order.clone(), restart));
        prop_assert_eq!(tuned(&plain, "greedy", json!({"ties": ties}), seed), unified(&unit, 0.0, order.clone(), restart));
        for p in [0.0, 0.5, 1.0] {
            let settings = json!({"p": p, "ties": ties, "restart": restart});
            prop_assert_eq!(tuned(&plain, "unified", settings, seed), unified(&unit, p, order.clone(), restart));
        }
    }

    /// A rule for ties is the default rule on the suite in another order.
    #[test]
    fn other_greedy_algorithms_break_ties_by_the_same_rules(plain in suites(20), ties in 0..4usize, seed: u64) {
        let order = precedence(&plain, TIES[ties], seed);
        let shuffled = Plain { rows: order.iter().map(|&test| plain.rows[test].clone()).collect(), costs: vec![1; order.len()] };
        for (kind, expected) in [("two-optimal", shuffled.two_optimal(false)), ("lexicographic", shuffled.lexicographic())] {
            let expected = Vec::from_iter(expected.into_iter().map(|test| order[test]));
            prop_assert_eq!(tuned(&plain, kind, json!({"ties": TIES[ties]}), seed), expected, "{}", kind);
        }
    }
}

#[test]
fn a_large_dense_suite_agrees_too() {
    let mut rng = rng(9);
    let rows = (0..2300).map(|_| Set::from_iter((0..24).filter(|_| rng.chance(0.3))));
    let plain = Plain {
        rows: rows.collect(),
        costs: vec![1; 2300],
    };
    assert!(tuned(&plain, "additional", json!({}), 0) == plain.ratio());
}

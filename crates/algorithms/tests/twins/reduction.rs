//! The algorithms that reduce, against their plain statements and brute force.

use std::cmp::Reverse;

use forerun_model::{Budget, BudgetOf, Covered, check_subset};

use super::*;

/// The subset, which is valid, and the bound that came with it.
fn reduced(
    suite: &Suite,
    kind: &str,
    settings: Value,
    budget: Option<Budget>,
) -> (Vec<usize>, Option<u64>) {
    let (algorithm, meter) = (
        Registry::default().build(kind, &settings).unwrap(),
        Meter::new(None),
    );
    let subset = algorithm
        .subset(suite, budget, Context::new(rng(1), &meter, &[]))
        .unwrap();
    assert_eq!(check_subset(suite, budget, &subset), Ok(()), "{kind}");
    (subset, meter.bound())
}

fn holders(rows: &[Set], element: u32) -> Vec<usize> {
    (0..rows.len())
        .filter(|&test| rows[test].contains(&element))
        .collect()
}

fn hgs(rows: &[Set]) -> Vec<usize> {
    let mut unmarked = Vec::from_iter(
        Set::from_iter(rows.iter().flatten().copied())
            .into_iter()
            .map(|element| holders(rows, element)),
    );
    let mut picks = Vec::new();
    while let Some(least) = unmarked.iter().map(Vec::len).min() {
        let mut list = Vec::from_iter(0..rows.len());
        for size in least..=rows.len() {
            let count = |test: &usize| {
                unmarked
                    .iter()
                    .filter(|set| set.len() == size && set.contains(test))
                    .count()
            };
            let most = list.iter().map(count).max();
            list.retain(|test| Some(count(test)) == most);
        }
        picks.push(list[0]);
        unmarked.retain(|set| !set.contains(&list[0]));
    }
    picks
}

fn gre(rows: &[Set]) -> Vec<usize> {
    let (mut rows, mut picks, tests) = (rows.to_vec(), Vec::new(), 0..rows.len());
    let essential = |rows: &[Set]| {
        let is_essential = |&test: &usize| {
            rows[test]
                .iter()
                .any(|&element| holders(rows, element) == [test])
        };
        Vec::from_iter(tests.clone().filter(is_essential))
    };
    let mut next = essential(&rows);
    loop {
        for test in next {
            let covered = rows[test].clone();
            rows = rows.iter().map(|row| row - &covered).collect();
            picks.push(test);
        }
        if rows.iter().all(Set::is_empty) {
            return picks;
        }
        for test in tests.clone().rev() {
            if tests
                .clone()
                .any(|other| other != test && rows[test].is_subset(&rows[other]))
            {
                rows[test].clear();
            }
        }
        next = essential(&rows);
        if next.is_empty() {
            next.extend(
                tests
                    .clone()
                    .max_by_key(|&test| (rows[test].len(), Reverse(test))),
            );
        }
    }
}

/// The cost of every subset, and the weight that it misses.
fn all_subsets(suite: &Suite) -> Vec<(u64, u64)> {
    let mut subsets = vec![(0, Covered::nothing(suite))];
    for test in 0..suite.len() {
        for (cost, mut covered) in subsets.clone() {
            covered.add(test);
            subsets.push((cost + suite.costs()[test], covered));
        }
    }
    subsets
        .iter()
        .map(|(cost, covered)| (*cost, covered.missing()))
        .collect()
}

/// Each element has two to four tests, so few are essential or dominated, and the search must branch.
fn tangled(tests: usize, elements: u32, dearest: usize, seed: u64) -> Plain {
    let (mut rng, mut rows) = (rng(seed), vec![Set::new(); tests]);
    for element in 0..elements {
        for test in rng.permutation(tests).into_iter().take(2 + rng.below(3)) {
            rows[test].insert(element);
        }
    }
    let costs = (0..tests)
        .map(|_| (dearest - rng.below(dearest.div_ceil(2))) as u64)
        .collect();
    Plain { rows, costs }
}

fn small_suites() -> impl Strategy<Value = Plain> {
    let dearest = prop_oneof![Just(1), 2..10usize, Just(1_000_000_000)];
    let tangles = (4..15usize, 5..60u32, dearest, any::<u64>());
    prop_oneof![
        suites(12),
        tangles
            .prop_map(|(tests, elements, dearest, seed)| tangled(tests, elements, dearest, seed))
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn hgs_and_gre_pick_as_their_twins(plain in prop_oneof![suites(30), small_suites()]) {
        for suite in [suite(&plain), suite(&plain).sparse()] {
            prop_assert_eq!(reduced(&suite, "hgs", json!({}), None).0, hgs(&plain.rows));
            prop_assert_eq!(reduced(&suite, "gre", json!({}), None).0, gre(&plain.rows));
        }
    }

    #[test]
    fn minimum_is_brute_force_and_its_bound_holds_with_any_work(
        plain in small_suites(), share in 0.01..0.7, little in 0..200_000u64,
    ) {
        let suite = suite(&plain);
        let subsets = all_subsets(&suite);
        let budget = Budget { share, of: BudgetOf::Time };
        let cheapest = subsets.iter().filter(|subset| subset.1 == 0).map(|subset| subset.0).min();
        let fullest = subsets.iter().filter(|subset| subset.0 <= budget.limit(&suite)).map(|subset| subset.1).min();
        for (budget, least) in [(None, cheapest), (Some(budget), fullest)] {
            let loss = |subset: &[usize]| match budget {
                None => Some(suite.cost_of(subset)),
                Some(_) => Some(Covered::by(&suite, subset).missing()),
            };
            let (subset, bound) = reduced(&suite, "minimum", json!({}), budget);
            prop_assert_eq!([loss(&subset), bound], [least, least]);
            for work in [0, little / 100, little] {
                let (_, bound) = reduced(&suite, "minimum", json!({ "work": work }), budget);
                prop_assert!(bound.is_some() && bound <= least);
            }
        }
    }

    #[test]
    fn the_samplers_fill_a_budget_or_keep_only_tests_that_add_something(plain in suites(30), share in 0.01..1.0) {
        let (suite, budget) = (suite(&plain), Budget { share, of: BudgetOf::Time });
        let texts = Vec::from_iter((0..suite.len()).map(|test| format!("w{} w{}", test % 3, test % 5)));
        let texts = Vec::from_iter(texts.iter().map(String::as_str));
        for kind in ["fast-cs", "fast-plus"] {
            let subset = sampled(kind, &suite, &texts, None, 1);
            prop_assert_eq!(check_subset(&suite, None, &subset), Ok(()));
            prop_assert_eq!(forerun_model::subset_of_order(&suite, None, subset.clone()), subset);
            let subset = sampled(kind, &suite, &texts, Some(budget), 1);
            prop_assert_eq!(check_subset(&suite, Some(budget), &subset), Ok(()));
            let left = budget.limit(&suite) - suite.cost_of(&subset);
            prop_assert!((0..suite.len()).all(|test| subset.contains(&test) || suite.costs()[test] > left));
        }
    }
}

#[test]
fn gre_picks_as_its_twin_on_a_large_dense_suite() {
    let mut rng = rng(1);
    let row = |_| Set::from_iter((0..40).filter(|_| rng.chance(0.2)));
    let plain = Plain {
        rows: (0..1100).map(row).collect(),
        costs: vec![1; 1100],
    };
    assert_eq!(
        reduced(&suite(&plain), "gre", json!({}), None).0,
        gre(&plain.rows)
    );
}

fn sampled(
    kind: &str,
    suite: &Suite,
    texts: &[&str],
    budget: Option<Budget>,
    seed: u64,
) -> Vec<usize> {
    let settings = json!({ "density": 1, "dimensions": 30 });
    let (algorithm, meter) = (
        Registry::default().build(kind, &settings).unwrap(),
        Meter::new(None),
    );
    algorithm
        .subset(suite, budget, Context::new(rng(seed), &meter, texts))
        .unwrap()
}

#[test]
fn the_samplers_draw_with_the_chances_of_their_paper() {
    let suite = Suite::new(&Matrix::from_rows(4, [[0], [1], [2], [3]]), None);
    let texts = ["same", "same", "same", "other"];
    for budget in [
        None,
        Some(Budget {
            share: 0.5,
            of: BudgetOf::Tests,
        }),
    ] {
        let share_at = |kind, turn: usize| {
            let is_odd = |&seed: &u64| sampled(kind, &suite, &texts, budget, seed)[turn] == 3;
            (0..4000).filter(is_odd).count() as f64 / 4000.0
        };
        // The odd test has three quarters of the squared distances from the centroid.
        assert!((share_at("fast-cs", 0) - (1.0 / 8.0 + 3.0 / 8.0)).abs() < 0.03);
        // Unless it is the first centre, it alone is at any distance from that.
        let first = share_at("fast-plus", 0);
        assert!(
            (first - 0.25).abs() < 0.03 && (first + share_at("fast-plus", 1) - 1.0).abs() < 1e-9
        );
    }
}

/// Fulkerson, Nemhauser and Trotter's hard covers of Steiner triple systems: the lines of an affine space over 3.
#[test]
fn minimum_proves_the_known_covers_of_steiner_triples() {
    for (points, least) in [(9, 5), (27, 18)] {
        let third = |a: usize, b: usize| {
            [1, 3, 9]
                .map(|unit| (6 - a / unit % 3 - b / unit % 3) % 3 * unit)
                .iter()
                .sum()
        };
        let pairs = (0..points)
            .flat_map(|a| (0..a).map(move |b| [a, b, third(a, b)].map(|point| point as u32)));
        let suite = Suite::new(&Matrix::from_rows(points, pairs).transposed(), None);
        let (subset, bound) = reduced(&suite, "minimum", json!({}), None);
        assert_eq!((subset.len() as u64, bound), (least, Some(least)));
    }
}

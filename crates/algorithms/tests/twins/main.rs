//! Every tuned algorithm gives the order of its plain twin, ties included.

mod large;
mod plain;
mod reduction;
mod rules;

use forerun_algorithms::{Context, Meter, Registry, Vectors};
use forerun_model::{Matrix, Objective, Rng, Suite};
use plain::{Breeding, Plain, Set};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

fn rng(seed: u64) -> Rng {
    Rng::named(seed, &[])
}

fn suite(plain: &Plain) -> Suite {
    let width = plain
        .rows
        .iter()
        .flatten()
        .max()
        .map_or(0, |&most| most as usize + 1);
    let costs: Vec<f64> = plain.costs.iter().map(|&cost| cost as f64).collect();
    Suite::new(&Matrix::from_rows(width, plain.rows.clone()), Some(&costs))
}

fn metered(
    suite: &Suite,
    kind: &str,
    settings: Value,
    seed: u64,
    meter: &Meter,
    vectors: Vectors,
) -> Vec<usize> {
    let algorithm = Registry::default().build(kind, &settings).unwrap();
    algorithm
        .order(
            suite,
            Context {
                vectors,
                ..Context::new(rng(seed), meter, &[])
            },
        )
        .unwrap()
        .collect()
}

/// The order, which is the same with bit sets and without.
fn tuned(plain: &Plain, kind: &str, settings: Value, seed: u64) -> Vec<usize> {
    let order = |suite: Suite| {
        metered(
            &suite,
            kind,
            settings.clone(),
            seed,
            &Meter::new(None),
            Vectors::widest(),
        )
    };
    let dense = order(suite(plain));
    assert_eq!(order(suite(plain).sparse()), dense, "{kind}");
    dense
}

/// Few elements make ties, equal rows and equal columns common. Many pass a word's 64 bits.
fn suites(most_tests: usize) -> impl Strategy<Value = Plain> {
    (
        prop_oneof![1..8u32, 8..150u32],
        2..14usize,
        0..2u64,
        2..12u64,
    )
        .prop_flat_map(move |(elements, size, cheapest, dearest)| {
            let test = (
                prop::collection::vec(0..elements, 0..size),
                cheapest..dearest,
            );
            prop::collection::vec(test, 1..=most_tests).prop_map(|tests| {
                let (rows, costs) = tests
                    .into_iter()
                    .map(|(row, cost)| (Set::from_iter(row), cost))
                    .unzip();
                Plain { rows, costs }
            })
        })
}

fn under(plain: &Plain, with_costs: bool) -> (Plain, Objective) {
    if with_costs {
        (plain.clone(), Objective::Ce)
    } else {
        (plain.with_unit_costs(), Objective::Apxc)
    }
}

fn assert_every_vector_path_breeds_as_the_twin(
    plain: &Plain,
    with_costs: bool,
    how: &Breeding,
    seed: u64,
) {
    let (twin, objective) = under(plain, with_costs);
    let settings = json!({
        "population": how.size, "generations": how.generations, "elitism": how.elitism, "objective": objective,
        "mutation": if how.per_gene { "per-gene" } else { "per-individual" },
        "encoding": if how.positions { "positions" } else { "sequence" },
    });
    let (suite, expected) = (suite(plain), twin.genetic(&mut rng(seed), how));
    assert!(tuned(plain, "genetic", settings.clone(), seed) == expected);
    for vectors in Vectors::available() {
        assert!(
            metered(
                &suite,
                "genetic",
                settings.clone(),
                seed,
                &Meter::new(None),
                vectors
            ) == expected,
            "{vectors}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn greedy_additional_and_ratio(plain in suites(90)) {
        prop_assert_eq!(tuned(&plain, "greedy", json!({}), 0), plain.greedy());
        prop_assert_eq!(tuned(&plain, "additional", json!({}), 0), plain.with_unit_costs().ratio());
        prop_assert_eq!(tuned(&plain, "ratio", json!({}), 0), plain.ratio());
    }

    #[test]
    fn two_optimal(plain in suites(30)) {
        prop_assert_eq!(tuned(&plain, "two-optimal", json!({}), 0), plain.two_optimal(false));
        prop_assert_eq!(tuned(&plain, "two-optimal", json!({"pair_order": "larger-first"}), 0), plain.two_optimal(true));
    }

    #[test]
    fn baselines(plain in suites(25), seed: u64) {
        prop_assert_eq!(tuned(&plain, "lexicographic", json!({}), 0), plain.lexicographic());
        prop_assert_eq!(tuned(&plain, "adaptive-random", json!({}), seed), plain.adaptive_random(&mut rng(seed)));
        prop_assert_eq!(tuned(&plain, "random", json!({}), seed), rng(seed).permutation(plain.rows.len()));
        prop_assert!(tuned(&plain, "original", json!({}), 0).is_sorted(), "original");
        prop_assert!(tuned(&plain, "quickest", json!({}), 0).is_sorted_by_key(|&t| (plain.costs[t], t)), "quickest");
    }

    #[test]
    fn hill_climbing(plain in suites(20), seed: u64, with_costs: bool, first: bool, last: bool) {
        let (twin, objective) = under(&plain, with_costs);
        let settings = json!({
            "objective": objective,
            "ascent": if first { "first" } else { "steepest" },
            "neighbourhood": if last { "swap-last" } else { "swap-first" },
        });
        prop_assert_eq!(tuned(&plain, "hill-climbing", settings, seed), twin.hill_climb(&mut rng(seed), first, last));
    }

    #[test]
    fn annealing(plain in suites(20), seed: u64, with_costs: bool) {
        let (twin, objective) = under(&plain, with_costs);
        let order = metered(&suite(&plain), "annealing", json!({"objective": objective}), seed, &Meter::new(Some(60)), Vectors::widest());
        prop_assert_eq!(order, twin.annealing(&mut rng(seed), 60));
    }

    #[test]
    fn genetic(
        plain in suites(70), seed: u64, with_costs: bool, size in 1..10usize, elitism in 0..2usize,
        per_gene in prop::bool::weighted(0.2), positions in prop::bool::weighted(0.2),
    ) {
        assert_every_vector_path_breeds_as_the_twin(&plain, with_costs, &Breeding { size, generations: 8, elitism, per_gene, positions }, seed);
    }

    #[test]
    fn searches_spend_exactly_their_budget_and_return_their_best(plain in suites(20), budget in 1..400u64, seed: u64) {
        prop_assume!(plain.rows.len() > 1);
        for kind in ["hill-climbing", "genetic", "annealing"] {
            let meter = Meter::new(Some(budget));
            let order = metered(&suite(&plain), kind, json!({}), seed, &meter, Vectors::widest());
            prop_assert_eq!(meter.evaluations(), budget);
            prop_assert_eq!(meter.improvements().last().unwrap().1, plain.with_unit_costs().fitness(&order));
        }
    }

    #[test]
    fn optimal_equals_brute_force_and_its_bound_holds(plain in suites(10), with_costs: bool, work in 0..3000u64) {
        let suite = suite(&plain);
        let (twin, objective) = under(&Plain { costs: suite.costs().to_vec(), ..plain }, with_costs);
        let least = twin.brute_force();
        let solve = |settings| {
            let meter = Meter::new(None);
            let order = metered(&suite, "optimal", settings, 0, &meter, Vectors::widest());
            assert_eq!(order.iter().collect::<std::collections::BTreeSet<_>>().len(), order.len());
            assert_eq!(order.len(), suite.len());
            (twin.fitness(&order), meter.bound().unwrap())
        };
        prop_assert_eq!(solve(json!({"objective": objective})), (least, least));
        for work in [0, work] {
            let (fitness, bound) = solve(json!({"objective": objective, "work": work}));
            prop_assert!(bound <= least);
            for greedy in [twin.greedy(), twin.ratio(), twin.two_optimal(false), twin.two_optimal(true), twin.lexicographic()] {
                prop_assert!(fitness <= twin.fitness(&greedy));
            }
        }
    }
}

#[test]
fn the_orders_of_the_papers_tables_1_and_12() {
    let letters = |rows: &[&[u32]], kind| -> String {
        let plain = Plain {
            rows: rows
                .iter()
                .map(|row| row.iter().copied().collect())
                .collect(),
            costs: vec![1; rows.len()],
        };
        tuned(&plain, kind, json!({}), 0)
            .into_iter()
            .map(|t| (b'A' + t as u8) as char)
            .collect()
    };
    let kinds = ["greedy", "additional", "two-optimal"];
    let four: [&[u32]; 4] = [
        &[1, 2, 3, 6, 7, 8],
        &[1, 2, 3, 7, 8],
        &[1, 2, 3, 4],
        &[5, 6, 7, 8],
    ];
    assert_eq!(
        kinds.map(|kind| letters(&four, kind)),
        ["ABCD", "ACDB", "CDAB"]
    );
    assert_eq!(
        kinds.map(|kind| letters(&[four[0], four[2], four[3]], kind)),
        ["ABC", "ABC", "BCA"]
    );
}

#[test]
fn a_free_test_goes_first_only_if_it_adds_coverage() {
    let rows = [vec![1, 2, 3], vec![], vec![4], vec![4]]
        .map(Set::from_iter)
        .to_vec();
    assert_eq!(
        tuned(
            &Plain {
                rows,
                costs: vec![1, 0, 0, 0]
            },
            "ratio",
            json!({}),
            0
        ),
        [2, 0, 3, 1]
    );
}

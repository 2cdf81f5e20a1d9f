//! The kernels that only large suites, large populations or large costs reach.

use forerun_algorithms::{Meter, Vectors};
use serde_json::json;

use crate::plain::{Breeding, Plain, Set};
use crate::{assert_every_vector_path_breeds_as_the_twin, metered, rng, suite, tuned};

const SHORT: Breeding = Breeding {
    size: 4,
    generations: 4,
    elitism: 0,
    per_gene: false,
    positions: false,
};

/// Low elements are common and high ones rare. Each comes up to five times, so weights differ.
fn skewed(tests: usize, elements: usize, size: usize) -> Plain {
    let mut rng = rng(tests as u64);
    let mut rows = vec![Set::new(); tests];
    for row in &mut rows {
        for _ in 0..size {
            let bound = 1 + rng.below(elements);
            let element = rng.below(bound) as u32;
            row.extend((0..=element % 5).map(|copy| 5 * element + copy));
        }
    }
    let costs = (0..tests).map(|_| 1 + rng.below(1 << 20) as u64).collect();
    Plain { rows, costs }
}

#[test]
fn genetic_agrees_on_large_suites_and_past_sixteen_bits() {
    for tests in [
        127, 128, 129, 200, 1024, 1025, 2500, 12_288, 12_289, 32_000, 32_001, 66_000,
    ] {
        let mut rng = rng(tests);
        let mut row =
            || Set::from_iter((rng.below(tests as usize) < 400).then(|| rng.below(300) as u32));
        let plain = Plain {
            rows: (0..tests).map(|_| row()).collect(),
            costs: vec![1; tests as usize],
        };
        assert_every_vector_path_breeds_as_the_twin(&plain, false, &SHORT, tests);
    }
}

#[test]
fn genetic_agrees_while_a_population_converges() {
    let how = Breeding {
        size: 16,
        generations: 40,
        ..SHORT
    };
    assert_every_vector_path_breeds_as_the_twin(&skewed(260, 300, 3), false, &how, 1);
}

#[test]
fn the_genetic_variants_agree_on_several_blocks_of_elements() {
    for (tests, per_gene, positions) in [(64, true, false), (300, false, true), (301, true, true)] {
        let how = Breeding {
            per_gene,
            positions,
            ..SHORT
        };
        assert_every_vector_path_breeds_as_the_twin(&skewed(tests, 900, 20), false, &how, 1);
    }
}

#[test]
fn ranks_agree_in_a_large_population_and_over_a_wide_range_of_fitness() {
    for (size, with_costs) in [(256, false), (257, false), (9, true)] {
        let how = Breeding {
            size,
            elitism: 3,
            ..SHORT
        };
        assert_every_vector_path_breeds_as_the_twin(&skewed(20, 40, 4), with_costs, &how, 1);
    }
}

#[test]
fn hill_climbing_agrees_on_a_large_dense_suite() {
    let plain = skewed(520, 70, 24).with_unit_costs();
    let expected = plain.hill_climb(&mut rng(1), true, false);
    assert!(tuned(&plain, "hill-climbing", json!({"ascent": "first"}), 1) == expected);
}

#[test]
fn two_optimal_agrees_on_long_rows() {
    let plain = skewed(24, 200, 60);
    assert_eq!(
        tuned(&plain, "two-optimal", json!({}), 0),
        plain.two_optimal(false)
    );
}

#[test]
fn two_optimal_agrees_in_long_rounds() {
    for (elements, size) in [(3000, 3), (150, 2)] {
        let plain = skewed(135, elements, size);
        assert!(tuned(&plain, "two-optimal", json!({}), 0) == plain.two_optimal(false));
    }
}

#[test]
fn ratio_agrees_on_several_blocks_of_tests_and_on_long_rows() {
    let mut rng = rng(1);
    let half = |_| Set::from_iter((0..1400).filter(|_| rng.chance(0.5)));
    let long_rows = Plain {
        rows: (0..30).map(half).collect(),
        costs: vec![1; 30],
    };
    for plain in [skewed(530, 30, 4), long_rows] {
        assert!(tuned(&plain, "ratio", json!({}), 0) == plain.ratio());
    }
}

#[test]
fn adaptive_random_agrees_on_rare_and_common_elements_and_counts_each_comparison() {
    for (elements, size) in [(2000, 6), (200, 6), (12, 4)] {
        let plain = skewed(200, elements, size);
        let (suite, expected) = (suite(&plain), plain.adaptive_random(&mut rng(1)));
        for vectors in Vectors::available() {
            let meter = Meter::new(None);
            let order = metered(&suite, "adaptive-random", json!({}), 1, &meter, vectors);
            assert!(order == expected, "{vectors}");
            assert_eq!(meter.evaluations(), 200 * 199 / 2);
        }
    }
}

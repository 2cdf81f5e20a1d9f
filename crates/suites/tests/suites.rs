//! Every source of suites follows its rules.

use forerun_model::{Build, History, Matrix, Rng, Suite, TestRun};
use forerun_suites::{
    Builds, Failures, Generator, GeneratorError, ListError, Shuffle, additive, cumulative, listed,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::{BTreeMap, HashSet};

fn is_connected(matrix: &Matrix) -> bool {
    matrix
        .rows()
        .chain(matrix.transposed().rows())
        .all(|line| !line.is_empty())
}

/// Builds of tests with their verdicts. `listing` numbers the tests, and orders them in each build.
fn history(builds: &[BTreeMap<usize, bool>], listing: u64) -> History {
    let mut rng = Rng::named(listing, &[]);
    let numbers = rng.permutation(20);
    let mut history = History {
        tests: vec![String::new(); 20],
        builds: Vec::new(),
    };
    for build in builds {
        let mut runs = Vec::new();
        for (&test, &has_failed) in build {
            history.tests[numbers[test]] = format!("t{test}");
            runs.push(TestRun::new(numbers[test] as u32, has_failed, None));
        }
        rng.shuffle(&mut runs);
        history.builds.push(Build {
            runs,
            ..Build::default()
        });
    }
    history
}

/// The history as an algorithm sees it.
fn shuffled(history: &History, rng: Rng) -> History {
    let shuffle = Shuffle::new(history, rng);
    let builds = Builds::new(history, 0, Failures::All).shuffled(&shuffle);
    History {
        tests: builds.tests().to_vec(),
        builds: builds.map(|replayed| replayed.build.into_owned()).collect(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    #[test]
    fn sampled_suites_follow_their_rules(rows in prop::collection::vec(prop::collection::vec(0..20u32, 0..6), 1..40), seed: u64) {
        let pool = Suite::new(&Matrix::from_rows(20, rows.clone()), None);
        let covered = |tests: &[usize]| tests.iter().flat_map(|&t| &rows[t]).collect::<HashSet<_>>().len();
        let all = covered(&Vec::from_iter(0..rows.len()));
        let small = additive(&pool, &mut Rng::named(seed, &[]));
        let large = cumulative(&pool, &mut Rng::named(seed, &[]));
        prop_assert_eq!((covered(&small), covered(&large)), (all, all));
        prop_assert_eq!(large.iter().collect::<HashSet<_>>().len(), large.len());
        prop_assert!(large.is_empty() || covered(&large[..large.len() - 1]) < all);
        let adding = (0..large.len()).filter(|&at| covered(&large[..=at]) > covered(&large[..at]));
        prop_assert_eq!(small, adding.map(|at| large[at]).collect::<Vec<_>>());
    }

    #[test]
    fn a_shuffled_build_depends_on_no_listing_and_no_later_build(builds in prop::collection::vec(prop::collection::btree_map(0..20usize, any::<bool>(), 0..12), 2..8), listings: [u64; 2], seed: u64) {
        let kept = builds.len() / 2;
        let whole = shuffled(&history(&builds, listings[0]), Rng::named(seed, &[]));
        let start = shuffled(&history(&builds[..kept], listings[1]), Rng::named(seed, &[]));
        prop_assert_eq!(&start.builds[..], &whole.builds[..kept]);
        prop_assert!(whole.tests.starts_with(&start.tests));
        for (build, results) in whole.builds.iter().zip(builds) {
            let result = |run: &TestRun| (whole.tests[run.test as usize][1..].parse().unwrap(), run.has_failed);
            prop_assert_eq!(BTreeMap::from_iter(build.runs.iter().map(result)), results);
        }
    }

    #[test]
    fn controlled_matrices_are_exact_and_even(tests in 1..30usize, halves in 1..6usize, percent in 0..=100usize, seed: u64) {
        let requirements = (tests * halves).div_ceil(2);
        let points = (tests * requirements * percent + 50) / 100;
        let generator = match Generator::new(tests, halves as f64 / 2.0, Some(percent as f64 / 100.0)) {
            Err(GeneratorError::TooFewPoints { least, .. }) => {
                prop_assert!(points < tests.max(requirements));
                prop_assert!(Generator::new(tests, halves as f64 / 2.0, Some(least - 1e-9)).is_err());
                Generator::new(tests, halves as f64 / 2.0, Some(least)).unwrap()
            }
            other => other.unwrap(),
        };
        let matrix = generator.generate(&mut Rng::named(seed, &[]));
        let points = points.max(tests.max(requirements));
        prop_assert_eq!((matrix.height(), matrix.width(), matrix.points()), (tests, requirements, points));
        prop_assert!(is_connected(&matrix));
        prop_assert!(matrix.rows().all(|row| [points / tests, points.div_ceil(tests)].contains(&row.len())));
    }

    #[test]
    fn fully_random_matrices_leave_nothing_empty(tests in 1..12usize, halves in 1..6u8, seed: u64) {
        let generator = Generator::new(tests, f64::from(halves) / 2.0, None).unwrap();
        prop_assert!(is_connected(&generator.generate(&mut Rng::named(seed, &[]))));
    }
}

/// Whether every count is within five standard deviations of their mean.
fn is_flat(counts: &[usize]) -> bool {
    let mean = counts.iter().sum::<usize>() as f64 / counts.len() as f64;
    counts
        .iter()
        .all(|&count| (count as f64 - mean).abs() < 5.0 * mean.sqrt())
}

#[test]
fn no_position_and_no_number_of_points_is_favoured() {
    let mut rng = Rng::named(3, &[]);
    for (requirement_factor, coverage_factor) in [
        (1.5, Some(0.25)),
        (1.5, Some(0.42)),
        (0.75, Some(0.4)),
        (1.5, None),
        (0.75, None),
    ] {
        let generator = Generator::new(4, requirement_factor, coverage_factor).unwrap();
        let width = generator.generate(&mut rng).width();
        let (mut cells, mut totals) = (vec![0; 4 * width], vec![0; 4 * width + 1]);
        for matrix in (0..20_000).map(|_| generator.generate(&mut rng)) {
            totals[matrix.points()] += 1;
            for (test, row) in matrix.rows().enumerate() {
                row.iter()
                    .for_each(|&column| cells[test * width + column as usize] += 1);
            }
        }
        assert!(is_flat(&cells), "{cells:?}");
        assert!(
            coverage_factor.is_some() || is_flat(&totals[width.max(4)..]),
            "{totals:?}"
        );
    }
}

#[test]
fn large_matrices_are_made_at_the_fewest_and_the_most_points() {
    for (factor, points) in [(0.001, 1000), (1.0, 1_000_000)] {
        let matrix = Generator::new(1000, 1.0, Some(factor))
            .unwrap()
            .generate(&mut Rng::named(1, &[]));
        assert!(matrix.points() == points && is_connected(&matrix));
    }
}

#[test]
fn halves_round_up_in_decimal() {
    assert_eq!(
        Generator::new(100, 0.285, None)
            .unwrap()
            .generate(&mut Rng::named(1, &[]))
            .width(),
        29
    );
}

#[test]
fn impossible_factors_give_the_number_and_the_limit() {
    let message = |tests, factor, coverage| {
        Generator::new(tests, factor, coverage)
            .unwrap_err()
            .to_string()
    };
    assert!(message(10, 1.0, Some(0.05)).contains("is 0.095 (0.1 without"));
    assert!(message(10, 0.01, None).contains("the least is 0.05"));
    assert!(message(10, f64::NAN, None).contains("no requirement"));
    assert!(message(10, f64::INFINITY, None).contains("past the limit"));
    assert!(message(10, 1.0, Some(1.5)).contains("1.5 is not between"));
    assert!(
        message(20_000, 1.0, None)
            .contains("400000000 cells in a synthetic matrix is past the limit of 100000000")
    );
}

#[test]
fn listed_suites_take_any_separator_and_name_the_line_of_a_mistake() {
    let pool = ["a", "b", "c[x, y]"].map(String::from);
    assert_eq!(
        listed("b a\r\n\n,,\na, b\nc[x, y]\ta\nc[x, y]", &pool).unwrap(),
        [vec![1, 0], vec![0, 1], vec![2, 0], vec![2]]
    );
    assert_eq!(
        listed("a\n\na z", &pool),
        Err(ListError::Unknown(3, "z".into()))
    );
    assert_eq!(
        listed("a a", &pool),
        Err(ListError::Repeated(1, "a".into()))
    );
    assert_eq!(listed("\n", &pool), Err(ListError::Empty));
}

//! Scores, merged suites and random draws against their definitions.

use forerun_model::{
    Budget, BudgetOf, Chance, Covered, Matrix, Metric, Objective, Rng, Suite, coverage_curve,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn suite(rows: &[&[u32]], costs: Option<&[f64]>) -> Suite {
    Suite::new(
        &Matrix::from_rows(12, rows.iter().map(|row| row.iter().copied())),
        costs,
    )
}

#[test]
fn apbc_of_the_papers_tables_3_and_12() {
    let five = suite(
        &[
            &[1, 5],
            &[1, 5, 6, 7],
            &[1, 2, 3, 4, 5, 6, 7],
            &[5],
            &[8, 9, 10],
        ],
        None,
    );
    assert_eq!(Metric::Apxc.score(&five, &[0, 1, 2, 3, 4]), Some(0.5));
    assert_eq!(Metric::Apxc.score(&five, &[2, 4, 1, 0, 3]), Some(0.84));
    let three = suite(&[&[1, 2, 3, 6, 7, 8], &[1, 2, 3, 4], &[5, 6, 7, 8]], None);
    assert_eq!(Metric::Apxc.score(&three, &[0, 1, 2]), Some(17.0 / 24.0));
    assert_eq!(Metric::Apxc.score(&three, &[1, 2, 0]), Some(2.0 / 3.0));
}

#[test]
fn coverage_effectiveness_of_the_worked_example() {
    let suite = suite(
        &[&[1, 2, 3, 4], &[1, 2], &[3], &[4, 5]],
        Some(&[4.0, 1.0, 1.0, 1.0]),
    );
    assert_eq!(Metric::Ce.score(&suite, &[0, 3, 1, 2]), Some(14.0 / 35.0));
    assert_eq!(Metric::Ce.score(&suite, &[1, 2, 3, 0]), Some(25.0 / 35.0));
    assert_eq!(Metric::Ce.score(&suite, &[1, 3, 2, 0]), Some(26.0 / 35.0));
}

#[test]
fn a_suite_that_covers_or_costs_nothing_has_no_score() {
    assert_eq!(Metric::Apxc.score(&suite(&[&[], &[]], None), &[0, 1]), None);
    assert_eq!(Metric::Ce.score(&suite(&[&[1]], Some(&[0.0])), &[0]), None);
}

#[test]
fn the_first_failure_and_napfd_follow_their_definitions() {
    let faults = suite(&[&[], &[1], &[], &[2]], Some(&[1.0, 2.0, 2.0, 5.0]));
    assert_eq!(
        Metric::FirstFailure.score(&faults, &[0, 1, 2, 3]),
        Some(0.3)
    );
    let budget = |share| {
        Some(Budget {
            share,
            of: BudgetOf::Time,
        })
    };
    // Three tests of four fit, and find one fault of two at position 2: 1/2 − 2/8 + 1/16.
    assert_eq!(Metric::Napfd.score(&faults, &[0, 1, 2, 3]), Some(0.3125));
    assert_eq!(
        Metric::Napfd.score_within(budget(0.4), &faults, &[3, 1, 2, 0]),
        Some(0.0)
    );
    assert_eq!(
        Metric::Napfd.score_within(budget(1.0), &faults, &[3, 0, 1, 2]),
        Metric::Apfd.score(&faults, &[3, 0, 1, 2])
    );
}

#[test]
fn nrpa_ranks_failing_tests_first_and_then_the_shorter() {
    // The ranks are 2, 4, 1 and 3, and Σ k² is 30.
    let faults = suite(&[&[], &[1], &[], &[2]], Some(&[1.0, 2.0, 2.0, 5.0]));
    assert_eq!(Metric::Nrpa.score(&faults, &[1, 3, 0, 2]), Some(1.0));
    assert_eq!(
        Metric::Nrpa.score(&faults, &[0, 1, 2, 3]),
        Some(25.0 / 30.0)
    );
    assert_eq!(
        Metric::Nrpa.score(&faults, &[2, 0, 3, 1]),
        Some(20.0 / 30.0)
    );
    assert_eq!(Metric::Nrpa.score(&faults, &[1, 3]), None);
    // Nothing fails, and the ranks are 2.5, 1 and 2.5.
    let green = suite(&[&[], &[], &[]], Some(&[1.0, 4.0, 1.0]));
    for order in [[0, 2, 1], [2, 0, 1]] {
        assert_eq!(Metric::Nrpa.score(&green, &order), Some(13.5 / 14.0));
    }
}

#[test]
fn apfdc_with_severities_is_elbaums_formula_on_any_part_of_a_suite() {
    let mut rng = Rng::named(1, &["severities"]);
    for _ in 0..200 {
        let rows =
            Vec::from_iter((0..8).map(|_| Vec::from_iter((0..6).filter(|_| rng.below(4) == 0))));
        let costs = Vec::from_iter((0..8).map(|_| 0.1 + rng.unit()));
        let severities = Vec::from_iter((0..6).map(|_| rng.below(3) as f64 * (0.5 + rng.unit())));
        let members = &rng.permutation(8)[..5];
        let cost_from = |position: usize| {
            members[position..]
                .iter()
                .map(|&test| costs[test])
                .sum::<f64>()
        };
        let (mut found, mut all) = (0.0, 0.0);
        for (fault, severity) in (0..).zip(&severities) {
            if let Some(first) = members.iter().position(|&test| rows[test].contains(&fault)) {
                found += severity * (cost_from(first) - costs[members[first]] / 2.0);
                all += severity * cost_from(0);
            }
        }
        let faults = Matrix::from_rows(6, rows);
        let suite = Suite::with_severities(&faults, &severities, Some(&costs)).subset(members);
        match Metric::Apfdc.score(&suite, &[0, 1, 2, 3, 4]) {
            Some(score) => assert!((score - found / all).abs() < 1e-6),
            None => assert_eq!(all, 0.0),
        }
    }
}

#[test]
fn random_draws_are_pinned() {
    let mut rng = Rng::named(1, &["schedule", "small"]);
    let drawn = (
        rng.below(1000),
        rng.pair(10),
        rng.permutation(6),
        rng.unit(),
    );
    assert_eq!(
        format!("{drawn:?}"),
        "(423, (2, 4), [2, 0, 5, 3, 4, 1], 0.03880338663403293)"
    );
    assert_ne!(
        Rng::named(1, &["ab", "c"]).unit(),
        Rng::named(1, &["a", "bc"]).unit()
    );
}

#[test]
fn a_chance_decides_as_its_probability_does_even_at_the_drawn_number() {
    let mut rng = Rng::named(1, &[]);
    for _ in 0..200 {
        let drawn = rng.clone().unit();
        for probability in [0.0, drawn.next_down(), drawn, drawn.next_up(), 1.0] {
            assert_eq!(
                rng.clone().happens(Chance::of(probability)),
                drawn < probability
            );
        }
        rng.bits();
    }
}

#[test]
fn equal_columns_are_merged_in_their_order_across_many_rows() {
    let mut rng = Rng::named(1, &[]);
    for (tests, density) in [
        (64, 0.5),
        (65, 0.002),
        (300, 0.3),
        (300, 0.05),
        (300, 0.004),
    ] {
        // Each column is new, a copy of an earlier one, or a copy with one cell changed.
        let mut columns: Vec<Vec<bool>> = Vec::new();
        for count in 0..400 {
            let mut column = Vec::from_iter((0..tests).map(|_| rng.chance(density)));
            if count > 0 && rng.chance(0.7) {
                column.clone_from(&columns[rng.below(count)]);
                column[rng.below(tests)] ^= rng.chance(0.5);
            }
            columns.push(column);
        }
        let row =
            |test: usize| Vec::from_iter((0..400).rev().filter(|&at| columns[at as usize][test]));
        let suite = Suite::new(&Matrix::from_rows(400, (0..tests).map(row)), None);

        let mut merged: Vec<(Vec<bool>, u32)> = Vec::new();
        for column in columns.into_iter().filter(|column| column.contains(&true)) {
            match merged.iter_mut().find(|known| known.0 == column) {
                Some(known) => known.1 += 1,
                None => merged.push((column, 1)),
            }
        }
        let column =
            |element: usize| Vec::from_iter((0..tests).map(|test| suite.covers(test, element)));
        let found = suite.weights().iter().enumerate();
        assert_eq!(
            Vec::from_iter(found.map(|(element, &weight)| (column(element), weight))),
            merged
        );
    }
}

#[test]
fn a_suite_too_sparse_for_bit_sets_covers_the_same() {
    let suite = Suite::new(
        &Matrix::from_rows(20_001, (0..20_000).map(|test| [test, test + 1])),
        None,
    );
    assert!(suite.bits().is_none());
    assert!(suite.covers(7, 8) && !suite.covers(7, 9));
    let mut covered = Covered::nothing(&suite);
    assert_eq!(
        [
            covered.add(7),
            covered.gain(8),
            covered.add(8),
            covered.add(7)
        ],
        [2, 1, 1, 0]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn merged_suites_score_as_the_definitions_say(
        tests in prop::collection::vec((prop::collection::vec(0..90u32, 1..40), 1..50u32), 1..12),
        seed: u64,
    ) {
        let matrix = Matrix::from_rows(90, tests.iter().map(|test| test.0.clone()));
        prop_assert_eq!(&matrix.transposed().transposed(), &matrix);
        let costs: Vec<f64> = tests.iter().map(|test| f64::from(test.1) / 10.0).collect();
        let mut rng = Rng::named(seed, &[]);
        let mut members = rng.permutation(tests.len());
        members.truncate(1 + rng.below(tests.len()));
        let suite = Suite::new(&matrix, Some(&costs)).subset(&members);

        let firsts: Vec<usize> = (0..90).filter_map(|e| members.iter().position(|&t| tests[t].0.contains(&e))).collect();
        let (n, m) = (members.len() as f64, firsts.len() as f64);
        let from = |position: usize| members[position..].iter().map(|&t| costs[t]).sum::<f64>();
        let apxc = 1.0 - firsts.iter().map(|&p| p as f64 + 1.0).sum::<f64>() / (n * m) + 0.5 / n;
        let ce = firsts.iter().map(|&p| from(p + 1)).sum::<f64>() / (m * from(0));
        let apfdc = firsts.iter().map(|&p| from(p) - costs[members[p]] / 2.0).sum::<f64>() / (m * from(0));
        let order: Vec<usize> = (0..members.len()).collect();
        for (metric, expected) in Metric::AREAS.into_iter().zip([apxc, ce, apxc, apfdc]) {
            prop_assert!((metric.score(&suite, &order).unwrap() - expected).abs() < 1e-12);
        }
        for (objective, expected) in [(Objective::Apxc, apxc), (Objective::Ce, ce)] {
            let curve = coverage_curve(&suite, &order, objective);
            let area: f64 = curve.windows(2).map(|p| (p[1].0 - p[0].0) * (p[0].1 + p[1].1) / 2.0).sum();
            prop_assert!((area - expected).abs() < 1e-12);
        }
        let columns: std::collections::HashSet<Vec<bool>> =
            (0..90).map(|e| members.iter().map(|&t| tests[t].0.contains(&e)).collect()).collect();
        prop_assert_eq!(suite.weights().len(), columns.iter().filter(|c| c.contains(&true)).count());
    }
}

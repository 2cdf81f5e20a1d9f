//! Fronts against their definitions, and against values from moocore.

use forerun_model::{
    Matrix, Measure, Objectives, Point, Rng, Suite, hypervolume, igd, non_dominated,
};
use serde::Deserialize;

#[derive(Deserialize)]
struct Case {
    points: Vec<Vec<f64>>,
    reference: Vec<Vec<f64>>,
    hypervolume: f64,
    igd: f64,
    non_dominated: usize,
}

fn minimised(points: &[Vec<f64>]) -> Vec<Point> {
    let point = |shares: &Vec<f64>| Point::new(shares.iter().map(|&share| (share, false)));
    points.iter().map(point).collect()
}

#[test]
fn indicators_agree_with_moocore() {
    let cases: Vec<Case> = serde_json::from_str(include_str!("fronts.json")).unwrap();
    assert_eq!(cases.len(), 6);
    for case in cases {
        let (points, reference) = (minimised(&case.points), minimised(&case.reference));
        assert!((hypervolume(&points) - case.hypervolume).abs() < 1e-12);
        assert!((igd(&points, &reference).unwrap() - case.igd).abs() < 1e-12);
        assert_eq!(non_dominated(&points).len(), case.non_dominated);
    }
}

#[test]
fn a_point_is_a_share_of_the_whole_suite() {
    let rows = Matrix::from_rows(9, [vec![0, 1, 2], vec![2, 3], vec![]]);
    let suite = Suite::new(&rows, Some(&[1.0, 3.0, 4.0]));
    let objectives = Objectives::new(vec![
        Measure::cost(&suite),
        Measure::Covered(&suite),
        Measure::failed_before([true, false, true]),
    ]);
    let point = objectives.point(&[0]);
    assert_eq!(point.shares(), [0.125, 0.75, 0.5]);
    assert_eq!(hypervolume(&[point]), 0.875 * 0.75 * 0.5);
    assert!(point.dominates(&objectives.point(&[1])) && !point.dominates(&point));
    assert_eq!((hypervolume(&[]), igd(&[], &[point])), (0.0, None));
}

#[test]
fn an_objective_with_nothing_at_stake_is_always_met() {
    let suite = Suite::new(&Matrix::from_rows(1, [vec![]]), Some(&[0.0]));
    let objectives = Objectives::new(vec![Measure::cost(&suite), Measure::Covered(&suite)]);
    assert_eq!(objectives.point(&[0]).shares(), [0.0, 1.0]);
    assert_eq!(objectives.prefixes([0]).len(), 1);
}

#[test]
fn prefixes_give_the_front_of_their_subsets() {
    let mut rng = Rng::named(1, &[]);
    for _ in 0..500 {
        let tests = 1 + rng.below(9);
        let rows = (0..tests).map(|_| Vec::from_iter((0..6).filter(|_| rng.chance(0.2))));
        let rows = Matrix::from_rows(6, rows);
        let costs = Vec::from_iter((0..tests).map(|_| rng.below(3) as f64));
        let suite = Suite::new(&rows, Some(&costs));
        let mut measures = vec![
            Measure::cost(&suite),
            Measure::tests(&suite),
            Measure::Covered(&suite),
            Measure::failed_before((0..tests).map(|_| rng.chance(0.3))),
        ];
        rng.shuffle(&mut measures);
        measures.truncate(1 + rng.below(4));
        let objectives = Objectives::new(measures);
        let order = rng.permutation(tests);
        let subsets = Vec::from_iter((0..=tests).map(|length| &order[..length]));
        let mut expected = objectives.front(&subsets);
        expected.sort_by_key(|&(length, _)| length);
        assert_eq!(objectives.prefixes(order.iter().copied()), expected);
    }
}

#[test]
fn a_front_has_the_points_of_its_subsets_on_sparse_and_dense_suites() {
    let mut rng = Rng::named(1, &[]);
    for density in [0.02, 0.5].repeat(20) {
        let rows = (0..20).map(|_| Vec::from_iter((0..300).filter(|_| rng.chance(density))));
        let suite = Suite::new(&Matrix::from_rows(300, rows), None);
        let objectives = Objectives::new(vec![Measure::tests(&suite), Measure::Covered(&suite)]);
        let subset = |_| rng.permutation(20)[..rng.below(12)].to_vec();
        let subsets = Vec::from_iter((0..15).map(subset));
        let points = Vec::from_iter(subsets.iter().map(|subset| objectives.point(subset)));
        let expected = non_dominated(&points)
            .into_iter()
            .map(|at| (at, points[at]));
        assert_eq!(objectives.front(&subsets), Vec::from_iter(expected));
    }
}

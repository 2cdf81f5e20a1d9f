//! The algorithms that order by earlier builds, by a change or by text.

use forerun_algorithms::{Context, Evidence, Meter, Registry};
use forerun_model::{Change, ChangedFile, Matrix, Rng, Suite, TestRun, is_permutation};
use serde_json::{Value, json};

fn without_coverage(costs: &[f64]) -> Suite {
    Suite::new(&Matrix::from_rows(0, costs.iter().map(|_| [])), Some(costs))
}

/// Each test's past is a letter for each build: P, F, or a dot where it did not run.
fn after(pasts: &[&str], costs: &[f64], kind: &str, settings: Value) -> Vec<usize> {
    let algorithm = Registry::default().build(kind, &settings).unwrap();
    let mut learner = algorithm.learner().unwrap();
    for build in 0..pasts[0].len() {
        let verdicts = pasts.iter().map(|past| past.as_bytes()[build]).zip(0..);
        learner.learn(&Vec::from_iter(
            verdicts
                .filter(|run| run.0 != b'.')
                .map(|(verdict, test)| TestRun::new(test, verdict == b'F', None)),
        ));
    }
    let (ids, meter) = (Vec::from_iter(0..pasts.len() as u32), Meter::new(None));
    let mut context = Context::new(Rng::named(1, &[]), &meter, &[]);
    context.evidence.ids = Some(&ids);
    learner.order(&without_coverage(costs), context).unwrap()
}

fn ordered(
    names: &[&str],
    evidence: Evidence,
    kind: &str,
    settings: Value,
    seed: u64,
) -> Vec<usize> {
    let (suite, meter) = (without_coverage(&vec![1.0; names.len()]), Meter::new(None));
    let context = Context {
        evidence,
        ..Context::new(Rng::named(seed, &[]), &meter, names)
    };
    Registry::default()
        .build(kind, &settings)
        .unwrap()
        .order(&suite, context)
        .unwrap()
        .collect()
}

#[test]
fn failed_first_puts_a_slow_failure_before_the_order_of_risk() {
    let (pasts, costs) = (["PPP", "PFP", "PF."], [0.001, 0.002, 900.0]);
    assert_eq!(after(&pasts, &costs, "risk", json!({})), [1, 0, 2]);
    assert_eq!(after(&pasts, &costs, "failed-first", json!({})), [2, 1, 0]);
}

#[test]
fn history_algorithms_follow_their_definitions_and_put_new_tests_first() {
    let (pasts, equal) = (["PPPP", "FFFP", "PPPF", "....", "PF.P"], [1.0; 5]);
    assert_eq!(
        after(&pasts, &equal, "recently-failed", json!({})),
        [3, 2, 1, 4, 0]
    );
    assert_eq!(
        after(&pasts, &equal, "most-failed", json!({})),
        [3, 1, 4, 2, 0]
    );
    // With this alpha the scores are 0, 0.244, 0.1, none and 0.09.
    assert_eq!(
        after(&pasts, &equal, "decay", json!({"alpha": 0.1})),
        [3, 1, 2, 4, 0]
    );
    assert_eq!(
        after(
            &pasts,
            &[1.0, 3.0, 1.0, 1.0, 1.0],
            "decay",
            json!({"alpha": 0.1, "per_cost": true})
        ),
        [3, 2, 4, 1, 0]
    );
}

#[test]
fn risk_weighs_failures_against_time_and_works_from_times_alone() {
    assert_eq!(
        after(&["PPP", "PPF", "PFP"], &[1.0; 3], "risk", json!({})),
        [1, 2, 0]
    );
    assert_eq!(
        after(&["PPP", "PPF", "PFP"], &[1.0, 9.0, 1.0], "risk", json!({}))[0],
        2
    );
    assert_eq!(
        after(&["", "", ""], &[3.0, 0.0, 2.0], "risk", json!({})),
        [1, 2, 0]
    );
}

#[test]
fn names_lead_to_a_changed_file() {
    let change = Change {
        files: vec![ChangedFile::named("shop/ShoppingCart.java")],
    };
    let evidence = Evidence {
        change: Some(&change),
        ..Evidence::default()
    };
    for kind in ["bm25", "risk"] {
        assert_eq!(
            ordered(
                &["TaxTest#rounds", "UserTest#logsIn", "CartTest#adds"],
                evidence,
                kind,
                json!({}),
                1
            )[0],
            2,
            "{kind}"
        );
    }
}

#[test]
fn fast_parts_like_tests_and_takes_any_text() {
    let (one, other) = (
        "the quick brown fox jumps over",
        "1234567890 0987654321 13579",
    );
    for seed in 0..20 {
        let order = ordered(
            &[one, one, one, other, other, other],
            Evidence::default(),
            "fast",
            json!({"on": "text"}),
            seed,
        );
        assert_ne!(order[0] / 3, order[1] / 3);
        for selection in ["pairwise", "one", "all"] {
            let order = ordered(
                &["", "ab", "ab", one, "", "é"],
                Evidence::default(),
                "fast",
                json!({"selection": selection}),
                seed,
            );
            assert!(
                is_permutation(&order, 6) && order.ends_with(&[0, 4]),
                "{order:?}"
            );
        }
    }
}

use std::collections::BTreeSet;

use crate::lab::{Lab, SPEC, ends_with};

/// The suite of the 2010 paper's worked example, and a test that covers nothing.
pub const MATRIX: &str =
    "test,1,2,3,4,5\nidle,0,0,0,0,0\nt1,1,1,1,1,0\nt2,1,1,0,0,0\nt3,0,0,1,0,0\nt4,0,0,0,1,1\n";
pub const COSTS: &str = "test,cost\nt1,4\nt2,1\nt3,1\nt4,1\nidle,0\n";

const PAIRS: &str = "test,element\na.py::big,cart.py:1\na.py::big,cart.py:2\na.py::big,cart.py:3\n\
    b.py::mid,cart.py:4\nb.py::mid,cart.py:5\na.py::small,cart.py:9\n";
const DIFF: &str = "--- a/cart.py\n+++ b/cart.py\n@@ -9,2 +9,2 @@\n-old\n-older\n+new\n+newer\n";

#[test]
fn the_default_is_additional_and_with_costs_ratio() {
    let lab = Lab::new();
    lab.write("m.csv", MATRIX);
    lab.write("costs.csv", COSTS);
    let plain = lab.run("order m.csv");
    assert_eq!(plain.out, "t1\nt4\nt2\nt3\nidle\n");
    assert!(
        plain.err.contains("after 2 tests, against 5"),
        "{}",
        plain.err
    );
    let timed = lab.run("order m.csv --costs costs.csv");
    assert_eq!(timed.out, "t2\nt4\nt3\nt1\nidle\n");
    assert!(
        timed.err.contains("after 3 tests and 42.9% of the time"),
        "{}",
        timed.err
    );
}

#[test]
fn every_algorithm_prints_each_test_once_and_repeats_under_a_seed() {
    let lab = Lab::with_subject(SPEC);
    let need_more = [
        "recently-failed",
        "most-failed",
        "decay",
        "changed-first",
        "bm25",
        "oracle",
    ];
    for kind in forerun::algorithms::Registry::default()
        .kinds_for(forerun_model::Task::Order)
        .filter(|kind| !need_more.contains(kind))
    {
        let order = |seed| {
            lab.run(&format!(
                "order shop --costs shop/costs.csv --algorithm {kind} --seed {seed}"
            ))
            .out
        };
        let first = order(1);
        assert_eq!(
            [
                first.lines().count(),
                BTreeSet::from_iter(first.lines()).len()
            ],
            [40, 40]
        );
        assert_eq!(first, order(1));
        let is_random = [
            "hill-climbing",
            "genetic",
            "random",
            "adaptive-random",
            "annealing",
            "fast",
        ]
        .contains(&kind);
        assert_eq!(first != order(2), is_random, "{kind}");
    }
    lab.refuses("order shop --algorithm tabu", 2, &["`tabu`"]);
    lab.refuses(
        "order shop --algorithm genetic --set population=0",
        2,
        &["`population` is 0"],
    );
    lab.refuses("order shop --algorithm quickest", 2, &["--costs"]);
    lab.refuses("order nothing.csv", 3, &["nothing.csv"]);
}

#[test]
fn tests_of_changed_lines_go_first_and_uncovered_changes_are_reported() {
    let lab = Lab::new();
    lab.write("pairs.csv", PAIRS);
    lab.write("change.diff", DIFF);
    let piped = std::fs::File::open(lab.path("change.diff")).unwrap();
    for said in [
        lab.run("order pairs.csv --changed change.diff"),
        ends_with(0, lab.command("order pairs.csv --changed -").stdin(piped)),
    ] {
        assert_eq!(said.out, "a.py::small\nb.py::mid\na.py::big\n");
        assert!(
            said.err.contains("covered by no test: cart.py:10\n"),
            "{}",
            said.err
        );
    }
    let wrapped = lab.run("order pairs.csv --changed change.diff --algorithm additional");
    assert_eq!(wrapped.out, "a.py::small\na.py::big\nb.py::mid\n");
    lab.write("m.csv", MATRIX);
    lab.refuses(
        "order m.csv --changed change.diff",
        3,
        &["names no source lines"],
    );
}

#[test]
fn files_can_be_kept_together() {
    let lab = Lab::new();
    lab.write("pairs.csv", PAIRS);
    assert_eq!(
        lab.run("order pairs.csv").out,
        "a.py::big\nb.py::mid\na.py::small\n"
    );
    assert_eq!(
        lab.run("order pairs.csv --keep-files").out,
        "a.py::big\na.py::small\nb.py::mid\n"
    );
    assert!(
        lab.run("order pairs.csv --keep-files --emit pytest")
            .out
            .contains("[\n    \"a.py\",\n    \"b.py\",\n]")
    );
}

#[test]
#[cfg(feature = "lab")]
fn generate_prints_a_matrix_that_order_reads() {
    let lab = Lab::new();
    let matrix = lab
        .run("generate --tests 20 --requirement-factor 1.5 --coverage-factor 0.1")
        .out;
    assert_eq!(
        [
            matrix.lines().count(),
            matrix.matches(",1").count(),
            matrix.matches(",0").count()
        ],
        [21, 60, 540]
    );
    lab.write("m.csv", matrix);
    assert_eq!(lab.run("order m.csv").out.lines().count(), 20);
    lab.refuses(
        "generate --tests 20 --requirement-factor 1 --coverage-factor 0.01",
        2,
        &["smallest coverage factor"],
    );
    lab.refuses(
        "generate --tests 20 --requirement-factor nan",
        2,
        &["requirement factor"],
    );
}

#[test]
#[cfg(feature = "lab")]
fn a_closed_pipe_is_a_quiet_exit() {
    let lab = Lab::new();
    let mut generate = lab.command("generate --tests 1000 --requirement-factor 1");
    let mut child = generate
        .stdout(std::process::Stdio::piped())
        .stderr(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
#[cfg(feature = "lab")]
fn every_command_has_examples_and_completions() {
    let lab = Lab::new();
    let completions = lab.run("completions bash").out;
    for command in [
        "run",
        "report",
        "order",
        "score",
        "generate",
        "init",
        "completions",
    ] {
        assert!(
            lab.run(&format!("{command} --help"))
                .out
                .contains(&format!("\n  forerun {command} "))
        );
        assert!(completions.contains(&format!("forerun,{command})")));
    }
}

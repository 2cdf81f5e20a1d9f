//! The tasks `subset` and `front`, and swept budgets.

use serde_json::{Value, json};

use crate::lab::{Lab, ONE_FIGURE, SPEC, number};

const RUN: &str = "run study.toml --out out --save-orders --allow-commands";
const SUBSET: &str =
    "task = 'subset'\nmetrics = ['kept', 'reduction', 'time-saved', 'coverage', 'fault-loss']";
const ORIGINAL: &str = "[[algorithm]]\nkind = 'original'\n";

/// Five tests that cost 10 together. `b` adds nothing to `a`, and `d` covers and costs nothing.
fn lab(top: &str, rest: &str) -> Lab {
    let lab = Lab::new();
    lab.write(
        "s/statement.csv",
        "test,p,q,r,s\na,1,1,0,0\nb,0,1,0,0\nc,0,0,1,0\nd,0,0,0,0\ne,0,0,0,1\n",
    );
    lab.write(
        "s/decision.csv",
        "test,p,q\na,0,0\nb,1,0\nc,0,0\nd,0,0\ne,0,1\n",
    );
    lab.write(
        "s/faults.csv",
        "test,f,g\na,0,0\nb,1,0\nc,0,1\nd,0,0\ne,0,0\n",
    );
    lab.write("s/costs.csv", "test,cost\na,4\nb,3\nc,2\nd,0\ne,1\n");
    let subject = "[suites.all]\nmethod = 'whole'\n[[subject]]\nname = 's'\npath = 's'";
    lab.write(
        "study.toml",
        format!("{top}\n{subject}\n{rest}{ONE_FIGURE}"),
    );
    lab
}

fn values(lab: &Lab, file: &str, columns: &[&str]) -> Vec<Vec<f64>> {
    let rows = lab.rows(&format!("out/{file}"));
    Vec::from_iter(
        rows.iter()
            .map(|row| columns.iter().map(|column| number(row, column)).collect()),
    )
}

fn saved(lab: &Lab, key: &str) -> Vec<Value> {
    let value = |line| serde_json::from_str::<Value>(line).unwrap()[key].clone();
    let lines = lab.read("out/orders.jsonl");
    lines.lines().map(value).collect()
}

#[test]
fn without_a_budget_an_order_keeps_the_tests_that_add_something() {
    let lab = lab(
        SUBSET,
        &format!("{ORIGINAL}[[algorithm]]\nkind = 'oracle'\n"),
    );
    lab.run(RUN);
    let metrics = ["kept", "reduction", "time-saved", "coverage", "fault-loss"];
    let runs = values(&lab, "runs.csv", &metrics);
    assert_eq!(runs, [[3.0, 0.4, 0.3, 1.0, 0.5], [4.0, 0.2, 0.0, 1.0, 0.0]]);
    assert_eq!(saved(&lab, "subset")[0], json!(["a", "c", "e"]));
    assert_eq!(saved(&lab, "order")[0], Value::Null);
    let means = lab.read("out/tables/means.md");
    assert!(
        means.contains(" 3.00 ") && means.contains(" 40.00 ") && !means.contains("300"),
        "{means}"
    );
}

#[test]
fn a_budget_keeps_the_tests_that_fit_and_perhaps_none() {
    for (of, expected) in [
        ("time", json!([["d"], ["a", "c", "d"]])),
        ("tests", json!([[], ["a", "b", "c"]])),
    ] {
        let lab = lab(
            &format!("{SUBSET}\nbudget = [0.01, 0.6]\nbudget_of = '{of}'"),
            ORIGINAL,
        );
        lab.run(RUN);
        assert_eq!(json!(saved(&lab, "subset")), expected);
        let runs = values(&lab, "runs.csv", &["budget", "coverage"]);
        assert_eq!(runs, [[0.01, 0.0], [0.6, 0.75]]);
    }
}

#[test]
fn swept_budgets_share_their_suites_and_orders_and_reuse_each_others_rows() {
    let lab = Lab::with_subject(&format!("metrics = ['napfd']\nbudget = 0.3\n{SPEC}"));
    lab.run(RUN);
    let (scores, orders) = (values(&lab, "runs.csv", &["napfd"]), saved(&lab, "order"));
    assert!(!lab.read("out/runs.csv").contains("budget"));
    lab.edit("study.toml", "budget = 0.3", "budget = [0.3, 1]");
    assert!(lab.run(RUN).err.to_lowercase().contains("reus"));
    assert_eq!(saved(&lab, "order"), [&orders[..], &orders].concat());
    let swept = values(&lab, "runs.csv", &["napfd"]);
    assert_eq!(swept[..48], scores);
    assert!(
        swept[48..]
            .iter()
            .zip(&scores)
            .all(|(all, part)| all >= part)
            && swept[48..] != scores
    );
    lab.run(&RUN.replace("out out", "out fresh"));
    lab.assert_same_files("out", "fresh");
}

#[test]
fn a_front_is_an_orders_prefixes_that_are_not_dominated() {
    let lab = lab("task = 'front'", ORIGINAL);
    lab.run(RUN);
    let front = values(&lab, "fronts.csv", &["cost", "coverage"]);
    assert_eq!(front, [[0.0, 0.0], [0.4, 0.5], [0.9, 0.75], [1.0, 1.0]]);
    let run = &values(&lab, "runs.csv", &["hypervolume", "front-size"])[0];
    assert!((run[0] - (0.5 * 0.5 + 0.1 * 0.75)).abs() < 1e-12 && run[1] == 4.0);
    assert_eq!(saved(&lab, "front")[0][2], json!(["a", "b", "c"]));
}

#[test]
fn each_objective_is_a_share_of_the_suites_value() {
    let check = |lab: Lab, objectives: &[&str], expected: Value| {
        lab.edit("study.toml", "OBJECTIVES", &format!("{objectives:?}"));
        lab.run(RUN);
        assert_eq!(json!(values(&lab, "fronts.csv", objectives)), expected);
        lab.run("report out --spec study.toml");
    };
    let top = "task = 'front'\nobjectives = OBJECTIVES";
    check(lab(top, ORIGINAL), &["cost"], json!([[0.0]]));
    check(lab(top, ORIGINAL), &["coverage"], json!([[1.0]]));
    check(
        lab(top, ORIGINAL),
        &["tests", "decision", "failed-before"],
        json!([
            [0.0, 0.0, 0.0],
            [0.4, 0.5, 0.5],
            [0.6, 0.5, 1.0],
            [1.0, 1.0, 1.0]
        ]),
    );
    for rows in [
        "a,3\nb,0\nc,0\nd,0\ne,0",
        "a,0.5\nb,0\nc,0\nd,0\ne,0",
        "a,1",
    ] {
        let with_file = lab(top, &format!("failed_before = 'failed.csv'\n{ORIGINAL}"));
        with_file.write("failed.csv", format!("test,failures\n{rows}\n"));
        check(
            with_file,
            &["tests", "failed-before"],
            json!([[0.0, 0.0], [0.2, 1.0]]),
        );
    }
}

#[test]
fn the_budgets_of_a_sweep_are_compared_on_the_suites_that_they_share() {
    let claim = "[[claim]]\ntext = 'Less'\nkind = 'lead-shrinks'\nalgorithms = 'additional'\nthan = 'random'\nacross = 'budget'\n";
    let top = "task = 'subset'\nmetrics = ['coverage']\nbudget = [0.2, 0.6]";
    let lab = Lab::with_subject(&format!("{top}\n{SPEC}{claim}"));
    lab.run(RUN);
    let evidence = lab.read("out/tables/claims.csv");
    assert!(
        evidence.contains("Wilcoxon") && !evidence.contains("Whitney"),
        "{evidence}"
    );
}

#[test]
fn a_suite_that_covers_and_costs_nothing_has_a_result() {
    for (top, metric, expected) in [(SUBSET, "kept", 0.0), ("task = 'front'", "front-size", 1.0)] {
        let lab = lab(top, ORIGINAL);
        lab.write("idle.txt", "d\n");
        lab.edit("study.toml", "'whole'", "'listed'\nfile = 'idle.txt'");
        lab.run(RUN);
        assert_eq!(values(&lab, "runs.csv", &[metric]), [[expected]]);
    }
}

#[test]
fn a_replay_is_budgeted_by_expected_times_and_scored_by_true_ones() {
    let lab = Lab::new();
    lab.write(
        "builds.csv",
        "build,test,verdict,duration\n1,a,pass,1\n1,b,fail,9\n2,a,pass,6\n2,b,fail,2\n",
    );
    let rest = "[[subject]]\nname = 'ci'\nhistory = 'builds.csv'\n[suites.builds]\nmethod = 'replay'\nskip = 1";
    let write = |top| {
        lab.write(
            "study.toml",
            format!("{top}\n{rest}\n[[algorithm]]\nkind = 'failed-first'{ONE_FIGURE}"),
        )
    };
    write("task = 'subset'\nbudget = 0.5\nmetrics = ['time-saved', 'fault-loss']");
    lab.run(RUN);
    assert_eq!(
        values(&lab, "runs.csv", &["time-saved", "fault-loss"]),
        [[0.25, 1.0]]
    );
    write("task = 'front'\nobjectives = ['cost', 'failed-before']");
    lab.run(RUN);
    assert_eq!(
        values(&lab, "fronts.csv", &["cost", "failed-before"]),
        [[0.0, 0.0], [0.25, 1.0]]
    );
    // Neither objective needs coverage, so these algorithms need none.
    let mut kind = "failed-first";
    for next in ["pareto", "nsga2", "weighted-sum"] {
        lab.edit("study.toml", kind, next);
        kind = next;
        lab.run(RUN);
        let front = values(&lab, "fronts.csv", &["cost", "failed-before"]);
        assert_eq!(front[..2], [[0.0, 0.0], [0.25, 1.0]], "{kind}");
    }
    write("task = 'subset'");
    lab.refuses(RUN, 3, &["`subset` needs coverage"]);
}

#[test]
fn shards_and_reused_rows_have_the_bytes_of_one_run_and_claims_are_judged() {
    for (top, value) in [
        (
            "task = 'subset'\nbudget = [0.2, 0.5]\nmetrics = ['coverage', 'kept']",
            "coverage",
        ),
        ("task = 'front'", "hypervolume"),
    ] {
        let claim = format!(
            "[[claim]]\ntext = 'Greed pays'\nkind = 'better'\nvalue = '{value}'\nalgorithms = 'ratio'\nthan = 'random'"
        );
        let spec = SPEC
            .replace("additional", "ratio")
            .replace("additive", "cumulative")
            .replace("count = 8", "count = 12");
        let lab = Lab::with_subject(&format!("{top}\n{spec}{claim}"));
        lab.run(RUN);
        assert_eq!(lab.rows("out/tables/claims.csv")[0]["holds"], "true");
        for part in 1..=2 {
            lab.run(&format!(
                "run study.toml --save-orders --shard {part}/2 --out {part}"
            ));
        }
        lab.run("report 1 2 --out merged");
        lab.assert_same_files("out", "merged");
        lab.run(RUN);
        lab.assert_same_files("out", "merged");
    }
}

#[test]
fn what_does_not_fit_the_task_is_refused_before_any_work() {
    for (top, phrase) in [
        (
            "metrics = ['kept']",
            "`kept` is a metric of the task `subset`",
        ),
        (
            "task = 'subset'\nmetrics = ['apxc']",
            "`apxc` is a metric of the task `order`",
        ),
        ("task = 'front'\nmetrics = ['coverage']", "task is `front`"),
        ("task = 'subsets'", "subset"),
        ("objectives = ['cost']", "is for the task `front`"),
        ("task = 'subset'\nlandscape = {}", "is for the task `order`"),
        ("task = 'front'\nbudget = 0.5", "a front has no budget"),
        ("budget = [0.1, 0.2]", "the same rows"),
        ("task = 'subset'\nbudget = []", "is empty"),
        ("task = 'subset'\nbudget = [0.1, 0.10]", "0.1 twice"),
        ("task = 'subset'\nbudget = [0.1, 0]", "above 0"),
        ("task = 'subset'\nbudget_of = 'money'", "tests"),
        ("task = 'front'\nobjectives = []", "is empty"),
        ("task = 'front'\nobjectives = ['cost', 'cost']", "twice"),
        (
            "task = 'front'\nobjectives = ['costs']",
            "objective `costs`",
        ),
        ("task = 'front'\nobjectives = ['block']", "block.csv"),
        (
            "task = 'front'\nobjectives = ['p', 'q', 'r', 's', 't']",
            "5 objectives",
        ),
    ] {
        let lab = lab(top, ORIGINAL);
        lab.refuses(RUN, 3, &[phrase]);
        assert!(!lab.path("out").exists());
    }
}

#[test]
fn a_bound_is_on_the_time_saved_or_with_a_budget_on_the_coverage() {
    let minimum = "[[algorithm]]\nkind = 'minimum'\n";
    let half = "[suites.half]\nmethod = 'whole'\nbudget = 0.5\n";
    let both = lab(SUBSET, &format!("{half}{minimum}"));
    both.run(RUN);
    let runs = values(&both, "runs.csv", &["time-saved", "coverage", "bound"]);
    assert_eq!(runs[0], [0.3, 1.0, 0.3]);
    assert_eq!(runs[1][1..], [0.75, 0.75]);
    let is_proven = |run: &crate::lab::Row| run["proof"] == "proven";
    assert!(both.rows("out/runs.csv").iter().all(is_proven));
    let gaps = both.rows("out/tables/optimality.csv");
    assert_eq!(
        [&gaps[0]["metric"], &gaps[1]["metric"]],
        ["time-saved", "coverage"]
    );

    lab("", minimum).refuses(RUN, 3, &["`minimum` gives no order"]);
    let by_group = format!("{minimum}groups.s.least = 'tests'");
    lab(SUBSET, &by_group).refuses(RUN, 3, &["another metric"]);
}

#[cfg(unix)]
fn answering(top: &str, answer: &str) -> Lab {
    let lab = lab(
        top,
        "[[algorithm]]\nkind = 'command'\nname = 'mine'\ncommand = ['sh', 'mine.sh']",
    );
    lab.write(
        "mine.sh",
        format!("while read -r suite; do echo \"$suite\" > request; echo '{answer}'; done"),
    );
    lab
}

#[cfg(unix)]
#[test]
fn a_command_answers_with_a_subset_a_front_or_an_order() {
    let (half, front) = ("task = 'subset'\nbudget = 0.5", "task = 'front'");
    for (top, answer, key, expected) in [
        (half, r#"{"subset": [4, 1]}"#, "subset", json!(["e", "b"])),
        (half, "[4, 3, 2, 1, 0]", "subset", json!(["e", "d", "c"])),
        (
            front,
            r#"{"front": [[1], [4], [4, 0]]}"#,
            "front",
            json!([["e"], ["e", "a"]]),
        ),
        (
            front,
            "[4, 2, 0, 1, 3]",
            "front",
            json!([[], ["e"], ["e", "c"], ["e", "c", "a"]]),
        ),
    ] {
        let lab = answering(top, answer);
        lab.run(RUN);
        assert_eq!(saved(&lab, key), [expected]);
        let request: Value = serde_json::from_str(&lab.read("request")).unwrap();
        assert_eq!(request["task"], key);
        if top == half {
            assert_eq!(
                [&request["budget"], &request["budget_of"]],
                [&json!(5), &json!("time")]
            );
        } else {
            let objectives =
                json!([{ "minimize": [4, 3, 2, 0, 1] }, { "cover": request["coverage"] }]);
            assert_eq!(request["objectives"], objectives);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_wrong_subset_fails_the_run_by_name() {
    for (top, answer, phrase) in [
        (
            "task = 'subset'",
            r#"{"subset": [0, 2, 4, 2]}"#,
            "repeats the test",
        ),
        ("task = 'subset'", r#"{"subset": [0, 2]}"#, "not adequate"),
        (
            "task = 'subset'\nbudget = 0.5",
            r#"{"subset": [0, 2]}"#,
            "passes the budget",
        ),
        ("task = 'subset'", "[0, 2, 4]", "neither a whole order"),
        ("task = 'front'", r#"{"front": [[0], [5]]}"#, "position 5"),
        (
            "task = 'front'",
            r#"{"subset": [0]}"#,
            "neither a whole order",
        ),
        ("", r#"{"subset": [0, 1, 2, 3, 4]}"#, "not a JSON list"),
    ] {
        answering(top, answer).refuses(RUN, 5, &["`mine`", "suite 1 of `all`", phrase]);
    }
}

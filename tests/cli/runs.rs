use std::collections::{BTreeSet, HashSet};

use serde_json::Value;

use crate::lab::{Lab, ONE_FIGURE, SPEC, number};

#[test]
fn results_have_the_same_bytes_on_any_number_of_threads() {
    let lab = Lab::with_subject(SPEC);
    let said = lab.run("run study.toml --jobs 1 --save-orders");
    lab.run("run study.toml --jobs 5 --save-orders --out results/other");
    lab.assert_same_files("results/study", "results/other");
    assert!(said.out.trim_end().ends_with("report.html"));
    let runs = lab.read("results/other/runs.csv");
    assert!(runs.starts_with(
        "subject,group,suites,suite,repetition,criterion,algorithm,tests,apxc\nshop,shop,small,1,1,"
    ));
    assert_eq!(runs.lines().count(), 1 + 8 * 2 * 3);
}

#[test]
fn a_further_algorithm_or_subject_changes_no_row_and_another_seed_does() {
    let lab = Lab::with_subject(SPEC);
    let lines = |out: &str| {
        lab.run(&format!("run study.toml --out {out}"));
        lab.read(&format!("{out}/runs.csv"))
            .lines()
            .map(String::from)
            .collect::<HashSet<_>>()
    };
    let before = lines("before");
    let more = "[[algorithm]]\nkind = 'annealing'\n[[subject]]\nname = 'first'\npath = 'shop'\n[[subject]]";
    lab.edit("study.toml", "[[subject]]", more);
    let after = lines("after");
    assert!(before.is_subset(&after) && after.len() == 1 + 2 * 8 * 2 * 4);
    lab.edit("study.toml", "seed = 5", "seed = 6");
    assert!(!before.is_subset(&lines("reseeded")));
}

#[test]
fn every_stored_score_follows_from_the_saved_order_and_the_data() {
    let lab = Lab::with_subject(&format!(
        "metrics = ['apxc', 'ce', 'apfd', 'apfdc']\n{SPEC}"
    ));
    lab.run("run study.toml --save-orders --out out");
    let table = |name: &str| lab.rows(&format!("shop/{name}.csv"));
    let row_of = |test: &Value| test.as_str().unwrap()[1..].parse::<usize>().unwrap() - 1;
    let costs = table("costs");
    for (line, run) in lab
        .read("out/orders.jsonl")
        .lines()
        .zip(lab.rows("out/runs.csv"))
    {
        let saved: Value = serde_json::from_str(line).unwrap();
        let [members, order] = ["members", "order"]
            .map(|key| Vec::from_iter(saved[key].as_array().unwrap().iter().map(row_of)));
        assert_eq!(
            (order.len(), BTreeSet::from_iter(&order)),
            (members.len(), BTreeSet::from_iter(&members))
        );
        let kinds = [
            ("apxc", &*run["criterion"], false, 0.5),
            ("ce", &run["criterion"], true, 0.0),
            ("apfd", "faults", false, 0.5),
            ("apfdc", "faults", true, 0.5),
        ];
        for (metric, matrix, has_costs, own_share) in kinds {
            let matrix = table(matrix);
            let times: Vec<f64> = order
                .iter()
                .map(|&test| {
                    if has_costs {
                        number(&costs[test], "cost")
                    } else {
                        1.0
                    }
                })
                .collect();
            let firsts = matrix[0]
                .keys()
                .filter_map(|column| order.iter().position(|&test| matrix[test][column] == "1"));
            let credits: Vec<f64> = firsts
                .map(|at| own_share * times[at] + times[at + 1..].iter().sum::<f64>())
                .collect();
            let expected =
                credits.iter().sum::<f64>() / credits.len() as f64 / times.iter().sum::<f64>();
            assert!(
                (number(&run, metric) - expected).abs() < 1e-12,
                "{metric} of {run:?}"
            );
        }
    }
}

#[test]
fn saving_orders_changes_no_score() {
    let lab = Lab::with_subject(SPEC);
    lab.run("run study.toml --out lazy");
    lab.run("run study.toml --out whole --save-orders");
    assert_eq!(lab.read("lazy/runs.csv"), lab.read("whole/runs.csv"));
}

#[test]
fn lone_empty_and_equal_tests_work_with_every_algorithm_and_no_table_shows_nan() {
    let lab = Lab::new();
    lab.write(
        "odd/statement.csv",
        "test,a,b,c\none,1,1,0\ntwin,1,1,0\nidle,0,0,0\nlazy,0,0,0\n",
    );
    lab.write(
        "odd/costs.csv",
        "test,cost\none,0\ntwin,2\nidle,1\nlazy,0\n",
    );
    lab.write("odd/faults.csv", "test,f\none,0\ntwin,0\nidle,0\nlazy,1\n");
    lab.write(
        "suites.txt",
        "one\nidle\nidle lazy\none twin\nlazy twin idle one\n",
    );
    let algorithms: String = forerun::algorithms::Registry::default()
        .kinds_for(forerun_model::Task::Order)
        .filter(|kind| {
            ![
                "recently-failed",
                "most-failed",
                "decay",
                "changed-first",
                "bm25",
            ]
            .contains(kind)
        })
        .map(|kind| format!("[[algorithm]]\nkind = '{kind}'\n"))
        .collect();
    let spec = "metrics = ['apxc', 'ce', 'apfd', 'apfdc']\n[[subject]]\nname = 'odd'\npath = 'odd'\n[suites.listed]\nmethod = 'listed'\nfile = 'suites.txt'\n";
    lab.write("odd.toml", format!("{spec}{algorithms}"));
    lab.run("run odd.toml --out out --save-orders");
    for (run, saved) in lab
        .rows("out/runs.csv")
        .iter()
        .zip(lab.read("out/orders.jsonl").lines())
    {
        let is_fault_first = saved.contains(r#""order":["lazy""#);
        let expected = match &*run["suite"] {
            "1" => ["0.5", ""],
            "2" => ["", ""],
            "3" => ["", if is_fault_first { "0.75" } else { "0.25" }],
            "4" if run["algorithm"] == "oracle" => continue,
            "4" => ["0.75", ""],
            _ => continue,
        };
        assert_eq!([&run["apxc"], &run["apfd"]], expected, "{run:?}");
    }
    let summary = lab.rows("out/tables/summary.csv");
    assert!(
        summary
            .iter()
            .filter(|row| row["metric"] == "apfd")
            .all(|row| row["unscored_suites"] == "3")
    );
    for (name, bytes) in lab
        .files("out")
        .into_iter()
        .filter(|(name, _)| !name.ends_with(".png") && !name.ends_with(".pdf"))
    {
        let text = String::from_utf8(bytes).unwrap().to_lowercase();
        assert!(
            !text
                .split(|it: char| !it.is_alphanumeric())
                .any(|word| word == "nan" || word == "inf"),
            "{name}"
        );
    }
}

#[test]
fn sweeps_expand_to_every_combination_with_a_column_for_each_factor() {
    let lab = Lab::new();
    let spec = r#"metrics = ["ce"]
        timing = true
        [suites.grid]
        method = "controlled-random"
        count = 3
        tests = [10, 20]
        requirement_factor = 1.5
        coverage_factor = [0.25, 0.5]
        costs = "random"
        [[algorithm]]
        kind = "hill-climbing"
        objective = "ce"
        ascent = ["first", "steepest"]"#;
    lab.write("sweep.toml", format!("{spec}{ONE_FIGURE}"));
    let listed = lab.run("run sweep.toml --dry-run").out;
    assert!(
        listed.contains("grid[tests=20 coverage_factor=0.25]") && listed.ends_with("24 runs\n"),
        "{listed}"
    );
    assert!(!lab.path("results").exists());

    lab.run("run sweep.toml");
    let runs = lab.rows("results/sweep/runs.csv");
    let cells = BTreeSet::from_iter(
        runs.iter()
            .map(|run| [&run["tests"], &run["coverage_factor"], &run["ascent"]]),
    );
    assert_eq!((runs.len(), cells.len()), (24, 8));
    let last =
        ["subject", "criterion", "requirement_factor", "costs"].map(|column| &runs[23][column]);
    assert_eq!(last, ["controlled-random", "requirement", "1.5", "random"]);
    assert_eq!(lab.rows("results/sweep/tables/anova.csv").len(), 4);
    assert!(
        lab.rows("results/sweep/timings.csv")
            .iter()
            .all(|run| number(run, "evaluations") >= number(run, "tests"))
    );
}

#[test]
fn budgets_and_a_groups_own_settings_reach_the_algorithm() {
    let own = "groups.big = { population = 11 }\n[[algorithm]]\nkind = 'annealing'\nevaluations = 77\n[[subject]]\nname = 'big'\npath = 'shop'";
    let lab = Lab::with_subject(&format!("{SPEC}{own}"));
    lab.run("run study.toml --out out");
    for run in lab.rows("out/timings.csv") {
        let expected = match (&*run["algorithm"], &*run["group"]) {
            ("annealing", _) => 77,
            ("genetic", "big") => 11 * 6,
            ("genetic", _) => 7 * 6,
            _ => continue,
        };
        assert_eq!(run["evaluations"], expected.to_string());
    }
}

#[test]
fn the_exact_search_says_what_it_proved_and_no_order_passes_its_bound() {
    let exact = "[[algorithm]]\nkind = 'optimal'\n[[algorithm]]\nkind = 'optimal'\nname = 'hasty'\nwork = 0\n[landscape]\nclimbs = 20";
    let lab = Lab::with_subject(&format!("{SPEC}{exact}"));
    lab.run("run study.toml --out out");
    let runs = lab.rows("out/runs.csv");
    for suite in runs.chunks(5) {
        let [.., optimal, hasty] = suite else {
            unreachable!()
        };
        assert_eq!(
            [&optimal["proof"], &optimal["bound"]],
            ["proven", &optimal["apxc"]]
        );
        assert!(
            suite
                .iter()
                .all(|run| number(run, "apxc") <= number(optimal, "apxc"))
        );
        assert!(number(hasty, "bound") >= number(optimal, "apxc"));
    }
    assert!(runs.iter().any(|run| run["proof"] == "not proven"));
    let gaps = lab.rows("out/tables/optimality.csv");
    let reached = runs
        .chunks(5)
        .filter(|suite| suite[0]["apxc"] == suite[3]["apxc"])
        .count() as f64
        / 16.0;
    assert_eq!(gaps[0]["algorithm"], "additional");
    assert!((number(&gaps[0], "reaches_bound") - reached).abs() < 1e-12);
    let climbs = lab.rows("out/landscape.csv");
    for (stored, counted) in [("optimum", "optima"), ("score", "scores")] {
        let distinct =
            HashSet::<&String>::from_iter(climbs[..20].iter().map(|climb| &climb[stored])).len();
        assert_eq!(
            lab.rows("out/tables/landscape.csv")[0][counted],
            distinct.to_string()
        );
    }
}

#[test]
fn a_spec_saved_on_windows_gives_the_same_rows() {
    let lab = Lab::with_subject(SPEC);
    lab.run("run study.toml --out plain");
    let text = format!(
        "\u{FEFF}{}",
        lab.read("study.toml")
            .replace('\n', "\r\n")
            .replace("path = \"shop\"", r"path = '.\shop'")
    );
    lab.write(
        "study.toml",
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>(),
    );
    lab.run("run study.toml --out windows");
    assert_eq!(lab.read("plain/runs.csv"), lab.read("windows/runs.csv"));
}

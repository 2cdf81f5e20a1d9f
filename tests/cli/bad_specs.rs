use crate::lab::{Lab, SPEC};

#[test]
fn each_mistake_is_named_with_its_line_before_any_work() {
    let mistakes: [(&str, &str, &[&str]); 16] = [
        ("seed = 5", "sead = 5", &["line 1:", "did you mean `seed`"]),
        ("seed = 5", "seed = -5", &["line 1:", "whole number"]),
        ("seed = 5", "seed = ", &["line 1:"]),
        (
            "\"statement\"",
            "\"statment\"",
            &["line 2:", "did you mean `statement`"],
        ),
        ("path = \"shop\"", "path = \"shed\"", &["line 6:", "`shed`"]),
        (
            "\"additive\"",
            "\"aditive\"",
            &["line 9:", "did you mean `additive`"],
        ),
        ("count = 8", "count = 0", &["line 11:", "at least 1"]),
        (
            "count = 8",
            "count = 900000000",
            &["line 11:", "5400000000 planned runs", "10000000"],
        ),
        (
            "\"random\"",
            "\"randm\"",
            &["line 17:", "did you mean `random`"],
        ),
        (
            "\"random\"",
            "\"additional\"",
            &["line 16:", "two algorithms are named"],
        ),
        (
            "population = 7",
            "populaton = 7",
            &["line 21:", "did you mean `population`"],
        ),
        (
            "population = 7",
            "population = 0",
            &["line 21:", "from 1 to"],
        ),
        (
            "population = 7",
            "population = []",
            &["line 21:", "is empty"],
        ),
        (
            "population = 7",
            "mutation_probability = nan",
            &["line 21:", "finite"],
        ),
        (
            "population = 7",
            "groups.shed = { population = 3 }",
            &["line 21:", "unknown group `shed`"],
        ),
        (
            "generations = 5",
            "[[claim]]\ntext = 'It wins'\nkind = 'best'\nalgorithms = 'ga'",
            &["line 25:", "`ga`"],
        ),
    ];
    for (old, new, phrases) in mistakes {
        let lab = Lab::with_subject(SPEC);
        lab.edit("study.toml", old, new);
        lab.refuses("run study.toml", 3, &[&["study.toml"], phrases].concat());
        assert!(!lab.path("results").exists());
    }
}

#[test]
fn factors_that_allow_no_matrix_and_sizes_past_a_limit_give_the_numbers() {
    let many = format!("{:?}", Vec::from_iter(1..=101));
    let cases: [([&str; 3], &[&str]); 3] = [
        (
            ["10", "1", "0.01"],
            &["line 6:", "smallest coverage factor", "0.095"],
        ),
        (
            ["100000", "1", "0.5"],
            &["line 4:", "10000000000 cells", "100000000"],
        ),
        ([&many, &many, "0.5"], &["10201 combinations", "10000"]),
    ];
    for ([tests, requirements, coverage], phrases) in cases {
        let lab = Lab::new();
        let factors = format!(
            "tests = {tests}\nrequirement_factor = {requirements}\ncoverage_factor = {coverage}"
        );
        lab.write(
            "s.toml",
            format!("[suites.s]\nmethod = 'controlled-random'\ncount = 1\n{factors}\n[[algorithm]]\nkind = 'ratio'"),
        );
        lab.refuses("run s.toml", 3, phrases);
    }
}

#[test]
fn bad_data_names_its_file_and_line_and_leaves_earlier_results_whole() {
    let lab = Lab::with_subject(SPEC);
    lab.run("run study.toml --out out");
    let before = lab.files("out");
    lab.edit("shop/decision.csv", "\nt3,", "\nt3,maybe,");
    lab.refuses("run study.toml --out out", 3, &["decision.csv, line 4"]);
    assert!(lab.files("out") == before);
}

#[test]
fn a_metric_without_its_data_is_refused() {
    for (metric, table) in [("ce", "costs"), ("apfd", "faults")] {
        let lab = Lab::with_subject(&format!("metrics = ['{metric}']\n{SPEC}"));
        std::fs::remove_file(lab.path(&format!("shop/{table}.csv"))).unwrap();
        lab.refuses("run study.toml", 3, &[&format!("`{metric}` needs {table}")]);
    }
}

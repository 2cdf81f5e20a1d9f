use crate::lab::{Lab, number};

const SPEC: &str = "task = 'front'
objectives = ['cost', 'coverage', 'failed-before']
metrics = ['hypervolume', 'front-size']
[[subject]]
name = 'theirs'
path = 'p_coverage.txt'
format = 'selectqa'
failed_before = 'p_failures.txt'
[[subject]]
name = 'ours'
path = 'p_coverage.txt'
format = 'selectqa'
failed_before = 'p_failures.txt'
[suites.all]
method = 'whole'
repetitions = 2
[[algorithm]]
kind = 'pareto'
[[algorithm]]
kind = 'stored'
groups.theirs.file = 'fronts.json'
[[claim]]
text = 'Nearer'
kind = 'better'
algorithms = 'pareto'
value = 'igd'
[[figure]]
name = 'fronts'
kind = 'fronts'
";

/// The second test costs nothing, and so has no line.
fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("p_coverage.txt", "1,2\n2,3,4\n1\n");
    lab.write("p_costs.txt", "1,0,3,4");
    lab.write("p_failures.txt", "1,0,1,0");
    lab.write("fronts.json", r#"{"a": [[2]], "b": [[0, 3]], "ms": 3}"#);
    lab.write("s.toml", SPEC);
    lab
}

#[test]
fn stored_fronts_are_scored_and_set_against_their_rivals() {
    let lab = lab();
    lab.run("run s.toml --out out");
    let mut runs = lab.rows("out/runs.csv");
    runs.retain(|row| row["algorithm"] == "stored");
    let volumes = [0.625 * 0.75 * 0.5, 0.375 * 0.5 * 0.5];
    assert_eq!([0, 1].map(|run| number(&runs[run], "hypervolume")), volumes);
    assert_eq!(runs[2]["hypervolume"], "");

    // The exact front has no test, the first, the third, and both.
    let table = lab.rows("out/tables/fronts.csv");
    let column = |name| Vec::from_iter(table.iter().map(|row| number(row, name)));
    assert_eq!(column("non_dominated"), [4.0, 0.5, 4.0]);
    assert!(column("igd")[0] == 0.0 && column("igd")[1] > 0.0);
    assert!(lab.read("out/figures/fronts.svg").contains("≥ 90%"));

    lab.write("fronts.json", r#"{"a": [[0, 2]]}"#);
    lab.run("run s.toml --out out");
    let table = lab.rows("out/tables/fronts.csv");
    assert_eq!(number(&table[1], "non_dominated"), 1.0);
}

#[test]
fn stored_fronts_that_do_not_fit_are_refused() {
    let lab = lab();
    lab.edit("s.toml", "repetitions = 2", "repetitions = 3");
    lab.refuses("run s.toml --out more", 5, &["`stored`", "only 2 fronts"]);
    lab.write("fronts.json", r#"{"a": [[4]]}"#);
    lab.refuses("run s.toml --out past", 5, &["`stored`"]);
    lab.edit(
        "s.toml",
        "'whole'",
        "'additive'\ncount = 1\nadequacy = 'statement'",
    );
    lab.refuses("run s.toml --dry-run", 3, &["`whole`"]);
}

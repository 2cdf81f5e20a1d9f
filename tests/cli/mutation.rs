use crate::lab::{CHECKOUT, Lab, ONE_FIGURE, number};

#[test]
fn a_mutation_run_brings_its_changes_and_its_survivors_get_no_suite() {
    let fixtures = format!("{CHECKOUT}/crates/formats/tests/fixtures");
    let stryker = "mutation/stryker/mutation.json";
    for (coverage, faults, killed) in [
        ("lines.coverage", "mutation/pytest", 2),
        (stryker, stryker, 4),
    ] {
        let lab = Lab::new();
        let spec = format!(
            "[[subject]]\nname = 'cart'\npath = '{fixtures}/{coverage}'\nfaults = '{fixtures}/{faults}'\n\
             [suites.mutants]\nmethod = 'changes'\n[[algorithm]]\nkind = 'changed-first'\n{ONE_FIGURE}"
        );
        lab.write("s.toml", spec);
        assert!(
            lab.run("run s.toml --out out")
                .err
                .contains("that survived")
        );
        let runs = lab.rows("out/runs.csv");
        assert_eq!(runs.len(), killed);
        assert!(runs.iter().all(|run| number(run, "apfd") >= 0.5));
    }
}

#[test]
fn severities_weigh_apfdc_alone_and_guide_the_oracle() {
    let lab = Lab::new();
    lab.write("faults.csv", "test,slight,grave\na,1,0\nb,0,1\n");
    lab.write("costs.csv", "test,cost\na,1\nb,3\n");
    lab.write("order.txt", "a\nb\n");
    lab.write(
        "s.toml",
        format!(
            "metrics = ['apfdc', 'apfd']\n[[subject]]\nname = 's'\ncosts = 'costs.csv'\nfaults = 'faults.csv'\n\
             severities = 'severities.csv'\n[suites.all]\nmethod = 'whole'\n\
             [[algorithm]]\nkind = 'original'\n[[algorithm]]\nkind = 'oracle'\n{ONE_FIGURE}"
        ),
    );
    // With `a` first, the faults are found with 3.5 and 1.5 of 4 left. With `b` first, 0.5 and 2.5.
    for (grave, expected) in [(1, [5.0 / 8.0; 2]), (9, [17.0 / 40.0, 23.0 / 40.0])] {
        lab.write(
            "severities.csv",
            format!("fault,severity\nslight,1\ngrave,{grave}\n"),
        );
        lab.run("run s.toml --out out");
        let runs = lab.rows("out/runs.csv");
        assert_eq!([0, 1].map(|row| number(&runs[row], "apfdc")), expected);
        assert_eq!(number(&runs[0], "apfd"), 0.5);
    }
    let score = "score faults.csv --order order.txt --faults faults.csv --costs costs.csv --severities severities.csv";
    assert!(lab.run(score).out.contains("APFDc 42.50%"));
}

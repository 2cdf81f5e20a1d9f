use crate::lab::{Lab, SPEC};
use crate::ordering::{COSTS, MATRIX};

fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("m.csv", MATRIX);
    lab.write("costs.csv", COSTS);
    lab
}

#[track_caller]
fn assert_reduces(lab: &Lab, arguments: &str, kept: &str, phrases: &[&str]) {
    let said = lab.run(&format!("reduce {arguments}"));
    assert_eq!(said.out, kept);
    for phrase in phrases {
        assert!(said.err.contains(phrase), "{}", said.err);
    }
}

#[test]
fn it_keeps_the_fewest_tests_or_the_cheapest_and_says_what_is_proven() {
    let lab = lab();
    let fewest = ["Kept 2 of 5 tests", "is proven to be the least number"];
    assert_reduces(&lab, "m.csv", "t1\nt4\n", &fewest);
    assert_reduces(
        &lab,
        "m.csv --costs costs.csv --set least=tests",
        "t1\nt4\n",
        &fewest,
    );
    let cheapest = ["saves 57.1% of the time", "is proven to be the least time"];
    assert_reduces(&lab, "m.csv --costs costs.csv", "t2\nt3\nt4\n", &cheapest);
    let fullest = [
        "covers 4 of the suite's 5",
        "is proven to be the most coverage",
    ];
    assert_reduces(
        &lab,
        "m.csv --costs costs.csv --budget 30%",
        "t2\nt4\n",
        &fullest,
    );
    assert_reduces(
        &lab,
        "m.csv --algorithm additional",
        "t1\nt4\n",
        &["not proven"],
    );
}

#[test]
fn a_search_that_is_cut_short_says_how_far_it_may_be_from_the_best() {
    let lab = Lab::new();
    lab.write("ring.txt", "1 2\n2 3\n3 1\n");
    assert_reduces(
        &lab,
        "ring.txt --set work=0",
        "1\n2\n",
        &["not proven", "up to 2 fewer"],
    );
    assert_reduces(&lab, "ring.txt", "1\n2\n", &["is proven"]);
}

#[test]
fn every_reducer_copes_with_an_empty_budget_and_with_tests_that_cost_or_cover_nothing() {
    let lab = lab();
    lab.write("idle.csv", "test,a,b\none,0,0\ntwo,0,0\n");
    lab.write("free.csv", "test,cost\nt1,0\nt2,0\nt3,0\nt4,1\nidle,0\n");
    for kind in ["minimum", "hgs", "gre", "fast-cs", "fast-plus", "ratio"] {
        let with = |arguments: &str| format!("{arguments} --algorithm {kind}");
        assert_reduces(&lab, &with("m.csv --budget 0.1"), "", &["fits the budget"]);
        assert_reduces(&lab, &with("idle.csv"), "", &["No test covers anything"]);
        let free = lab.run(&with("reduce m.csv --costs free.csv"));
        assert!(
            free.err.contains("covers 5 of the suite's 5"),
            "{}",
            free.err
        );
    }
}

#[test]
fn a_folders_costs_are_pointed_out_and_are_no_criterion() {
    let lab = Lab::new();
    lab.write("shop/statement.csv", MATRIX);
    lab.write("shop/costs.csv", COSTS);
    assert_reduces(&lab, "shop", "t1\nt4\n", &["costs.csv: is not read"]);
    let with_costs = lab.run("reduce shop --costs shop/costs.csv");
    assert!(!with_costs.err.contains("is not read"));
    lab.refuses("reduce shop --criterion line", 3, &["among statement\n"]);
}

#[test]
fn wrong_arguments_are_refused() {
    let lab = Lab::with_subject(SPEC);
    lab.refuses("reduce shop --budget 2", 2, &["share from 0 to 1"]);
    lab.refuses(
        "reduce shop --algorithm fast-cs --set density=2",
        2,
        &["density"],
    );
    lab.refuses("reduce shop --algorithm fast-cs --set work=2", 2, &["work"]);
    lab.refuses("reduce shop --algorithm decay", 2, &["earlier builds"]);
    lab.refuses("order shop --algorithm hgs", 2, &["`hgs` gives no order"]);
}

#[cfg(feature = "lab")]
#[test]
fn a_study_draws_its_budgets_and_sets_published_counts_beside_its_own() {
    let lab = lab();
    lab.write("paper.csv", "subject,budget,value\nm,0.9,4\n");
    let spec = "task = 'subset'\nmetrics = ['coverage', 'kept']\nbudget = [0.9, 0.2]
        [[subject]]\nname = 'm'\npath = 'm.csv'\n[suites.all]\nmethod = 'whole'
        [[algorithm]]\nkind = 'minimum'
        [[published]]\nname = 'Paper'\nfile = 'paper.csv'\nvalue = 'kept'
        [[figure]]\nname = 'lines'\nkind = 'budgets'\n";
    lab.write("s.toml", spec);
    lab.run("run s.toml --out out");
    let published = &lab.rows("out/tables/published.csv")[0];
    assert_eq!(crate::lab::number(published, "difference"), -2.0);
    assert_eq!(
        lab.read("out/figures/lines.svg")
            .matches("Budget (%)")
            .count(),
        1
    );
    lab.edit("s.toml", "value = 'kept'", "");
    lab.refuses("run s.toml --dry-run", 3, &["`4` is no fraction"]);
}

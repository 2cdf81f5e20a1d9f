//! The algorithm `affected`, whose subsets are bound neither by coverage nor by a budget.

use serde_json::Value;

use crate::lab::{Lab, ONE_FIGURE, number};

const RUN: &str = "run study.toml --out out --save-orders";
const TOP: &str = "task = 'subset'\nmetrics = ['time-saved', 'fault-loss']";
const AFFECTED: &str = "[[algorithm]]\nkind = 'affected'\n";
/// No test covers `constants.py`, and `d` covers nothing.
const COVERAGE: &str = "test,cart.py:2,cart.py:5,tax.py:1,constants.py:1\n\
    a,1,0,0,0\nb,0,1,0,0\nc,0,0,1,0\nd,0,0,0,0\n";

/// Each row's subset, as the sorted letters of its tests.
fn subsets(lab: &Lab) -> Vec<String> {
    let letters = |line| {
        let subset = serde_json::from_str::<Value>(line).unwrap()["subset"].take();
        let mut names: Vec<String> = serde_json::from_value(subset).unwrap();
        names.sort();
        names.concat()
    };
    lab.read("out/orders.jsonl").lines().map(letters).collect()
}

/// Six bugs: a covered line, an insertion beside one, a line that no test covers, that and a covered
/// line, a file that no test covers, and a file that was not measured.
fn with_bugs(top: &str, rest: &str) -> Lab {
    let lab = Lab::new();
    lab.write("s/statement.csv", COVERAGE);
    lab.write("s/costs.csv", "test,cost\na,4\nb,3\nc,2\nd,1\n");
    lab.write(
        "s/faults.csv",
        "test,f1,f2,f3,f4,f5,f6\na,1,0,1,0,0,0\nb,0,1,0,1,0,0\nc,0,0,0,0,1,1\nd,0,0,0,0,0,0\n",
    );
    lab.write(
        "s/changes.csv",
        "fault,file,line,removed,added\nf1,cart.py,2,1,1\nf2,cart.py,4,0,1\nf3,cart.py,9,1,1\n\
        f4,cart.py,2,1,1\nf4,cart.py,9,1,1\nf5,constants.py,1,1,1\nf6,rates.json,1,1,1\n",
    );
    let subject = "[suites.bugs]\nmethod = 'changes'\n[[subject]]\nname = 's'\npath = 's'";
    lab.write("study.toml", format!("{top}\n{subject}\n{rest}"));
    lab
}

#[test]
fn each_setting_selects_as_it_is_defined() {
    for (settings, expected) in [
        ("", ["ad", "bd", "abd", "abd", "abcd", "abcd"]),
        ("in_doubt = 'skip'", ["a", "b", "ab", "ab", "", ""]),
        (
            "in_doubt = 'skip'\nby = 'line'",
            ["a", "b", "", "a", "", ""],
        ),
        (
            "in_doubt = 'skip'\nby = 'file'",
            ["ab", "ab", "ab", "ab", "", ""],
        ),
    ] {
        let lab = with_bugs(TOP, &format!("{AFFECTED}{settings}\n{ONE_FIGURE}"));
        lab.run(RUN);
        assert_eq!(subsets(&lab), expected, "{settings}");
    }
}

#[test]
fn a_selection_ignores_the_budget_that_binds_the_others() {
    let rest = "[[algorithm]]\nkind = 'original'\n[[figure]]\nname = 'both'\nkind = 'savings'\n";
    let top = format!("{TOP}\nbudget = [0.1, 0.4]");
    let lab = with_bugs(&top, &format!("{AFFECTED}{rest}"));
    lab.run(RUN);
    let runs = lab.rows("out/runs.csv");
    let saved = |name: &str| {
        let own = runs.iter().filter(|run| run["algorithm"] == name);
        Vec::from_iter(own.map(|run| number(run, "time-saved")))
    };
    assert_eq!(saved("affected"), [0.5, 0.6, 0.2, 0.2, 0.0, 0.0].repeat(2));
    assert_eq!(saved("original"), [[0.9; 6], [0.6; 6]].concat());
    let figure = lab.read("out/figures/both.svg");
    assert_eq!(figure.matches("Faults caught (%)").count(), 1);

    lab.edit("study.toml", ", 'fault-loss'", "");
    lab.refuses(RUN, 3, &["`time-saved` and `fault-loss`"]);
}

#[test]
fn savings_are_drawn_without_a_budget_too() {
    let figure = "[[figure]]\nname = 'one'\nkind = 'savings'\n";
    let lab = with_bugs(TOP, &format!("{AFFECTED}{figure}"));
    lab.run(RUN);
    assert!(lab.read("out/figures/one.svg").contains("Time saved (%)"));
}

#[test]
fn a_replay_adds_the_new_tests_and_the_last_failures() {
    let lab = Lab::new();
    lab.write("s/statement.csv", COVERAGE);
    lab.write(
        "builds.csv",
        "build,test,verdict\n1,a,passed\n1,b,failed\n2,a,passed\n2,c,passed\n\
        3,a,passed\n3,b,passed\n3,c,passed\n4,a,passed\n4,b,passed\n4,c,passed\n",
    );
    lab.write(
        "files.csv",
        "build,file\n1,tax.py\n2,tax.py\n3,tax.py\n4,cart.py\n",
    );
    let measured = "path = 's'\nchanges = 'files.csv'";
    for (evidence, settings, expected) in [
        (measured, "", ["ab", "c", "bc", "ab"]),
        ("", "", ["ab", "ac", "abc", "abc"]),
        ("", "in_doubt = 'skip'", ["ab", "c", "b", ""]),
    ] {
        let spec = format!(
            "{TOP}\n[suites.builds]\nmethod = 'replay'\nbuilds = 'all'\n\
            [[subject]]\nname = 's'\nhistory = 'builds.csv'\n{evidence}\n\
            {AFFECTED}{settings}\n{ONE_FIGURE}"
        );
        lab.write("study.toml", spec);
        lab.run(RUN);
        assert_eq!(subsets(&lab), expected, "{evidence} {settings}");
    }
    // Another algorithm's subset must still cover the suite, and this one has no coverage.
    let spec = lab.read("study.toml") + "\n[[algorithm]]\nkind = 'random'\n";
    lab.write("study.toml", spec);
    lab.refuses(RUN, 3, &["`subset` needs coverage"]);
}

#[test]
fn it_neither_orders_nor_reduces() {
    let lab = with_bugs("", AFFECTED);
    lab.refuses(RUN, 3, &["`affected` gives no order"]);
    let reduce = "reduce s/statement.csv --algorithm affected";
    lab.refuses(reduce, 2, &["`affected` selects by a change"]);
}

#[test]
fn the_regressions_give_the_values_of_an_independent_script() {
    let lab = Lab::new();
    lab.run("init .");
    let spec = format!(
        "{TOP}\n[suites.bugs]\nmethod = 'changes'\n[[subject]]\neach = 'data/regressions/*'\n\
        {AFFECTED}in_doubt = 'skip'\nby = ['line', 'hunk', 'file']\n{ONE_FIGURE}"
    );
    lab.write("study.toml", spec);
    lab.run("run study.toml --out out");
    let runs = lab.rows("out/runs.csv");
    for (by, time, caught) in [
        ("line", 15.1, 85.5),
        ("hunk", 28.4, 98.6),
        ("file", 63.9, 98.6),
    ] {
        for (metric, expected) in [("time-saved", time), ("fault-loss", caught)] {
            let own = runs.iter().filter(|run| run["by"] == by);
            let rest = own.map(|run| 1.0 - number(run, metric)).sum::<f64>();
            let found = 100.0 * rest / 138.0;
            assert!((found - expected).abs() < 0.06, "{by}, {metric}: {found}");
        }
    }
}

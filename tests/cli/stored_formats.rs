//! Results that a released forerun stored must open in every later one. Never remake a fixture.

use std::path::Path;

use crate::lab::{CHECKOUT, Lab, files_in, number};

fn fixture(format: u8) -> Lab {
    let lab = Lab::new();
    for (name, bytes) in
        files_in(&Path::new(CHECKOUT).join(format!("tests/fixtures/format-{format}")))
    {
        lab.write(&name, bytes);
    }
    lab
}

#[test]
fn results_and_shards_of_every_format_open_whole() {
    for format in [1, 2, 3] {
        opens_whole(&fixture(format));
    }
}

fn opens_whole(lab: &Lab) {
    for (stored, out) in [("whole", "reported"), ("shard-1 shard-2", "merged")] {
        lab.run(&format!("report {stored} --out {out}"));
        for file in [
            "runs.csv",
            "subjects.csv",
            "curves.csv",
            "landscape.csv",
            "orders.jsonl",
        ] {
            assert_eq!(
                lab.read(&format!("{out}/{file}")),
                lab.read(&format!("whole/{file}")),
                "{file}"
            );
        }
        for (table, column) in [
            ("anova", "p"),
            ("paired", "p_holm"),
            ("optimality", "mean_gap"),
        ] {
            let [new, old] =
                [out, "whole"].map(|folder| lab.rows(&format!("{folder}/tables/{table}.csv")));
            assert!(!old.is_empty() && new.len() == old.len());
            assert!(
                new.iter()
                    .zip(&old)
                    .all(|(new, old)| (number(new, column) - number(old, column)).abs() < 1e-9)
            );
        }
    }
}

#[test]
fn the_same_spec_still_gives_the_same_rows() {
    let lab = fixture(1);
    lab.run("run study.toml --save-orders --out now");
    for file in ["runs.csv", "orders.jsonl"] {
        assert_eq!(
            lab.read(&format!("now/{file}")),
            lab.read(&format!("whole/{file}"))
        );
    }
}

#[test]
fn a_newer_format_is_refused_and_left_alone() {
    let lab = fixture(1);
    lab.edit("whole/manifest.json", "\"format\": 1", "\"format\": 999");
    let before = lab.files("whole");
    lab.refuses("report whole", 4, &["format 999", "upgrade forerun"]);
    lab.refuses("run study.toml --out whole", 4, &["format 999"]);
    assert!(lab.files("whole") == before);
}

#[test]
fn a_score_of_format_1_must_be_in_range() {
    let lab = fixture(1);
    lab.edit("whole/runs.csv", ",0.", ",9.");
    lab.refuses("report whole", 4, &["runs.csv", "line 2"]);
}

#[test]
fn a_replay_of_format_2_opens_whole_and_every_report_warns_of_its_rows() {
    let lab = fixture(2);
    for (stored, out) in [("replay", "reported"), ("reported", "again")] {
        let said = lab.run(&format!("report {stored} --spec replay.toml --out {out}"));
        assert_eq!(
            lab.read(&format!("{out}/runs.csv")),
            lab.read("replay/runs.csv")
        );
        for warning in ["`napfd` of forerun 0.2.0", "saw the order"] {
            assert!(said.err.contains(warning));
            assert!(lab.read(&format!("{out}/report.html")).contains(warning));
        }
    }
    assert!(!lab.run("report whole --out other").err.contains("again"));
}

#[test]
fn an_old_napfd_or_replay_is_computed_again() {
    let lab = fixture(2);
    let old = lab.read("replay/runs.csv");
    lab.run("report replay --out reported");
    lab.run("run replay.toml --out fresh");
    assert_ne!(lab.read("fresh/runs.csv"), old);
    for out in ["replay", "reported"] {
        let said = lab.run(&format!("run replay.toml --out {out}")).err;
        assert!(said.contains("Starting") && !said.contains("0.2.0"));
        assert_eq!(
            lab.read(&format!("{out}/runs.csv")),
            lab.read("fresh/runs.csv")
        );
    }
}

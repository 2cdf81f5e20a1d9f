//! Many subjects: their statistics.

use forerun::model::Rng;

use crate::lab::{Lab, number};

const ALGORITHMS: &str = "[[algorithm]]\nkind = 'additional'\nlabel = '(μ+λ) ≥ 字'\n[[algorithm]]\nkind = 'original'\n[[algorithm]]\nkind = 'random'\n";

pub fn lab(subjects: usize, top: &str, rest: &str) -> Lab {
    let lab = Lab::new();
    for subject in 0..subjects {
        let mut rng = Rng::named(subject as u64, &[]);
        let mut table = |columns: usize| -> String {
            let mut row = |test| {
                format!(
                    "t{test}{}\n",
                    String::from_iter((0..columns).map(|_| if rng.chance(0.2) {
                        ",1"
                    } else {
                        ",0"
                    }))
                )
            };
            format!(
                "test{}\n{}",
                String::from_iter((0..columns).map(|column| format!(",e{column}"))),
                String::from_iter((0..14).map(&mut row))
            )
        };
        let folder = format!("data/a-project-with-a-rather-long-name-{subject:02}");
        lab.write(&format!("{folder}/statement.csv"), table(20));
        lab.write(&format!("{folder}/faults.csv"), table(3));
    }
    lab.write("data/README.md", "These are no subject.");
    lab.write("s.toml", format!("{top}\n[[subject]]\neach = 'data/*'\n[suites.all]\nmethod = 'whole'\nrepetitions = 12\n{ALGORITHMS}{rest}"));
    lab
}

pub fn claim(text: &str, rest: &str) -> String {
    format!("[[claim]]\ntext = '{text}'\nkind = 'better'\nalgorithms = 'additional'\n{rest}\n")
}

#[test]
fn each_unit_gets_its_own_test() {
    let claims = [
        claim("across", "unit = 'subject'"),
        claim("deterministic", "than = 'original'"),
        claim("one sample", "than = 'random'"),
    ];
    let lab = lab(
        9,
        "metrics = ['apxc', 'first-failure']\ncontrol = 'original'",
        &(claims.concat() + crate::lab::ONE_FIGURE),
    );
    lab.run("run s.toml --out out");
    let verdicts = lab.rows("out/tables/claims.csv");
    assert_eq!(
        Vec::from_iter(verdicts.iter().map(|row| &*row["holds"])),
        ["true", "untested", "true"]
    );
    assert!(
        verdicts[0]["evidence"].contains("across subjects by Wilcoxon")
            && verdicts[2]["evidence"].contains("one-sample")
    );

    let by_subject = lab.rows("out/tables/by-subject.csv");
    assert_eq!(by_subject.len(), 9 * 2 * 2);
    assert!(by_subject.iter().all(|row| row["b"] == "original"
        && row["unit"] == "repetition"
        && row["p"].is_empty() == (row["a"] == "additional")));
    let means = lab.rows("out/tables/means.csv");
    for row in lab.rows("out/tables/across-subjects.csv") {
        let of = |name: &str| {
            Vec::from_iter(
                means
                    .iter()
                    .filter(|mean| mean["algorithm"] == name && mean["metric"] == row["metric"])
                    .map(|mean| number(mean, "mean")),
            )
        };
        let direction = if row["metric"] == "apxc" { 1.0 } else { -1.0 };
        let wins = of(&row["a"])
            .into_iter()
            .zip(of(&row["b"]))
            .filter(|(a, b)| direction * (a - b) > 1e-12)
            .count();
        assert_eq!(
            (&*row["group"], number(&row, "n"), number(&row, "wins")),
            ("all", 9.0, wins as f64)
        );
    }
    let best = &lab.rows("out/tables/ranking.csv")[0];
    assert_eq!([&best["algorithm"], &best["letters"]], ["additional", "a"]);
}

#[test]
fn too_few_subjects_test_nothing() {
    let lab = lab(
        4,
        "",
        &(claim("across", "unit = 'subject'") + crate::lab::ONE_FIGURE),
    );
    assert!(lab.run("run s.toml").out.starts_with("Not tested"));
}

#[test]
fn published_values_stand_beside_ours() {
    let lab = lab(
        2,
        "",
        &format!(
            "[[published]]\nname = 'A paper'\nfile = 'paper.csv'\n{}",
            crate::lab::ONE_FIGURE
        ),
    );
    lab.write(
        "paper.csv",
        "subject,additional\na-project-with-a-rather-long-name-01,0.5\nanother,0.7\n",
    );
    lab.run("run s.toml --out out");
    let (rows, ours) = (
        lab.rows("out/tables/published.csv"),
        number(&lab.rows("out/tables/means.csv")[3], "mean"),
    );
    assert_eq!(
        (number(&rows[0], "difference"), &*rows[1]["ours"]),
        (ours - 0.5, "")
    );
}

#[test]
fn a_match_is_the_path_beside_text_unless_it_holds_nothing_else() {
    let lab = Lab::new();
    for folder in ["covered", "bare"] {
        lab.write(
            &format!("{folder}/words.csv"),
            "test,text\na,adds up\nb,takes away\n",
        );
        lab.write(&format!("{folder}/bugs.csv"), "test,f1\na,1\nb,0\n");
    }
    lab.write("covered/statement.csv", "test,x,y\na,1,0\nb,1,1\n");
    for (each, text, criterion) in [
        ("covered", "{each}/words.csv", "statement"),
        ("covered/statement.csv", "bare/words.csv", "statement"),
        ("bare", "{each}/words.csv", "none"),
        ("bare/words.csv", "{each}", "none"),
    ] {
        let subject =
            format!("[[subject]]\neach = '{each}'\ntext = '{text}'\nfaults = 'bare/bugs.csv'");
        let rest = "[suites.all]\nmethod = 'whole'\n[[algorithm]]\nkind = 'fast'";
        lab.write("s.toml", format!("metrics = ['apfd']\n{subject}\n{rest}"));
        lab.run("run s.toml --shard 1/1 --out out");
        assert_eq!(
            lab.rows("out/runs.csv")[0]["criterion"],
            criterion,
            "{each}"
        );
    }
}

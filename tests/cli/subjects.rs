//! Many subjects: their statistics, and the geometry of their figures.

use std::collections::BTreeSet;

use forerun::model::Rng;
use resvg::usvg;

use crate::lab::{Lab, number};

const ALGORITHMS: &str = "[[algorithm]]\nkind = 'additional'\nlabel = '(μ+λ) ≥ 字'\n[[algorithm]]\nkind = 'original'\n[[algorithm]]\nkind = 'random'\n";

fn lab(subjects: usize, top: &str, rest: &str) -> Lab {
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

fn claim(text: &str, rest: &str) -> String {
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

fn leaves<'a>(group: &'a usvg::Group, found: &mut Vec<&'a usvg::Node>) {
    for node in group.children() {
        match node {
            usvg::Node::Group(inner) => leaves(inner, found),
            leaf => found.push(leaf),
        }
    }
}

fn parsed(svg: &str) -> usvg::Tree {
    let mut options = usvg::Options::default();
    options
        .fontdb_mut()
        .load_font_data(dejavu::sans::regular().into());
    usvg::Tree::from_str(svg, &options).unwrap()
}

/// Each text with the box around its ink.
fn labels(tree: &usvg::Tree) -> Vec<(String, usvg::Rect)> {
    let mut nodes = Vec::new();
    leaves(tree.root(), &mut nodes);
    let label = |node: &usvg::Node| match node {
        usvg::Node::Text(text) => Some((
            text.chunks()[0].text().to_owned(),
            text.flattened()
                .bounding_box()
                .transform(text.abs_transform())?,
        )),
        _ => None,
    };
    nodes.into_iter().filter_map(label).collect()
}

#[test]
fn labels_stay_on_the_page_and_apart_with_fifty_subjects_or_a_sweep_of_sixteen() {
    let sweep = "[[algorithm]]\nkind = 'genetic'\ngenerations = 2\npopulation = [2, 3, 4, 5]\nmutation_probability = [0.1, 0.2, 0.3, 0.4]\n";
    let endless = format!(
        "[[algorithm]]\nkind = 'fast'\nlabel = '{0}'\nhash_seed = [1, 2]\nselection = ['pairwise']\non = ['coverage']\nties = ['{1}']\n",
        "very long ".repeat(20),
        "largest-then-random"
    );
    for subjects in [50, 3] {
        let lab = lab(subjects, "", &format!("{sweep}{endless}"));
        assert!(
            lab.run("run s.toml --out out")
                .err
                .contains("lacks 字 (U+5B57)")
        );
        let figures = Vec::from_iter(
            lab.files("out/figures")
                .into_iter()
                .filter(|(name, _)| name.ends_with(".svg")),
        );
        assert!((2..=5).contains(&figures.len()));
        for (name, svg) in figures {
            let tree = parsed(std::str::from_utf8(&svg).unwrap());
            let labels = labels(&tree);
            assert!(labels.len() > 20);
            for (position, (text, area)) in labels.iter().enumerate() {
                assert!(
                    area.left() >= 0.0
                        && area.top() >= 0.0
                        && area.right() <= tree.size().width()
                        && area.bottom() <= tree.size().height(),
                    "{name}: {text}"
                );
                let overlapping = labels[..position].iter().find(|(_, other)| {
                    area.intersect(other)
                        .is_some_and(|both| both.width().min(both.height()) > 1.0)
                });
                assert_eq!(overlapping, None, "{name}: {text}");
            }
            if name == "boxplot-apxc.svg" {
                let ends = BTreeSet::from_iter(
                    labels
                        .iter()
                        .map(|(text, _)| text)
                        .filter(|text| text.contains("largest-then-random]")),
                );
                assert_eq!(ends.len(), 2, "{ends:?}");
            }
        }
    }
}

#[test]
fn a_boxs_edges_lie_at_its_hinges() {
    let lab = lab(
        1,
        "",
        "[[figure]]\nname = 'box'\nkind = 'boxplot'\nscale = 'linear'\nwhere = { algorithm = 'random' }\n",
    );
    lab.run("run s.toml --out out");
    let mut scores = Vec::from_iter(
        lab.rows("out/runs.csv")
            .iter()
            .filter(|run| run["algorithm"] == "random")
            .map(|run| 100.0 * number(run, "apxc")),
    );
    scores.sort_by(f64::total_cmp);
    let svg = lab.read("out/figures/box.svg");
    let tree = parsed(&svg);
    let ticks = Vec::from_iter(labels(&tree).into_iter().filter_map(|(text, area)| {
        Some((
            text.parse::<f64>().ok()?,
            f64::from(area.left() + area.right()) / 2.0,
        ))
    }));
    let [(low, left), .., (high, right)] = ticks[..] else {
        panic!("two ticks")
    };
    let mut nodes = Vec::new();
    leaves(tree.root(), &mut nodes);
    let shaded = nodes
        .iter()
        .map(|node| node.abs_bounding_box())
        .find(|area| area.height() == 34.0 && area.width() > 0.0)
        .unwrap();
    for (edge, hinge) in [
        (shaded.left(), scores[2].midpoint(scores[3])),
        (shaded.right(), scores[8].midpoint(scores[9])),
    ] {
        assert!(
            (f64::from(edge) - (left + (hinge - low) / (high - low) * (right - left))).abs() < 4.0,
            "{edge} for {hinge}"
        );
    }
}

#[test]
#[ignore = "needs pdflatex, which .ci/run installs"]
fn all_tables_compile_in_one_latex_article() {
    let letters = String::from_iter(
        ('\u{A1}'..='\u{17F}')
            .chain('α'..='ω')
            .chain("≤≥≠→—…`\\{}$&#^_~%<>|\"".chars()),
    );
    let named = letters.chars().collect::<Vec<_>>();
    let entries = named.chunks(30).zip(0..).map(|(label, number)| {
        format!(
            "[[algorithm]]\nkind = 'random'\nname = 'r{number}'\nlabel = '{}'\n",
            String::from_iter(label)
        )
    });
    let lab = lab(
        60,
        "",
        &(String::from_iter(entries) + &claim("(1) [x] 100% ≥", "") + crate::lab::ONE_FIGURE),
    );
    lab.run("run s.toml --out out");
    let inputs = lab
        .files("out/tables")
        .into_keys()
        .filter(|name| name.ends_with(".tex"))
        .map(|name| format!("\\input{{out/tables/{name}}}\n"));
    lab.write("a.tex", format!("\\documentclass{{article}}\\usepackage{{booktabs}}\\begin{{document}}\n{}\\end{{document}}", String::from_iter(inputs)));
    let output = std::process::Command::new("pdflatex")
        .args(["-halt-on-error", "-draftmode", "a.tex"])
        .current_dir(lab.path(""))
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stdout[output.stdout.len().saturating_sub(900)..])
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

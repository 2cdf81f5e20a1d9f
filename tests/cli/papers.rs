//! Tables and figures in a paper.

use std::collections::HashSet;

use crate::figures::{SWEEP, endless_labels, figures};
use crate::lab::{Lab, SPEC};
use crate::subjects::{claim, lab};

#[test]
fn a_table_has_its_own_width_or_the_specs_or_that_which_its_rows_need() {
    let lab = Lab::with_subject(&format!("{SPEC}{}", claim("Additional is well ahead", "")));
    lab.run("run study.toml --out out");
    let span_a_page = || {
        ["means", "claims"].map(|name| {
            lab.read(&format!("out/tables/{name}.tex"))
                .contains("{table*}")
        })
    };
    assert_eq!(span_a_page(), [false, true]);
    lab.write(
        "new.toml",
        "width = 'page'\n[[table]]\nname = 'claims'\nwidth = 'column'",
    );
    lab.run("report out --spec new.toml");
    assert_eq!(span_a_page(), [true, false]);
    lab.run("report out");
    assert_eq!(span_a_page(), [true, false]);
}

#[test]
fn an_unknown_table_or_width_is_refused() {
    for (mistake, phrases) in [
        (
            "[[table]]\nname = 'leters'",
            &["`leters`", "did you mean `letters`?"][..],
        ),
        (
            "[[table]]\nname = 'lsd'\nwidth = 'wide'",
            &["`wide`", "`narrow-page`"],
        ),
        (
            "[[table]]\nname = 'lsd'\n[[table]]\nname = 'lsd'",
            &["named twice"],
        ),
        (
            &figures(&["boxplot"], "width = 'colum'"),
            &["did you mean `column`?"],
        ),
    ] {
        Lab::with_subject(&format!("{SPEC}{mistake}")).refuses("run study.toml", 3, phrases);
    }
}

#[test]
fn a_named_table_has_a_bare_file_for_each_float_and_labels_have_the_studys_name() {
    let table = "[[table]]\nname = 'by-subject'\n";
    let lab = lab(6, "", &format!("{table}{}", crate::lab::ONE_FIGURE));
    lab.write("my%study.toml", lab.read("s.toml"));
    lab.run("run my%study.toml --out out");
    let floats = lab.read("out/tables/by-subject.tex");
    for suffix in ["", "-2", "-6"] {
        let bare = lab.read(&format!("out/tables/by-subject-tabular{suffix}.tex"));
        let tabular = bare.splitn(3, '\n').last().unwrap();
        let label = format!("\\label{{tab:my.25study:by-subject{suffix}}}");
        assert!(floats.contains(&format!("{label}\\smallskip\n{tabular}\\end{{table")));
    }
    let exists = |number| {
        lab.path(&format!("out/tables/summary-tabular-{number}.tex"))
            .exists()
    };
    assert!(exists(4) && !exists(5));
}

/// Algorithms whose labels have every character that needs care, and the widest ones.
fn strange_labels() -> String {
    let latin = ('\u{A1}'..='\u{17F}').chain('α'..='ω');
    let others = "≤≥≠→—…`\\{}$&#^_~%<>|\"WWWWWWWWWWWWWWWWWWWWWWWWmmmmmmmmmmmmmmmmmmmm";
    let characters = Vec::from_iter(latin.chain(others.chars()));
    let entry = |(label, number): (&[char], u8)| {
        let label = String::from_iter(label);
        format!("[[algorithm]]\nkind = 'random'\nname = 'r{number}'\nlabel = '{label}'\n")
    };
    characters.chunks(30).zip(0..).map(entry).collect()
}

/// LaTeX that sets all tables and figures of a results folder.
fn everything_in(lab: &Lab, folder: &str) -> String {
    let mut latex = String::new();
    for name in lab.files(folder).into_keys() {
        let input = format!("\\input{{{folder}/{name}}}");
        if name.ends_with(".pdf") {
            let svg = lab.read(&format!("{folder}/{}", name.replace(".pdf", ".svg")));
            let star = if svg.starts_with("<svg width=\"950\"") {
                ""
            } else {
                "*"
            };
            latex += &format!(
                "\\begin{{figure{star}}}\\centering\\includegraphics{{{folder}/{name}}}\
                 \\caption{{A figure}}\\end{{figure{star}}}\\clearpage\n"
            );
        } else if name.ends_with("-tabular.tex") {
            latex +=
                &format!("\\begin{{table*}}\\caption{{Bare}}{input}\\end{{table*}}\\clearpage\n");
        } else if name.ends_with(".tex") && !name.contains("-tabular") {
            latex += &format!("{input}\n");
        }
    }
    latex
}

/// What is wrong with a paper that has this body.
fn faults(lab: &Lab, class: &str, body: &str) -> Vec<String> {
    let start =
        "\\usepackage{booktabs, graphicx}\\begin{document}\\title{A}\\author{B}\\maketitle Text.";
    // acmart balances the last columns, and overfills them if any floats are still waiting.
    let end = "\\clearpage\\end{document}";
    lab.write(
        "a.tex",
        format!("\\documentclass{class}{start}\n\n{body}{end}"),
    );
    lab.write("a.aux", "");
    let mut pdflatex = std::process::Command::new("pdflatex");
    pdflatex.args(["-interaction=nonstopmode", "-draftmode", "a.tex"]);
    let output = pdflatex.current_dir(lab.path("")).output().unwrap();
    let signs = ["Overfull", "Float too large"];
    let is_fault = |line: &&str| line.starts_with('!') || signs.iter().any(|it| line.contains(it));
    let log = String::from_utf8_lossy(&output.stdout);
    let mut faults = Vec::from_iter(log.lines().filter(is_fault).map(String::from));
    // LaTeX itself would need a second run to see that a label is there twice.
    let (written, mut seen) = (lab.read("a.aux"), HashSet::new());
    let labels = written.split("\\newlabel{tab:").skip(1);
    let twice = labels.filter(|label| !seen.insert(label.split('}').next()));
    faults.extend(twice.map(|label| format!("Twice: {label}")));
    faults
}

#[test]
#[ignore = "needs pdflatex, which .ci/run installs"]
fn two_studies_fit_one_paper_in_each_class() {
    let questions = claim("(1) [x] 100% ≥", "") + &figures(&["heatmap", "critical-difference"], "");
    let lab = lab(40, "", &questions);
    let labels = [strange_labels(), SWEEP.into(), endless_labels()].concat();
    let few_subjects = lab.read("s.toml").replace("data/*", "data/*-00");
    let labelled = few_subjects.replace("critical-difference", "boxplot") + &labels;
    lab.write("a_b%{.toml", format!("control = 'random'\n{labelled}"));
    for (spec, folder) in [("s.toml", "one"), ("a_b%{.toml", "two")] {
        lab.run(&format!("run {spec} --out usual-{folder}"));
        for width in ["column", "page", "narrow-page"] {
            lab.write("w.toml", format!("width = '{width}'\n{}", lab.read(spec)));
            lab.run(&format!(
                "report usual-{folder} --spec w.toml --out {width}-{folder}"
            ));
        }
    }
    let both = |width| {
        ["one", "two"]
            .map(|it| everything_in(&lab, &format!("{width}-{it}")))
            .concat()
    };
    for (class, widths) in [
        ("[conference]{IEEEtran}", &["usual", "column"][..]),
        ("[journal]{IEEEtran}", &["page"]),
        ("[sigconf]{acmart}", &["usual", "column", "page"]),
        ("[acmsmall]{acmart}", &["narrow-page"]),
        ("[twocolumn]{article}", &["column"]),
    ] {
        for width in widths {
            assert_eq!(
                faults(&lab, class, &both(width)),
                [""; 0],
                "{class}, {width}"
            );
        }
    }
    // A page's figure is too wide for a column, and one study has the same labels twice.
    let mistakes = "\\includegraphics{usual-one/figures/heatmap.pdf}\n\n".to_owned()
        + &"\\input{usual-one/tables/claims.tex}".repeat(2);
    let found = faults(&lab, "[sigconf]{acmart}", &mistakes).concat();
    assert!(
        found.contains("Overfull") && found.contains("Twice"),
        "{found}"
    );
}

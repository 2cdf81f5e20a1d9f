use crate::lab::{Lab, SPEC, number};

#[test]
fn report_makes_the_same_files_again_without_the_spec_or_data() {
    let lab = Lab::with_subject(SPEC);
    lab.run("run study.toml --out out");
    let before = lab.files("out");
    std::fs::remove_dir_all(lab.path("shop"))
        .and(std::fs::remove_dir_all(lab.path("out/tables")))
        .unwrap();
    lab.run("report out");
    assert!(lab.files("out") == before);
    lab.run("report out --out copy");
    lab.assert_same_files("out", "copy");
}

#[test]
fn the_fixed_tables_have_their_columns_and_follow_from_the_rows() {
    let lab = Lab::with_subject(SPEC);
    lab.run("run study.toml --out out");
    for (table, header) in [
        (
            "anova",
            "group,suites,metric,ss_between,df_between,ss_within,df_within,f,p",
        ),
        ("lsd", "group,suites,metric,a,b,difference,se,p,low,high"),
        ("paired", "group,suites,metric,a,b,n,p,p_holm,a12"),
        ("claims", "claim,holds,evidence"),
    ] {
        assert_eq!(
            lab.read(&format!("out/tables/{table}.csv")).lines().next(),
            Some(header)
        );
    }
    let runs = lab.rows("out/runs.csv");
    let mean = |name: &str| {
        runs.iter()
            .filter(|run| run["algorithm"] == name)
            .map(|run| number(run, "apxc"))
            .sum::<f64>()
            / 16.0
    };
    for pair in lab.rows("out/tables/lsd.csv") {
        assert!(
            (number(&pair, "difference") - (mean(&pair["a"]) - mean(&pair["b"]))).abs() < 1e-12
        );
    }
    assert_eq!(lab.rows("out/tables/anova.csv")[0]["df_within"], "45");
    assert_eq!(lab.rows("out/tables/paired.csv")[0]["n"], "8");
    let files = lab.files("out");
    assert!(
        files["figures/ranks.png"].starts_with(b"\x89PNG")
            && files["figures/ranks.pdf"].starts_with(b"%PDF")
    );
    let page = lab.read("out/report.html");
    assert!(
        ["verdicts", "figures", "tables", "method"]
            .map(|id| page.find(&format!("id=\"{id}\"")).unwrap())
            .is_sorted()
    );
    assert!(!page.contains("src=") && !page.contains("<link"));
}

#[test]
fn repetitions_of_one_suite_are_no_sample_of_suites() {
    let lab = Lab::with_subject(&SPEC.replace(
        "\"additive\"\nadequacy = \"decision\"\ncount",
        "\"whole\"\nrepetitions",
    ));
    lab.run("run study.toml --out out");
    assert_eq!(lab.rows("out/runs.csv").len(), 48);
    assert!(
        ["anova", "lsd", "paired"]
            .iter()
            .all(|table| lab.rows(&format!("out/tables/{table}.csv")).is_empty())
    );
    let by_subject = lab.rows("out/tables/by-subject.csv");
    assert!(
        by_subject.len() == 3
            && by_subject
                .iter()
                .all(|row| row["unit"] == "repetition" && row["n"] == "8")
    );
}

#[test]
fn a_subset_changes_the_tables_and_keeps_every_stored_run() {
    let lab = Lab::with_subject(&format!("{SPEC}[[subject]]\nname = 'shed'\npath = 'shop'"));
    lab.run("run study.toml --out out");
    let runs = lab.read("out/runs.csv");
    lab.run("report out --algorithms random,genetic --subjects shed");
    let [pair] = &lab.rows("out/tables/paired.csv")[..] else {
        panic!("one pair")
    };
    assert_eq!(
        [&pair["group"], &pair["a"], &pair["b"]],
        ["shed", "random", "genetic"]
    );
    assert_eq!(lab.read("out/runs.csv"), runs);
    lab.refuses("report out --algorithms tabu", 2, &["`tabu`", "`genetic`"]);
}

#[test]
fn names_stay_text_everywhere_and_files_stay_in_their_folder() {
    let name = "=a_b&c<script>/../../d";
    let figure = format!("[[figure]]\nname = '../../{name}'\nkind = 'boxplot'\ncaption = '{name}'");
    let claim = format!("[[claim]]\ntext = '{name}'\nkind = 'best'\nalgorithms = '{name}'");
    let spec = SPEC
        .replace("name = \"shop\"", &format!("name = '{name}'"))
        .replace("suites.small", &format!("suites.'{name}'"));
    let lab = Lab::with_subject(&format!(
        "title = '{name}'\n{spec}name = '{name}'\n{figure}\n{claim}"
    ));
    let outside = lab.files("");
    lab.run("run study.toml --out deep/down/out");
    assert!(
        lab.files("")
            .keys()
            .all(|file| outside.contains_key(file) || file.starts_with("deep/down/out/"))
    );
    for (file, bytes) in lab.files("deep/down/out") {
        let text = String::from_utf8_lossy(&bytes);
        match file.rsplit('.').next().unwrap() {
            "html" | "svg" | "md" => {
                assert!(!text.contains("<script") && !text.contains("b&c"), "{file}")
            }
            "tex" => assert!(!text.contains("a_b") && !text.contains("b&c"), "{file}"),
            "csv" => assert!(
                ![",=", ",\"=", "\n="]
                    .iter()
                    .any(|formula| text.contains(formula)),
                "{file}"
            ),
            _ => {}
        }
    }
    assert!(
        lab.read("deep/down/out/tables/means.tex")
            .contains(r"=a\_b\&c$<$script$>$/../../d")
    );
    assert_eq!(
        lab.rows("deep/down/out/runs.csv")[0]["subject"],
        format!("'{name}")
    );
    lab.run(&format!(
        "report deep/down/out --out again --subjects {name}"
    ));
    assert_eq!(lab.files("again/tables"), lab.files("deep/down/out/tables"));
}

#[test]
fn a_long_latex_table_never_leaves_more_floats_waiting_than_latex_holds() {
    let lab = Lab::with_subject(&format!(
        "{SPEC}[[algorithm]]\nkind = 'annealing'\nevaluations = {:?}",
        Vec::from_iter(1..=50)
    ));
    lab.run("run study.toml --out out");
    let table = lab.read("out/tables/lsd.tex");
    let floats = |text: &str| text.matches("\\begin{table").count();
    assert!(
        floats(&table) > 18
            && table
                .split("\\clearpage")
                .all(|stretch| floats(stretch) < 18)
    );
}

#[test]
fn stored_rows_that_were_cut_or_changed_are_refused() {
    let lab = Lab::with_subject(SPEC);
    lab.run("run study.toml --out out");
    let runs = lab.read("out/runs.csv");
    for damaged in [
        runs[..runs.len() / 2].to_owned(),
        runs.replacen("small,2,", "small,1,", 1),
        runs.replacen("apxc", "score", 1),
    ] {
        lab.write("out/runs.csv", damaged);
        lab.refuses("report out", 4, &["runs.csv", "not as forerun wrote it"]);
    }
    lab.refuses("report shop", 4, &["no finished results"]);
}

use std::path::Path;

use crate::lab::{CHECKOUT, Lab, files_in, number};

#[test]
fn init_writes_the_bundled_files_and_never_overwrites() {
    let lab = Lab::new();
    lab.run("init lab");
    for folder in ["data", "experiments"] {
        assert!(
            lab.files(&format!("lab/{folder}")) == files_in(&Path::new(CHECKOUT).join(folder)),
            "{folder}"
        );
    }
    lab.write("lab/experiments/tse.toml", "mine");
    lab.refuses("init lab", 4, &["tse.toml"]);
    assert_eq!(lab.read("lab/experiments/tse.toml"), "mine");
}

/// Puts a tiny history or subject wherever the spec's sources would put theirs.
fn write_stand_ins(lab: &Lab, spec: &str) {
    let spec: toml::Table = lab.read(&format!("experiments/{spec}")).parse().unwrap();
    let mut history = "build,test,verdict,duration\n".to_owned();
    for build in 1..=9 {
        let second = if build > 6 { "failed" } else { "passed" };
        history += &format!("{build},a,failed,1\n{build},b,{second},2\n{build},c,passed,3\n");
    }
    for source in spec["source"].as_array().unwrap() {
        let folder = source["path"].as_str().unwrap().trim_start_matches("../");
        for file in source["files"].as_array().unwrap() {
            let path = format!("{folder}/{}", file.as_str().unwrap().replace('*', "any"));
            if path.ends_with(".csv") {
                lab.write(&path, &history);
                continue;
            }
            if let Some(program) = path.strip_suffix("_any.txt") {
                lab.write(&format!("{program}_coverage.txt"), "1,2\n2\n3\n");
                lab.write(&format!("{program}_costs.txt"), "1,2,3");
                lab.write(&format!("{program}_revealed_failures.txt"), "1,0,0");
                continue;
            }
            if path.ends_with(".json") {
                lab.write(&path, r#"{"front": [[0]]}"#);
                continue;
            }
            // An entry is a subject's folder, or a file in one.
            for subject in [&path, path.rsplit_once('/').unwrap().0] {
                for table in ["function", "decision", "statement", "faults"] {
                    lab.write(
                        &format!("{subject}/{table}.csv"),
                        "test,x,y\na,1,0\nb,0,1\n",
                    );
                }
                lab.write(&format!("{subject}/text.csv"), "test,text\na,one\nb,two\n");
            }
        }
    }
}

#[test]
fn every_bundled_spec_is_sound_and_the_first_study_has_all_its_runs() {
    let lab = Lab::new();
    lab.run("init .");
    for spec in lab.files("experiments").keys() {
        let dry_run = format!("run experiments/{spec} --dry-run");
        if lab
            .read(&format!("experiments/{spec}"))
            .contains("[[source]]")
        {
            lab.refuses(&dry_run, 3, &[&format!("forerun fetch experiments/{spec}")]);
            write_stand_ins(&lab, spec);
        }
        let listed = lab.run(&dry_run).out;
        assert!(
            listed.ends_with(if spec == "tse.toml" {
                "\n76,500 runs\n"
            } else {
                " runs\n"
            }),
            "{listed}"
        );
        // Two specs may have the same source.
        if lab.path("downloads").exists() {
            std::fs::remove_dir_all(lab.path("downloads")).unwrap();
        }
    }
}

#[test]
fn the_quick_study_agrees_with_the_literal_baseline() {
    let lab = Lab::new();
    lab.run("init .");
    lab.run("run experiments/quick.toml");
    // The baseline's means on Sed's whole pool, to which the two searches come within sampling error.
    let expected = [
        (94.20, 0.005),
        (99.50, 0.005),
        (99.49, 0.005),
        (96.87, 0.6),
        (99.13, 0.1),
    ];
    let means = lab.rows("results/quick/tables/means.csv");
    let on_sed: Vec<f64> = means
        .iter()
        .filter(|row| row["subject"] == "sed")
        .map(|row| 100.0 * number(row, "mean"))
        .collect();
    assert_eq!(on_sed.len(), expected.len());
    assert!(
        on_sed
            .iter()
            .zip(expected)
            .all(|(found, (mean, error))| (found - mean).abs() <= error),
        "{on_sed:?}"
    );
}

#[test]
fn the_regressions_give_the_reference_values_and_risk_beats_them() {
    let lab = Lab::new();
    lab.run("init .");
    lab.edit("experiments/regressions.toml", "repetitions = 10", "");
    lab.run("run experiments/regressions.toml --out out");
    let runs = lab.rows("out/runs.csv");
    let mean = |name: &str| {
        let own = runs.iter().filter(|run| run["algorithm"] == name);
        100.0 * own.map(|run| number(run, "first-failure")).sum::<f64>() / 138.0
    };
    for (name, expected) in [
        ("original", 53.6),
        ("quickest", 29.6),
        ("ratio", 22.5),
        ("changed-first", 10.7),
        ("oracle", 0.34),
    ] {
        assert!(
            (mean(name) - expected).abs() < 0.06,
            "{name}: {}",
            mean(name)
        );
    }
    assert!(mean("risk") < 5.4);
}

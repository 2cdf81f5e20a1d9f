use std::fs;

use crate::lab::{Lab, SPEC, wait_until};

#[test]
fn outdated_figures_go_and_other_peoples_files_stay() {
    let lab = Lab::with_subject(SPEC);
    lab.write("out/figures/mine.svg", "mine");
    lab.run("run study.toml --out out --save-orders");
    lab.edit("study.toml", "name = \"ranks\"", "name = \"renamed\"");
    lab.run("run study.toml --out out");
    let figures = Vec::from_iter(lab.files("out/figures").into_keys());
    assert_eq!(
        figures,
        ["mine.svg", "renamed.pdf", "renamed.png", "renamed.svg"]
    );
    assert!(!lab.path("out/orders.jsonl").exists() && !lab.path("out/.forerun").exists());
}

#[test]
fn a_file_that_forerun_did_not_write_is_never_overwritten() {
    for name in [
        "runs.csv",
        "report.html",
        "manifest.json",
        "tables/anova.csv",
        "figures/ranks.png",
        "tables",
    ] {
        let lab = Lab::with_subject(SPEC);
        lab.write(&format!("out/{name}"), "mine");
        lab.refuses(
            "run study.toml --out out",
            4,
            &[name.rsplit('/').next().unwrap()],
        );
        assert_eq!(lab.read(&format!("out/{name}")), "mine");
    }
}

#[test]
fn a_folder_of_another_experiment_is_refused() {
    let lab = Lab::with_subject(SPEC);
    lab.run("run study.toml --out out");
    lab.write("other.toml", lab.read("study.toml"));
    let before = lab.files("out");
    lab.refuses("run other.toml --out out", 4, &["`study`", "`other`"]);
    assert!(lab.files("out") == before);
}

#[test]
fn a_folder_is_refused_while_another_run_is_alive_and_free_once_that_is_dead() {
    let lab =
        Lab::with_subject(&SPEC.replace("generations = 5", "generations = 1_000_000_000_000"));
    let mut first = lab.start("run study.toml --out out --jobs 1");
    wait_until(|| lab.path("out/.forerun/journal").exists());
    let second = lab.command("run study.toml --out out").output();
    first.kill().and_then(|()| first.wait()).unwrap();
    let second = second.unwrap();
    assert!(
        second.status.code() == Some(4)
            && String::from_utf8_lossy(&second.stderr).contains("in use")
    );
    lab.edit("study.toml", "1_000_000_000_000", "5");
    lab.run("run study.toml --out out");
}

#[test]
fn a_run_replaces_results_that_were_committed_without_their_rows() {
    let lab = Lab::with_subject(SPEC);
    lab.run("run study.toml --out out");
    let before = lab.files("out");
    ["runs", "timings", "curves", "subjects"]
        .iter()
        .for_each(|it| fs::remove_file(lab.path(&format!("out/{it}.csv"))).unwrap());
    lab.refuses("report out", 4, &["run the experiment again"]);
    lab.run("run study.toml --out out");
    assert!(lab.files("out") == before);
}

#[test]
fn a_manifest_cannot_make_forerun_delete_a_file_elsewhere() {
    let lab = Lab::with_subject(SPEC);
    lab.run("run study.toml --out out");
    lab.edit("out/manifest.json", "\"runs.csv\"", "\"../study.toml\"");
    lab.refuses("run study.toml --out out", 4, &["../study.toml"]);
    assert!(lab.path("study.toml").exists());
}

#[test]
fn a_replacement_that_was_cut_short_is_completed() {
    let lab = Lab::with_subject(SPEC);
    lab.run("run study.toml --out out");
    lab.edit("study.toml", "seed = 5", "seed = 6");
    lab.run("run study.toml --out new");
    lab.run("run study.toml --out staged");
    fs::create_dir(lab.path("out/.forerun")).unwrap();
    fs::rename(lab.path("staged/runs.csv"), lab.path("out/runs.csv")).unwrap();
    fs::rename(lab.path("staged"), lab.path("out/.forerun/committed")).unwrap();
    lab.run("report out");
    lab.assert_same_files("out", "new");
}

use std::fs;
use std::process::Command;

use crate::lab::{FORERUN, Lab, SPEC, ends_with, wait_until};

const RUN: &str = "run study.toml --out out --save-orders";
const JOURNAL: &str = "out/.forerun/journal";

fn journaled(lab: &Lab) -> usize {
    fs::read(lab.path(JOURNAL)).map_or(0, |bytes| {
        bytes.iter().filter(|&&byte| byte == b'\n').count()
    })
}

/// Runs until the journal outgrows a limit on file size, which fails a write as a full disk does.
fn fill_the_disk(lab: &Lab) {
    let mut shell = Command::new("sh");
    shell
        .args([
            "-c",
            &format!("trap '' XFSZ; ulimit -f 16; exec \"$0\" {RUN}"),
            FORERUN,
        ])
        .current_dir(lab.path(""));
    assert!(ends_with(1, &mut shell).err.contains("journal"));
    assert!((2..48).contains(&journaled(lab)));
}

#[test]
fn a_run_that_is_killed_again_and_again_ends_with_the_bytes_of_one_that_was_not() {
    let lab = Lab::with_subject(
        &SPEC
            .replace("count = 8", "count = 50")
            .replace("generations = 5", "generations = 3000"),
    );
    lab.run("run study.toml --out whole --save-orders");
    let mut kills = 0;
    for records in (0..=250).step_by(25) {
        // Ctrl-C comes last, since a test that runs in the background passes on that it is ignored.
        let signal = if records < 250 {
            ["KILL", "TERM"][records % 2]
        } else {
            "INT"
        };
        let finished = journaled(&lab);
        let mut run = lab.start(RUN);
        wait_until(|| journaled(&lab) >= records || run.try_wait().unwrap().is_some());
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", run.id())])
            .output()
            .unwrap();
        if run.wait().unwrap().success() || lab.path("out/manifest.json").exists() {
            break;
        }
        assert!(journaled(&lab) >= finished, "finished runs were lost");
        kills += 1;
    }
    assert!(kills > 2);
    lab.run(RUN);
    lab.assert_same_files("out", "whole");
}

#[test]
fn a_kill_while_results_are_replaced_leaves_the_old_or_the_new_whole() {
    let lab = Lab::with_subject(SPEC);
    lab.run("run study.toml --out old --save-orders");
    lab.edit("study.toml", "seed = 5", "seed = 6");
    lab.run("run study.toml --out new --save-orders");
    for sign in [
        "staging",
        "staging/runs.csv",
        "staging/tables/lsd.csv",
        "staging/report.html",
        "committed",
    ] {
        _ = fs::remove_dir_all(lab.path("out"));
        lab.run("report old --out out");
        let mut run = lab.start(RUN);
        wait_until(|| {
            lab.path(&format!("out/.forerun/{sign}")).exists() || run.try_wait().unwrap().is_some()
        });
        run.kill().and_then(|()| run.wait()).unwrap();
        lab.run("report out --out seen");
        assert!(
            lab.files("seen") == lab.files("old") || lab.files("seen") == lab.files("new"),
            "{sign}"
        );
        lab.run(RUN);
        lab.assert_same_files("out", "new");
    }
}

#[test]
fn after_a_full_disk_finished_runs_are_reused_and_the_torn_one_is_not() {
    let lab = Lab::with_subject(SPEC);
    lab.run("run study.toml --out whole --save-orders");
    fill_the_disk(&lab);
    let finished = journaled(&lab);
    let journal = lab.read(JOURNAL);
    assert!(
        lab.run(RUN)
            .err
            .contains(&format!("Resuming: {finished} of 48 runs"))
    );
    lab.assert_same_files("out", "whole");
    // A measured time never repeats, so these rows were kept and not run again.
    let is_kept = |row: &crate::lab::Row| {
        journal.contains(&format!(
            "\"seconds\":{},",
            serde_json::json!(crate::lab::number(row, "seconds"))
        ))
    };
    let kept = lab
        .rows("out/timings.csv")
        .into_iter()
        .filter(is_kept)
        .count();
    assert!(kept >= finished);
}

#[test]
fn a_damaged_record_is_run_again() {
    let lab = Lab::with_subject(SPEC);
    lab.run("run study.toml --out whole --save-orders");
    fill_the_disk(&lab);
    lab.edit(JOURNAL, "\"scores\":[0.", "\"scores\":[0.0");
    lab.run(RUN);
    lab.assert_same_files("out", "whole");
}

#[test]
fn unfinished_work_outlives_new_questions_but_not_new_data() {
    for (file, old, new, said) in [
        (
            "study.toml",
            "name = \"ranks\"",
            "name = 'order'",
            "Resuming",
        ),
        ("study.toml", "seed = 5", "seed = 6", "Starting 48"),
        ("shop/decision.csv", ",0", ",1", "Starting 48"),
    ] {
        let lab = Lab::with_subject(SPEC);
        fill_the_disk(&lab);
        lab.edit(file, old, new);
        assert!(lab.run(RUN).err.contains(said), "{new}");
        lab.run("run study.toml --out whole --save-orders");
        lab.assert_same_files("out", "whole");
    }
}

#[test]
fn a_failure_while_rows_are_reused_leaves_the_finished_results_whole() {
    let lab = Lab::with_subject(SPEC);
    lab.run(RUN);
    lab.run("report out --out before");
    lab.edit("study.toml", "count = 8", "count = 9");
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        &format!("trap '' XFSZ; ulimit -f 16; exec \"$0\" {RUN}"),
        FORERUN,
    ]);
    ends_with(1, shell.current_dir(lab.path("")));
    lab.run("report out --out after");
    lab.assert_same_files("before", "after");
    assert!(lab.run(RUN).err.contains("48 of 54"));
}

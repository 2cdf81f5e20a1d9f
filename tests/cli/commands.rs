use std::process::Command;

use crate::lab::{Lab, ONE_FIGURE, SPEC, number, wait_until};

const RUN: &str = "run study.toml --out out --allow-commands --jobs 2";

/// Notes its own process and a child that would live on, then runs `body`.
fn lab(body: &str, timeout: f64) -> Lab {
    let entry = format!(
        "[[algorithm]]\nkind = 'command'\nname = 'mine'\ncommand = ['sh', 'mine.sh']\ntimeout = {timeout}"
    );
    let lab = Lab::with_subject(&format!("{SPEC}[[algorithm]]\nkind = 'original'\n{entry}"));
    lab.write(
        "mine.sh",
        format!("sleep 600 >/dev/null 2>&1 &\necho $$ $! >> processes\n{body}"),
    );
    lab
}

fn assert_no_process_is_left(lab: &Lab) {
    for process in lab.read("processes").split_whitespace() {
        let is_gone = || {
            !Command::new("sh")
                .args(["-c", &format!("kill -0 {process}")])
                .output()
                .unwrap()
                .status
                .success()
        };
        let is_dead = || {
            std::fs::read_to_string(format!("/proc/{process}/stat"))
                .is_ok_and(|stat| stat.contains(") Z"))
        };
        wait_until(|| is_gone() || is_dead());
    }
}

const IN_SUITE_ORDER: &str = r#"while read -r suite; do
    echo "$suite" >> requests
    echo "$suite" | awk -F '"t[0-9]' '{ for (i = 0; i < NF - 1; i++) printf (i ? "," : "[") i; print "]" }'
done"#;

#[test]
fn a_command_is_scored_like_any_algorithm_with_one_process_a_worker() {
    let lab = lab(IN_SUITE_ORDER, 60.0);
    lab.run(RUN);
    let runs = lab.rows("out/runs.csv");
    assert_eq!(runs.len(), 80);
    assert!(
        runs.chunks(5)
            .all(|suite| suite[4]["algorithm"] == "mine" && suite[4]["apxc"] == suite[3]["apxc"])
    );
    assert!(lab.read("processes").lines().count() <= 2);
    let request: serde_json::Value =
        serde_json::from_str(lab.read("requests").lines().next().unwrap()).unwrap();
    assert_eq!(
        Vec::from_iter(request.as_object().unwrap().keys()),
        ["tests", "coverage", "elements", "costs", "seed", "subject"]
    );
    assert_no_process_is_left(&lab);
}

#[test]
fn no_command_starts_without_permission() {
    let lab = lab(IN_SUITE_ORDER, 60.0);
    lab.refuses("run study.toml", 3, &["--allow-commands"]);
    assert!(lab.run("run study.toml --dry-run").out.contains("mine.sh"));
    assert!(!lab.path("processes").exists());
}

#[test]
fn a_bad_command_fails_the_run_with_its_name_the_suite_and_its_standard_error() {
    let cases = [
        ("exit 3", 60.0, "exit status: 3"),
        ("sleep 600", 1.0, "no answer in 1s"),
        ("echo hello; cat >/dev/null", 60.0, "printed"),
        ("read -r suite; echo '[0, 0]'", 60.0, "no permutation"),
        ("read -r suite; echo '[]'", 60.0, "no permutation"),
    ];
    for (body, timeout, problem) in cases {
        let lab = lab(&format!("echo 'last words' >&2; {body}"), timeout);
        lab.refuses(
            RUN,
            5,
            &["`mine`", "of `small` on `shop`", "last words", problem],
        );
        assert!(!lab.path("out/runs.csv").exists());
        assert_no_process_is_left(&lab);
    }
}

#[test]
fn no_process_outlives_a_killed_forerun() {
    let lab = lab("sleep 600", 600.0);
    let mut run = lab.start(RUN);
    wait_until(|| std::fs::read(lab.path("processes")).is_ok_and(|noted| noted.ends_with(b"\n")));
    run.kill().and_then(|()| run.wait()).unwrap();
    assert_no_process_is_left(&lab);
}

#[test]
fn finished_rows_are_reused_only_on_request_and_while_the_script_is_the_same() {
    let lab = lab(IN_SUITE_ORDER, 60.0);
    lab.run(RUN);
    assert!(lab.run(RUN).err.contains("Reused 64 of 80"));
    lab.edit("study.toml", "timeout", "reuse = true\ntimeout");
    assert!(lab.run(RUN).err.contains("Reused 80 of 80"));
    lab.edit("mine.sh", "600", "601");
    assert!(lab.run(RUN).err.contains("Reused 64 of 80"));
}

#[test]
fn settings_are_swept_and_reach_the_command() {
    let lab = lab(IN_SUITE_ORDER, 60.0);
    lab.edit("study.toml", "timeout", "depth = [1, 2]\ntimeout");
    lab.run(RUN);
    assert_eq!(
        lab.read("requests")
            .matches(r#""settings":{"depth":2}"#)
            .count(),
        16
    );
    assert_eq!(lab.rows("out/runs.csv")[5]["algorithm"], "mine[depth=2]");
    lab.edit("study.toml", "timeout", "timout");
    lab.refuses(RUN, 3, &["did you mean `timeout`"]);
}

/// Orders two tests 20 times, with the function `answer` of a file that the spec does not name.
fn lab_with_helper(answer: &str, settings: &str) -> Lab {
    let lab = Lab::new();
    lab.write("m.csv", "test,a,b\nkill,1,1\npad,1,0\n");
    lab.write("helper.sh", answer);
    lab.write(
        "mine.sh",
        ". ./helper.sh; n=0; while read -r _; do n=$((n + 1)); answer $n; done",
    );
    let rows = "subject = [{ name = 'm', path = 'm.csv' }]\nsuites.all = { method = 'whole', repetitions = 20 }";
    let entry = "[[algorithm]]\nkind = 'command'\ncommand = ['sh', 'mine.sh']";
    lab.write("s.toml", format!("{rows}\n{entry}\n{settings}{ONE_FIGURE}"));
    lab
}

const IN_TURN: &str = "run s.toml --out out --allow-commands --jobs 1";
const FAILS_LATE: &str = "answer() { [ $1 = 15 ] && exit 1; echo '[0,1]'; }";
const MENDED: &str = "answer() { echo '[1,0]'; }";

fn rows_from_before_the_mending(lab: &Lab) -> usize {
    lab.write("helper.sh", MENDED);
    lab.run(IN_TURN);
    let runs = lab.rows("out/runs.csv");
    runs.iter()
        .filter(|run| number(run, "apxc") == 0.75)
        .count()
}

#[test]
fn a_mended_command_starts_afresh() {
    let lab = lab_with_helper(FAILS_LATE, "");
    lab.refuses(IN_TURN, 5, &["exit status: 1"]);
    assert_eq!(rows_from_before_the_mending(&lab), 0);
}

#[test]
fn a_command_that_was_stopped_starts_afresh() {
    let hangs = "answer() { [ $1 = 15 ] && touch hangs && sleep 600; echo '[0,1]'; }";
    let lab = lab_with_helper(hangs, "");
    let mut run = lab.start(IN_TURN);
    wait_until(|| lab.path("hangs").exists());
    run.kill().and_then(|()| run.wait()).unwrap();
    assert_eq!(rows_from_before_the_mending(&lab), 0);
}

#[test]
fn a_command_resumes_only_if_it_allowed_reuse_when_it_failed() {
    // One finished row is always asked for again, to see that the answers are in step.
    for (settings, kept) in [("reuse = true", 13), ("reuse = false", 0)] {
        let lab = lab_with_helper(FAILS_LATE, settings);
        lab.refuses(IN_TURN, 5, &["exit status: 1"]);
        lab.edit("s.toml", settings, "reuse = true");
        assert_eq!(rows_from_before_the_mending(&lab), kept);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_command_is_billed_for_its_answers_and_not_for_its_start_up() {
    let slow = "sleep 2; answer() { [ $1 = 1 ] && sleep 0.1; echo '[0,1]'; }";
    let lab = lab_with_helper(slow, "");
    lab.run(IN_TURN);
    let first = number(&lab.rows("out/timings.csv")[0], "seconds");
    assert!((0.1..2.0).contains(&first), "{first}");
}

#[test]
fn padding_earns_no_napfd() {
    let lab = lab_with_helper("", "");
    let tests = ["kill", "big", "p1", "p2", "p3", "p4"];
    let table = |heading: &str, values: [u8; 6]| {
        let rows = tests.iter().zip(values);
        format!("test,{heading}\n")
            + &String::from_iter(rows.map(|(test, value)| format!("{test},{value}\n")))
    };
    lab.write("m.csv", table("e", [1; 6]));
    lab.write("costs.csv", table("cost", [10, 30, 1, 1, 1, 1]));
    lab.write("faults.csv", table("f1", [1, 0, 0, 0, 0, 0]));
    lab.edit(
        "s.toml",
        "subject = [{",
        "metrics = ['napfd']\nsubject = [{ costs = 'costs.csv', faults = 'faults.csv',",
    );
    for (order, twelfths) in [("0,1,2,3,4,5", 11.0), ("2,0,3,4,5,1", 9.0)] {
        lab.write("helper.sh", format!("answer() {{ echo '[{order}]'; }}"));
        lab.run(IN_TURN);
        assert_eq!(
            number(&lab.rows("out/runs.csv")[0], "napfd"),
            twelfths / 12.0
        );
    }
}

use std::sync::Mutex;

use forerun::algorithms::Registry;
use forerun::laboratory::{self, Event, RunOptions};
use forerun::model::Rng;

use crate::lab::{Lab, ONE_FIGURE, number};

const HEAD: &str =
    "[[subject]]\nname = 'ci'\nhistory = 'builds.csv'\n[suites.builds]\nmethod = 'replay'\n";
const BUILDS: &str = "build,test,verdict,duration
1,a,pass,1\n1,b,fail,3\n1,c,pass,0
2,a,pass,1\n2,b,pass,3
3,a,pass,2\n3,b,fail,6\n3,d,fail,2
4,a,fail,1
5,b,pass,3\n5,a,fail,1\n";

fn lab(top: &str, rest: &str) -> Lab {
    let lab = Lab::new();
    lab.write("builds.csv", BUILDS);
    lab.write("s.toml", format!("{top}\n{HEAD}{rest}{ONE_FIGURE}"));
    lab
}

#[test]
fn failing_builds_of_two_tests_are_scored_and_the_others_counted() {
    let lab = lab(
        "metrics = ['apfd', 'apfdc', 'first-failure', 'napfd']",
        "skip = 1\nbudget = 0.8\n[[algorithm]]\nkind = 'original'\n",
    );
    lab.run("run s.toml --out out");
    let runs = lab.rows("out/runs.csv");
    assert_eq!(
        Vec::from_iter(runs.iter().map(|run| &*run["suite"])),
        ["3", "5"]
    );
    // Build 3 has its faults at 2 and 3 of three tests, after 2 + 6 and 10 seconds.
    for (metric, expected) in [
        ("apfd", 1.0 / 3.0),
        ("apfdc", 0.3),
        ("first-failure", 0.8),
        ("napfd", 0.25),
    ] {
        assert!(
            (number(&runs[0], metric) - expected).abs() < 1e-6,
            "{metric}"
        );
    }
    assert!(lab.read("out/tables/subjects.md").contains("2 / 5"));
}

#[test]
fn nrpa_scores_green_builds_too_once_enough_results_have_taught() {
    let lab = lab(
        "metrics = ['nrpa', 'apfd']",
        "builds = 'all'\nskip_results = 2\n[[algorithm]]\nkind = 'original'\n",
    );
    lab.run("run s.toml --out out");
    let runs = lab.rows("out/runs.csv");
    // Build 3 lists its tests with the ranks 1, 2 and 3, and build 5 with 1 and 2.
    let expected = [(2.0, 1.0), (3.0, 10.0 / 14.0), (4.0, 1.0), (5.0, 0.8)];
    assert_eq!(runs.len(), expected.len());
    for (run, (build, nrpa)) in runs.iter().zip(expected) {
        assert_eq!(number(run, "suite"), build);
        assert!((number(run, "nrpa") - nrpa).abs() < 1e-6, "{build}");
        assert_eq!(run["apfd"].is_empty(), build == 2.0);
    }
}

#[test]
fn progress_advances_after_each_scored_build() {
    let lab = lab(
        "",
        "builds = 'all'\nskip = 1\n[[algorithm]]\nkind = 'original'\n",
    );
    let options = RunOptions {
        out: Some(lab.path("out")),
        ..RunOptions::default()
    };
    let steps = Mutex::new(Vec::new());
    let observe = |event: Event| {
        if let Event::Advance(runs) = event {
            steps.lock().unwrap().push(runs);
        }
    };
    laboratory::run(
        &lab.path("s.toml"),
        &Registry::default(),
        &options,
        &observe,
    )
    .unwrap();
    assert_eq!(*steps.lock().unwrap(), [1; 4]);
}

#[test]
fn a_papers_own_algorithms_stand_beside_one_of_ours() {
    let lab = lab(
        "metrics = ['nrpa']",
        "skip = 4\n[[algorithm]]\nkind = 'random'\n[[algorithm]]\nkind = 'original'\n\
         [[published]]\nname = 'Paper'\nfile = 'p.csv'\nbeside = 'original'\n",
    );
    let wide = "subject,MART,k-NN\nci,0.9,0.5\n";
    let long = "subject,algorithm,value\nci,MART,0.9\nci,k-NN,0.5\n";
    for table in [wide, long] {
        lab.write("p.csv", table);
        lab.run("run s.toml --out out");
        let rows = lab.rows("out/tables/published.csv");
        let tenths = |row| (10.0 * number(row, "difference")).round();
        assert_eq!(
            Vec::from_iter(rows.iter().map(|row| (&*row["source"], tenths(row)))),
            [("Paper, MART", -1.0), ("Paper, k-NN", 3.0)]
        );
    }
    lab.write(
        "s.toml",
        lab.read("s.toml")
            .replace("beside = 'original'", "beside = 'orig'"),
    );
    lab.refuses("run s.toml", 3, &["`orig`"]);
}

#[test]
fn first_failures_are_scored_apart_and_a_history_without_failures_works() {
    let lab = lab(
        "",
        "skip = 1\nfailures = 'first'\n[[algorithm]]\nkind = 'original'\n[[algorithm]]\nkind = 'oracle'\n",
    );
    lab.run("run s.toml --out out");
    let scores = Vec::from_iter(
        lab.rows("out/runs.csv")
            .iter()
            .map(|run| (number(run, "suite"), (6.0 * number(run, "apfd")).round())),
    );
    assert_eq!(scores, [(3.0, 1.0), (3.0, 5.0)]);
    assert!(lab.read("out/report.html").contains("oracle (sees faults)"));
    lab.write("builds.csv", BUILDS.replace("fail", "pass"));
    lab.run("run s.toml --out out");
    lab.run("report out");
    assert!(
        lab.rows("out/runs.csv").is_empty() && lab.read("out/tables/subjects.md").contains("0 / 5")
    );
}

#[test]
fn an_algorithm_without_its_evidence_is_refused_by_name() {
    for (kind, need) in [("additional", "coverage"), ("bm25", "a change")] {
        let lab = lab("", &format!("[[algorithm]]\nkind = '{kind}'\n"));
        lab.refuses(
            "run s.toml",
            3,
            &[&format!("`{kind}` needs {need}"), "`ci`"],
        );
    }
    let lab = Lab::with_subject(&crate::lab::SPEC.replace("\"random\"", "'decay'"));
    lab.refuses("run study.toml", 3, &["`decay` needs earlier builds"]);
}

#[test]
fn no_order_depends_on_the_results_of_its_own_build_or_a_later_one() {
    let kinds = ["risk", "decay", "most-failed", "recently-failed"]
        .map(|kind| format!("[[algorithm]]\nkind = '{kind}'\nper_cost = true\nties = 'random'\n"));
    let lab = lab("", &(kinds.concat() + "[[algorithm]]\nkind = 'quickest'\n"));
    let orders = |seed: u64, changed: usize| {
        let mut text = String::from("build,test,verdict,duration\n");
        for build in 1..=8 {
            let mut members = Rng::named(seed, &["members", &build.to_string()]);
            let mut results = Rng::named(seed + u64::from(build == changed), &[&build.to_string()]);
            let tests = Vec::from_iter((0..9).filter(|&test| test < 2 || members.chance(0.7)));
            let failing = results.below(tests.len());
            for (position, test) in tests.into_iter().enumerate() {
                let verdict = if position == failing || results.chance(0.2) {
                    "fail"
                } else {
                    "pass"
                };
                text += &format!("{build},t{test},{verdict},{}\n", results.below(20));
            }
        }
        lab.write("builds.csv", text);
        lab.run("run s.toml --out out --save-orders");
        Vec::from_iter(lab.read("out/orders.jsonl").lines().map(String::from))
    };
    for seed in 0..7 {
        let changed = 1 + seed as usize;
        let (before, after) = (orders(seed, 0), orders(seed, changed));
        assert_eq!(before[..5 * changed], after[..5 * changed]);
        assert_ne!(before, after);
    }
}

#[test]
fn shards_of_replays_merge_into_the_whole() {
    let lab = lab(
        "",
        "repetitions = 3\n[[algorithm]]\nkind = 'risk'\n[[algorithm]]\nkind = 'random'\n",
    );
    for arguments in [
        "--out whole",
        "--shard 1/2 --out one",
        "--shard 2/2 --out two",
    ] {
        lab.run(&format!("run s.toml {arguments}"));
    }
    lab.run("report one two --out merged");
    assert_eq!(lab.read("merged/runs.csv"), lab.read("whole/runs.csv"));
}

#[cfg(unix)]
#[test]
fn a_command_is_told_each_builds_results_after_it_has_answered() {
    let lab = lab(
        "",
        "[[algorithm]]\nkind = 'command'\ncommand = ['sh', 'mine.sh']\nmemory = 0.5\n",
    );
    lab.write("mine.sh", "for answer in 0,1,2 0,1 0,1,2 0 0,1; do read -r line; echo \"$line\" >> requests; echo \"[$answer]\"; done");
    lab.run("run s.toml --out out --allow-commands");
    let requests = Vec::from_iter(
        lab.read("requests")
            .lines()
            .map(|line| line.parse::<serde_json::Value>().unwrap()),
    );
    assert_eq!(
        (&requests[0]["previous"], &requests[0]["settings"]["memory"]),
        (&serde_json::json!([]), &0.5.into())
    );
    let failure = serde_json::json!({"test": "b", "failed": true, "duration": 3.0});
    assert!(
        requests[1]["previous"]
            .as_array()
            .unwrap()
            .contains(&failure)
    );
}

#[test]
fn the_study_of_changes_and_the_command_give_one_order() {
    let lab = Lab::new();
    let project = format!("{}/data/regressions/flask", crate::lab::CHECKOUT);
    lab.write("s.toml", format!("[[subject]]\neach = '{project}'\n[suites.bugs]\nmethod = 'changes'\n[[algorithm]]\nkind = 'risk'\n{ONE_FIGURE}"));
    lab.run("run s.toml --out out --save-orders");
    let packed = std::fs::File::open(format!("{project}/changes.csv.gz")).unwrap();
    lab.write(
        "changes.csv",
        std::io::read_to_string(flate2::read::GzDecoder::new(packed)).unwrap(),
    );
    let hunks = lab.rows("changes.csv");
    let saved = lab.read("out/orders.jsonl");
    assert_eq!(saved.lines().count(), 11);
    for (hunks, saved) in hunks
        .chunk_by(|a, b| a["fault"] == b["fault"])
        .zip(saved.lines())
    {
        let mut diff = String::new();
        for hunks in hunks.chunk_by(|a, b| a["file"] == b["file"]) {
            diff += &format!("--- a/{0}\n+++ b/{0}\n", hunks[0]["file"]);
            let mut shift = 0;
            for hunk in hunks {
                let [line, removed, added] =
                    ["line", "removed", "added"].map(|key| number(hunk, key) as i64);
                let new_line = line + shift + i64::from(removed == 0) - i64::from(added == 0);
                diff += &format!(
                    "@@ -{line},{removed} +{new_line},{added} @@\n{}{}",
                    "-\n".repeat(removed as usize),
                    "+\n".repeat(added as usize)
                );
                shift += added - removed;
            }
        }
        lab.write("d.diff", diff);
        let printed = lab
            .run(&format!(
                "order {project} --costs {project}/costs.csv.gz --changed d.diff"
            ))
            .out;
        assert_eq!(
            serde_json::json!(Vec::from_iter(printed.lines())),
            saved.parse::<serde_json::Value>().unwrap()["order"]
        );
    }
}

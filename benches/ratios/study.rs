//! The first study against the literal baseline, which is scaled up from a sample of the same suites.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use flate2::read::GzDecoder;
use serde_json::Value;

use crate::cost::{cost_of, forerun};

const CRITERIA: [&str; 3] = ["block", "decision", "statement"];
const SAMPLED: [&str; 5] = [
    "print_tokens",
    "print_tokens2",
    "schedule",
    "schedule2",
    "space",
];
const SUITES: usize = 500;
const SAMPLE: usize = 20;
const REPETITIONS_ON_SED: f64 = 100.0;

fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn print_ratios(scratch: &Path) {
    let [one, two] = ["1", "2"].map(|jobs| {
        let spec = in_checkout("experiments/tse.toml");
        cost_of(
            forerun()
                .arg("run")
                .arg(spec)
                .args(["--jobs", jobs, "--out"])
                .arg(scratch.join(jobs)),
        )
    });
    let baseline = baseline_seconds(scratch);
    println!("The baseline would take {baseline:.0} CPU-seconds.");
    for (threads, cost) in [("One thread", &one), ("Two threads", &two)] {
        let (cpu, ratio) = (cost.cpu, baseline / cost.cpu);
        println!(
            "{threads}: {:.1} s, {} MiB, {cpu:.1} CPU-seconds, 1/{ratio:.0} of the baseline's.",
            cost.wall, cost.mebibytes
        );
    }
    println!(
        "Two threads are {:.2} times as fast as one.",
        one.wall / two.wall
    );
}

/// Small studies, since reading the data and making the report are most of their time.
pub fn print_cost_of_reuse(scratch: &Path) {
    for study in ["quick", "regressions"] {
        let (spec, out) = (
            in_checkout(&format!("experiments/{study}.toml")),
            scratch.join(study),
        );
        let run = || cost_of(forerun().arg("run").arg(&spec).arg("--out").arg(&out)).cpu;
        let (first, again) = (run(), run());
        fs::remove_file(out.join("report.html")).unwrap();
        println!(
            "`{study}` takes {first:.1} CPU-seconds. Again it takes {:.0}% of that, or {:.0}% with a new report.",
            100.0 * again / first,
            100.0 * run() / first
        );
    }
}

/// Its algorithms' time alone, without reading, drawing suites or reporting.
fn baseline_seconds(scratch: &Path) -> f64 {
    let mut rustc = Command::new("rustc");
    rustc
        .args([
            "--edition",
            "2021",
            "-O",
            "-C",
            "target-cpu=native",
            "--out-dir",
        ])
        .arg(scratch);
    assert!(
        rustc
            .arg(in_checkout("benches/literal.rs"))
            .status()
            .unwrap()
            .success()
    );
    let literal = |subject: &str, arguments: &[&str]| -> f64 {
        let of_criterion = |criterion: &str| -> f64 {
            let mut matrix = GzDecoder::new(
                File::open(in_checkout(&format!("data/{subject}/{criterion}.csv.gz"))).unwrap(),
            );
            std::io::copy(
                &mut matrix,
                &mut File::create(scratch.join("m.csv")).unwrap(),
            )
            .unwrap();
            let mut literal = Command::new(scratch.join("literal"));
            let rows = literal
                .current_dir(scratch)
                .args(["m.csv", "m.csv"])
                .args(arguments)
                .output()
                .unwrap();
            assert!(rows.status.success());
            let rows = String::from_utf8(rows.stdout).unwrap();
            rows.lines()
                .skip(1)
                .map(|row| row.rsplit(',').next().unwrap().parse::<f64>().unwrap())
                .sum()
        };
        CRITERIA.map(of_criterion).iter().sum()
    };

    let mut seconds = literal(
        "sed",
        &["whole", "1", "100", "300", "greedy,additional,two-optimal"],
    );
    seconds += literal(
        "sed",
        &["whole", "5", "100", "300", "hill-climbing,genetic"],
    ) * REPETITIONS_ON_SED
        / 5.0;
    for subject in SAMPLED {
        let [population, generations] = if subject == "space" {
            ["100", "300"]
        } else {
            ["50", "100"]
        };
        for (suites, method) in [("small", "additive"), ("large", "cumulative")] {
            fs::write(
                scratch.join("suites.txt"),
                sample(scratch, subject, suites, method),
            )
            .unwrap();
            seconds += literal(
                subject,
                &["suites.txt", &SAMPLE.to_string(), population, generations],
            ) * (SUITES / SAMPLE) as f64;
        }
    }
    seconds
}

/// The study's own suites at evenly spaced ranks of size, a suite a line.
fn sample(scratch: &Path, subject: &str, suites: &str, method: &str) -> String {
    let path = Value::from(in_checkout(&format!("data/{subject}")).to_str());
    let spec = format!(
        "subject = [{{ name = '{subject}', path = {path} }}]
         suites.{suites} = {{ method = '{method}', adequacy = 'decision', count = {SUITES} }}
         algorithm = [{{ kind = 'original' }}]"
    );
    fs::write(scratch.join("suites.toml"), spec).unwrap();
    cost_of(
        forerun()
            .current_dir(scratch)
            .args(["run", "suites.toml", "--save-orders"]),
    );
    let members = |line: &str| {
        serde_json::from_value(serde_json::from_str::<Value>(line).unwrap()["members"].take())
            .unwrap()
    };
    let mut all: Vec<Vec<String>> = fs::read_to_string(scratch.join("results/suites/orders.jsonl"))
        .unwrap()
        .lines()
        .map(members)
        .collect();
    all.sort_by_key(Vec::len);
    all.chunks(SUITES / SAMPLE)
        .map(|stratum| stratum[stratum.len() / 2].join(" ") + "\n")
        .collect()
}

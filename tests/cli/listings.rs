//! The order in which a build lists its tests may tell how it ended, so only `original` sees it.

use forerun::algorithms::Registry;
use forerun::model::Rng;

use crate::lab::{Lab, ONE_FIGURE, number};

const TESTS: usize = 12;
const REPLAY: &str = "[suites.builds]\nmethod = 'replay'\n";

/// Notes each request, and answers with its tests as they came.
const COMMAND: &str = r#"while read -r build; do
    echo "$build" >> requests
    echo "${build%%]*}" | awk -F , '{ for (i = 0; i < NF; i++) printf (i ? "," : "[") i; print "]" }'
done"#;

/// Coverage, text and changes, and a spec with every kind of algorithm.
fn lab_with_all_evidence() -> Lab {
    let lab = Lab::new();
    let mut coverage = String::from("test,cart.py:1,cart.py:2,tax.py:1\n");
    let mut texts = String::from("test,text\n");
    // Many tests are alike, so that ties decide.
    for test in 0..TESTS {
        coverage += &format!("t{test},{}\n", ["1,1,0", "1,0,0", "0,0,1"][test % 3]);
        texts += &format!("t{test},checks the {}\n", ["cart", "tax"][test % 2]);
    }
    lab.write("coverage.csv", coverage);
    lab.write("texts.csv", texts);
    lab.write("changes.csv", "build,file\n2,cart.py\n3,tax.py\n5,tax.py\n");
    lab.write("mine.sh", COMMAND);
    let mut spec = format!(
        "metrics = ['apxc', 'apfd', 'apfdc', 'first-failure', 'napfd']\ncontrol = 'original'
        [[subject]]\nname = 'ci'\nhistory = 'builds.csv'\npath = 'coverage.csv'
        text = 'texts.csv'\nchanges = 'changes.csv'\n{REPLAY}"
    );
    for kind in Registry::default().kinds_for(forerun_model::Task::Order) {
        spec += &format!("[[algorithm]]\nkind = '{kind}'\n");
    }
    if cfg!(unix) {
        spec += "[[algorithm]]\nkind = 'command'\ncommand = ['sh', 'mine.sh']\n";
    }
    lab.write("s.toml", spec + ONE_FIGURE);
    lab
}

/// The results come from `seed`, and their order within each build from `listing`.
fn builds(seed: u64, listing: u64) -> String {
    let mut results = Rng::named(seed, &["results"]);
    let mut listing = Rng::named(listing, &["listing"]);
    let mut text = String::from("build,test,verdict,duration\n");
    for build in 1..=6 {
        let mut rows = Vec::new();
        for test in 0..TESTS {
            let verdict = if results.chance(0.2) { "fail" } else { "pass" };
            let duration = ["1", "1", "2", ""][results.below(4)];
            if results.chance(0.7) {
                rows.push(format!("{build},t{test},{verdict},{duration}\n"));
            }
        }
        listing.shuffle(&mut rows);
        text.extend(rows);
    }
    text
}

#[test]
fn only_the_rows_of_original_change_with_the_listing() {
    let lab = lab_with_all_evidence();
    let replayed = |seed: u64, listing: u64| {
        lab.write("builds.csv", builds(seed, listing));
        lab.write("requests", "");
        // The only shard has all rows, and needs no report.
        lab.run("run s.toml --out out --shard 1/1 --save-orders --allow-commands");
        let rows = lab.read("out/runs.csv") + &lab.read("out/orders.jsonl");
        let (original, mut others): (Vec<String>, Vec<String>) = rows
            .lines()
            .map(String::from)
            .partition(|row| row.contains("original"));
        others.push(lab.read("requests"));
        let summary = lab.run("replay builds.csv --changes changes.csv").out;
        let with_forerun = summary.lines().find(|line| line.starts_with("With"));
        others.push(with_forerun.unwrap().into());
        (original, others)
    };
    for seed in 0..4 {
        let (one, other) = (replayed(seed, 0), replayed(seed, 1 + seed));
        assert_ne!(one.0, other.0);
        assert_eq!(one.1, other.1);
    }
}

#[test]
fn all_but_original_get_one_order_which_the_seed_decides() {
    let lab = lab_with_all_evidence();
    lab.write("builds.csv", builds(0, 0));
    let mut of_seeds = Vec::new();
    for seed in 1..=2 {
        lab.write(
            "seeded.toml",
            format!("seed = {seed}\n{}", lab.read("s.toml")),
        );
        lab.run("run seeded.toml --out out --shard 1/1 --save-orders --allow-commands");
        let mut given = Vec::new();
        for line in lab.read("out/orders.jsonl").lines() {
            let saved: serde_json::Value = line.parse().unwrap();
            if saved["algorithm"] != "original" {
                given.push((saved["suite"].clone(), saved["members"].clone()));
            }
        }
        given.dedup();
        assert!(given.windows(2).all(|pair| pair[0].0 != pair[1].0));
        of_seeds.push(given);
    }
    assert_ne!(of_seeds[0], of_seeds[1]);
}

/// Each build lists its one failing test first, and no test fails twice. The names are in the
/// order of the failures, too. No history can predict them.
#[test]
fn a_listing_that_knows_the_future() {
    let lab = Lab::new();
    let mut builds = String::from("build,test,verdict,duration\n");
    for build in 0..60 {
        for test in (build..60).chain(0..build) {
            let verdict = if test == build { "failed" } else { "passed" };
            builds += &format!("{build},t{test:02},{verdict},1\n");
        }
    }
    lab.write("builds.csv", builds);
    let algorithms = "algorithm = [{ kind = 'quickest' }, { kind = 'original' }]";
    let subject = "subject = [{ name = 'ci', history = 'builds.csv' }]";
    lab.write(
        "s.toml",
        format!("{algorithms}\n{subject}\n{REPLAY}{ONE_FIGURE}"),
    );
    lab.run("run s.toml --out out");
    let runs = lab.rows("out/runs.csv");
    let mean = |name: &str| {
        let own = runs.iter().filter(|run| run["algorithm"] == name);
        own.map(|run| number(run, "apfd")).sum::<f64>() / 60.0
    };
    assert!(mean("original") > 0.99);
    assert!((0.35..0.65).contains(&mean("quickest")));
}

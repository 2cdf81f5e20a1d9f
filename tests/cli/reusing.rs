use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use forerun::laboratory::{Event, RunOptions, run};
use forerun::model::Rng;

use crate::lab::{Lab, ONE_FIGURE, SPEC};

const RUN: &str = "run study.toml --out out";

#[test]
fn only_the_missing_rows_are_computed() {
    let lab = Lab::with_subject(SPEC);
    lab.run(RUN);
    let timings = lab.read("out/timings.csv");
    lab.write(
        "study.toml",
        lab.read("study.toml")
            + "[[claim]]\ntext = 'It wins'\nkind = 'best'\nalgorithms = 'additional'\n",
    );
    lab.edit(
        "study.toml",
        "kind = \"random\"",
        "kind = 'random'\nlabel = 'Luck'",
    );
    assert!(lab.run(RUN).err.contains("Reused 48 of 48 runs"));
    // A measured time never repeats.
    assert_eq!(lab.read("out/timings.csv"), timings);
    lab.edit(
        "study.toml",
        "[[algorithm]]",
        "[[algorithm]]\nkind = 'greedy'\n[[algorithm]]",
    );
    assert!(lab.run(RUN).err.contains("Reused 48 of 64 runs"));
    lab.edit("shop/statement.csv", ",0", ",1");
    assert!(lab.run(RUN).err.contains("Reused 32 of 64 runs"));
    assert!(
        lab.run(&format!("{RUN} --fresh"))
            .err
            .contains("Starting 64 runs")
    );
}

/// Whether the report is made again, which it is unless the run finds nothing to do.
fn makes_a_report(lab: &Lab) -> bool {
    let is_made = AtomicBool::new(false);
    let options = RunOptions {
        out: Some(lab.path("out")),
        ..RunOptions::default()
    };
    let observe = |event: Event| {
        is_made.fetch_or(matches!(event, Event::Step("Making the report")), Relaxed);
    };
    run(
        &lab.path("study.toml"),
        &Default::default(),
        &options,
        &observe,
    )
    .unwrap();
    is_made.into_inner()
}

#[test]
fn a_report_is_kept_only_while_it_is_whole_and_up_to_date() {
    let lab = Lab::with_subject(SPEC);
    assert!(makes_a_report(&lab));
    let whole = lab.files("out");
    lab.write("shop/notes.txt", "No reader opens this.");
    assert!(!makes_a_report(&lab));
    let changes: [&dyn Fn(); 4] = [
        &|| lab.write("out/tables/means.md", "edited"),
        &|| std::fs::remove_file(lab.path("out/report.html")).unwrap(),
        &|| lab.edit("out/runs.csv", "shop,", "shed,"),
        &|| _ = lab.run("report out --algorithms random"),
    ];
    for change in changes {
        change();
        assert!(makes_a_report(&lab));
        assert!(lab.files("out") == whole);
        assert!(!makes_a_report(&lab));
    }
}

#[test]
fn a_file_that_appears_where_a_reader_looks_is_seen() {
    let lab = Lab::with_subject("");
    let rest = "[[algorithm]]\nkind = 'original'\n[suites.all]\nmethod";
    let case = |name: &str| {
        format!("<testsuite><testcase name='{name}'><failure/></testcase></testsuite>")
    };
    lab.write("lists/statement.txt", "11 12 13\n12 14\n15\n");
    lab.write("builds/1/a.xml", case("a"));
    lab.write("builds/2/a.xml", case("a"));
    for (subject, method, file, text) in [
        (
            "path = 'lists/statement.txt'",
            "whole",
            "lists/testList",
            "a\nb\nc\n".into(),
        ),
        ("history = 'builds'", "replay", "builds/2/b.xml", case("b")),
        ("history = 'builds'", "replay", "builds/3/a.xml", case("a")),
    ] {
        let spec = format!("[[subject]]\nname = 'it'\n{subject}\n{rest} = '{method}'{ONE_FIGURE}");
        lab.write("study.toml", spec);
        makes_a_report(&lab);
        assert!(!makes_a_report(&lab), "{file}");
        lab.write(file, text);
        assert!(makes_a_report(&lab), "{file}");
    }
}

#[test]
fn a_source_file_that_renames_a_test_is_seen() {
    let lab = Lab::with_subject(
        "subject = [{ name = 'ci', history = 'builds' }]\nsuites.all.method = 'replay'\nalgorithm = [{ kind = 'risk' }]",
    );
    for build in ["builds/1.xml", "builds/2.xml"] {
        let case = "<testcase classname='t.Api.TestX' name='test_a'><failure/></testcase>";
        lab.write(
            build,
            format!(
                "<testsuite name='pytest'>{case}<testcase classname='u' name='test_b'/></testsuite>"
            ),
        );
    }
    let run = format!("{RUN} --save-orders");
    lab.run(&run);
    assert!(lab.read("out/orders.jsonl").contains("t.py::Api::TestX"));
    lab.write("t/Api.py", "");
    lab.run(&run);
    assert!(lab.read("out/orders.jsonl").contains("t/Api.py::TestX"));
}

#[test]
fn timed_rows_are_reused_all_or_not_at_all() {
    let lab = Lab::with_subject(&format!("timing = true\n{SPEC}"));
    lab.run(RUN);
    assert!(lab.run(RUN).err.contains("Reused 48 of 48 runs"));
    lab.edit("study.toml", "count = 8", "count = 9");
    assert!(lab.run(RUN).err.contains("Starting 54 runs"));
}

#[test]
fn after_any_edits_the_bytes_are_those_of_a_fresh_run() {
    let switches = [
        ("study.toml", "seed = 5", "seed = 6"),
        ("study.toml", "count = 8", "count = 12"),
        ("study.toml", "repetitions = 1", "repetitions = 2"),
        ("study.toml", "\"additive\"", "\"cumulative\""),
        ("study.toml", "population = 7", "population = [7, 8]"),
        (
            "study.toml",
            "generations = 5",
            "groups.shop = { generations = 4 }",
        ),
        (
            "study.toml",
            "kind = \"random\"",
            "kind = 'greedy'\nname = 'random'",
        ),
        ("study.toml", "['apxc', 'apfd']", "['apfdc', 'apxc']"),
        (
            "study.toml",
            "[\"statement\", \"decision\"]",
            "['statement']",
        ),
        ("study.toml", "climbs = 3", "climbs = 4"),
        ("study.toml", "name = \"ranks\"", "name = 'order'"),
        ("shop/statement.csv", "\nt7,0", "\nt7,1"),
        ("shop/decision.csv", "\nt9,0", "\nt9,1"),
        ("shop/faults.csv", "\nt3,0", "\nt3,1"),
        ("shop/costs.csv", "t2,4", "t2,40"),
    ];
    let spec = SPEC.replace("count = 8", "count = 8\nrepetitions = 1");
    let lab = Lab::with_subject(&format!(
        "metrics = ['apxc', 'apfd']\n{spec}[landscape]\nclimbs = 3\n"
    ));
    let mut rng = Rng::named(1, &["edits"]);
    let mut reusing = 0;
    for _ in 0..30 {
        for _ in 0..=rng.below(2) {
            let (file, one, other) = switches[rng.below(switches.len())];
            let is_one = lab.read(file).contains(one) && !lab.read(file).contains(other);
            if is_one {
                lab.edit(file, one, other)
            } else {
                lab.edit(file, other, one)
            }
        }
        let orders = if rng.chance(0.3) { "--save-orders" } else { "" };
        reusing += usize::from(lab.run(&format!("{RUN} {orders}")).err.contains("Reused"));
        lab.run(&format!("run study.toml --out fresh --fresh {orders}"));
        lab.assert_same_files("out", "fresh");
    }
    assert!(reusing > 8, "{reusing}");
}

#[test]
fn new_questions_need_no_data() {
    let lab = Lab::with_subject(SPEC);
    lab.run(RUN);
    let runs = lab.read("out/runs.csv");
    std::fs::remove_dir_all(lab.path("shop")).unwrap();
    lab.write("more.toml", lab.read("study.toml") + "[[claim]]\ntext = 'It wins'\nkind = 'best'\nalgorithms = 'additional'\nthan = 'random'\n");
    assert!(
        lab.run("report out --spec more.toml")
            .out
            .starts_with("Holds")
    );
    assert_eq!(lab.read("out/runs.csv"), runs);
    lab.edit("more.toml", "population = 7", "population = 8");
    lab.refuses(
        "report out --spec more.toml",
        3,
        &["another setting", "forerun run"],
    );
}

#[test]
fn new_questions_are_refused_from_a_spec_whose_rows_would_differ() {
    let criteria = "criteria = [\"statement\", \"decision\"]";
    for subject in ["name = \"shop\"\npath", "each"] {
        let spec = SPEC.replace("name = \"shop\"\npath", subject);
        let lab = Lab::with_subject(&format!("metrics = ['apxc', 'napfd']\n{spec}"));
        lab.run(RUN);
        for (old, new, key) in [
            ("seed = 5", "seed = 6", "`seed`"),
            ("seed = 5", "", "`seed`"),
            ("seed = 5", "seed = 5\nbudget = 0.1", "`budget`"),
            ("'apxc', 'napfd'", "'napfd', 'apxc'", "`metrics`"),
            (criteria, "criteria = ['decision']", "`criteria`"),
            (criteria, "", "`criteria`"),
            (
                "[[subject]]",
                "[[subject]]\ncriteria = ['block']",
                "`criteria`",
            ),
            ("[[subject]]", "[[subject]]\ncosts = 'a.csv'", "`costs`"),
            ("[[subject]]", "[[subject]]\ngroup = 'large'", "`group`"),
            ("\"shop\"", "'shed'", "no such subject"),
        ] {
            lab.write("other.toml", lab.read("study.toml").replace(old, new));
            lab.refuses("report out --spec other.toml", 3, &[key, "forerun run"]);
        }
        lab.run("report out --spec study.toml");
        lab.write(
            "other.toml",
            format!("title = 'Only questions'{}", ONE_FIGURE),
        );
        lab.run("report out --spec other.toml");
    }
}

#[test]
fn new_questions_are_refused_from_a_spec_with_another_history() {
    let lab = Lab::with_subject("");
    let root = lab.path("").display().to_string();
    for file in ["ci/old.csv", "ci/new.csv"] {
        lab.write(file, "build,test,failed\n1,a,1\n1,b,0\n2,a,1\n2,b,0\n");
    }
    let rest = "[suites.builds]\nmethod = 'replay'\n[[algorithm]]\nkind = 'random'\n";
    for (subject, cause) in [
        ("name = 'ci'\nhistory = 'ci/old.csv'", "`history`"),
        ("each = 'c*'\nhistory = '{each}/old.csv'", "`history`"),
        ("each = './c*/'\nhistory = '{name}/old.csv'", "`history`"),
        (
            &format!("each = '{root}c*'\nhistory = '{{each}}/old.csv'"),
            "`history`",
        ),
        ("each = 'ci/old.*'", "no such subject"),
    ] {
        lab.write("study.toml", format!("[[subject]]\n{subject}\n{rest}"));
        lab.run(RUN);
        lab.run("report out --spec study.toml");
        lab.edit("study.toml", "/old.", "/new.");
        lab.refuses("report out --spec study.toml", 3, &[cause, "forerun run"]);
    }
}

#[test]
fn an_edited_or_moved_spec_finds_its_folder_and_no_absolute_path_is_stored() {
    let lab = Lab::with_subject(SPEC);
    let root = lab.path("").display().to_string();
    lab.edit(
        "study.toml",
        "path = \"shop\"",
        &format!("path = '{root}shop'"),
    );
    lab.edit(
        "shop/statement.csv",
        "test,e0",
        &format!("test,{root}cart.py:1"),
    );
    lab.run("run study.toml");
    lab.write(
        "moved/study.toml",
        format!("title = 'Another title'\n{}", lab.read("study.toml")),
    );
    std::fs::remove_file(lab.path("study.toml")).unwrap();
    assert!(lab.run("run moved/study.toml").err.contains("Reused 48"));
    for file in ["manifest.json", "report.html"] {
        assert!(
            !lab.read(&format!("results/study/{file}"))
                .contains(root.trim_matches('/')),
            "{file}"
        );
    }
}

#[test]
fn the_library_runs_twice_in_one_process() {
    let lab = Lab::with_subject(SPEC);
    for (threads, computed) in [(1, 48), (2, 0)] {
        let options = RunOptions {
            out: Some(lab.path("out")),
            threads: threads.try_into().ok(),
            ..RunOptions::default()
        };
        assert_eq!(
            run(
                &lab.path("study.toml"),
                &Default::default(),
                &options,
                &|_| {}
            )
            .unwrap()
            .computed,
            computed
        );
    }
}

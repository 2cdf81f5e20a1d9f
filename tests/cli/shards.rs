use crate::lab::{Lab, SPEC};

#[test]
fn merged_shards_have_the_bytes_of_one_run_even_if_some_are_empty() {
    let lab = Lab::with_subject(&format!(
        "{SPEC}[landscape]\nclimbs = 3\n[suites.all]\nmethod = 'whole'\nrepetitions = 2"
    ));
    lab.run("run study.toml --save-orders --out whole");
    for of in [1, 3, 22] {
        let folders: Vec<String> = (1..=of)
            .rev()
            .map(|shard| format!("{of}/{shard}"))
            .collect();
        for (folder, shard) in folders.iter().zip((1..=of).rev()) {
            lab.run(&format!(
                "run study.toml --save-orders --shard {shard}/{of} --out {folder}"
            ));
        }
        let sizes = folders
            .iter()
            .map(|folder| lab.rows(&format!("{folder}/runs.csv")).len());
        assert!(sizes.clone().max().unwrap() - sizes.clone().min().unwrap() <= 3);
        assert_eq!(sizes.clone().any(|size| size == 0), of == 22);
        lab.run(&format!("report {} --out merged-{of}", folders.join(" ")));
        lab.assert_same_files("whole", &format!("merged-{of}"));
    }
}

#[test]
fn missing_repeated_mismatched_and_damaged_shards_are_refused_by_name() {
    let lab = Lab::with_subject(SPEC);
    for (shard, folder) in [
        ("1/2", "one"),
        ("2/2", "two"),
        ("2/2", "again"),
        ("2/3", "third"),
    ] {
        lab.run(&format!("run study.toml --shard {shard} --out {folder}"));
    }
    lab.refuses(
        "run study.toml --shard 2/2 --out one",
        4,
        &["holds shard 1/2"],
    );
    lab.refuses("run study.toml --shard 0/2", 2, &["K from 1 to N"]);
    lab.edit("shop/statement.csv", ",0", ",1");
    lab.run("run study.toml --shard 2/2 --out stale");
    lab.refuses("report one", 4, &["missing: 2/2"]);
    lab.refuses("report one two again", 4, &["again: shard 2/2 is repeated"]);
    lab.refuses("report one third", 4, &["third: does not match one"]);
    lab.refuses(
        "report one stale",
        4,
        &["stale: does not match one", "statement.csv"],
    );
    lab.write("two/runs.csv", &lab.read("two/runs.csv")[..300]);
    lab.refuses("report one two", 4, &["runs.csv", "cut or edited"]);
    assert!(!lab.path("results").exists());
}

#[test]
fn a_finished_shard_is_run_again_only_if_it_is_stale_or_damaged() {
    let lab = Lab::with_subject(SPEC);
    let is_kept = || {
        lab.run("run study.toml --shard 1/2 --out one")
            .out
            .contains("finished already")
    };
    assert_eq!([is_kept(), is_kept()], [false, true]);
    lab.edit("study.toml", "seed = 5", "seed = 6");
    assert_eq!([is_kept(), is_kept()], [false, true]);
    lab.edit("one/runs.csv", "shop", "shed");
    assert!(!is_kept());
}

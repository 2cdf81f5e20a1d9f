use std::collections::BTreeSet;

use crate::lab::{Lab, ONE_FIGURE, Row, SPEC, number};

/// A spec's list of claims, each of which has its keys for its text.
fn listed(claims: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut text = String::from("claim = [\n");
    for claim in claims {
        text += &format!("{{ text = \"{0}\", {0} }},\n", claim.as_ref());
    }
    text + "]\n"
}

fn generated(name: &str, count: usize, coverage_factor: &str) -> String {
    format!(
        "[suites.{name}]\nmethod = 'controlled-random'\ncount = {count}\ntests = 20\n\
         requirement_factor = 1\ncoverage_factor = {coverage_factor}\n"
    )
}

/// Each entry is a kind, or a name, a colon and a kind.
fn algorithms(entries: &[&str]) -> String {
    let table = |entry: &&str| {
        let (name, kind) = entry.split_once(':').unwrap_or((entry, entry));
        format!("[[algorithm]]\nname = '{name}'\nkind = '{kind}'\n")
    };
    entries.iter().map(table).collect()
}

fn verdicts(lab: &Lab) -> Vec<String> {
    let rows = lab.rows("out/tables/claims.csv");
    rows.iter().map(|row| row["holds"].clone()).collect()
}

/// `additional` is far better than `random` here, and `twin` is `additional` under another name.
#[test]
fn each_kind_of_claim_has_each_verdict() {
    let cases = [
        "true: kind = 'better', algorithms = 'additional', than = 'random'",
        "false: kind = 'better', algorithms = 'random', than = 'additional'",
        "inconclusive: kind = 'better', algorithms = 'additional', than = 'twin'",
        "false: kind = 'better', algorithms = 'additional', than = 'twin', paired = false",
        "true: kind = 'better', algorithms = 'random', than = 'genetic', value = 'evaluations'",
        "true: kind = 'best', algorithms = 'additional'",
        "false: kind = 'best', algorithms = 'genetic'",
        "true: kind = 'worst', algorithms = 'random'",
        "false: kind = 'worst', algorithms = 'genetic'",
        "true: kind = 'close', algorithms = 'twin', than = 'additional', margin = 0.001",
        "false: kind = 'close', algorithms = 'twin', than = 'random'",
        "true: kind = 'close', algorithms = 'twin', than = 'random', margin = 0.5",
        "true: kind = 'alike', algorithms = ['twin', 'additional']",
        "false: kind = 'alike', algorithms = ['twin', 'random'], margin = 0.5",
        "true: kind = 'all-differ', except = [['twin', 'additional']]",
        "false: kind = 'all-differ'",
        "false: kind = 'all-differ', except = [['twin', 'additional'], ['twin', 'random']]",
        "true: kind = 'varies-more', algorithms = 'random', than = 'additional'",
        "false: kind = 'varies-more', algorithms = 'additional', than = 'random'",
        "false: kind = 'varies-more', algorithms = 'additional', than = 'twin', factor = 2",
        "inconclusive: kind = 'varies-more', algorithms = 'additional', than = 'twin'",
        "true: kind = 'same-ranking', across = 'criterion'",
    ];
    let claims = cases.map(|case| case.split_once(": ").unwrap());
    let written = listed(claims.map(|(_, claim)| claim));
    let spec = SPEC
        .replace("additive", "cumulative")
        .replace("count = 8", "count = 40");
    let variant = "[[algorithm]]\nkind = 'additional'\nname = 'stand-in'\n[[variant]]\nname = 'v'\nreplace = { random = 'stand-in' }";
    let lab = Lab::with_subject(&format!(
        "{written}{spec}[[algorithm]]\nkind = 'additional'\nname = 'twin'\n{variant}"
    ));
    let printed = lab.run("run study.toml --out out").out;
    let verdicts = lab.rows("out/tables/claims.csv");
    assert_eq!(verdicts.len(), claims.len());
    for (((holds, _), verdict), line) in claims.iter().zip(verdicts).zip(printed.lines()) {
        assert_eq!(verdict["holds"], *holds, "{verdict:?}");
        let word = match *holds {
            "true" => "Holds",
            "false" => "Does not hold",
            _ => "Inconclusive",
        };
        assert!(line.starts_with(word), "{line}");
        assert!(line.contains("% interval") && verdict["evidence"].contains("% interval"));
    }
    let varied = &lab.rows("out/tables/variants.csv")[0];
    assert_eq!(
        [&varied["holds"], &varied["changed"]],
        ["inconclusive", "true"]
    );

    lab.run("report out --algorithms twin,genetic --out part");
    assert_eq!(lab.rows("part/tables/claims.csv")[0]["holds"], "untested");
}

#[test]
fn claims_across_a_dimension_and_on_cost_can_hold_and_can_fail() {
    let lab = Lab::new();
    // `original` has the best order under one criterion, and `quickest` under the other.
    lab.write("shop/statement.csv", "test,a\nfirst,1\nsecond,0\nthird,0\n");
    lab.write(
        "shop/decision.csv",
        "test,a,b,c\nfirst,0,0,0\nsecond,0,0,0\nthird,1,1,1\n",
    );
    lab.write("shop/costs.csv", "test,cost\nfirst,3\nsecond,2\nthird,1\n");
    lab.write("suites.txt", "first second third\nfirst third\n".repeat(5));
    let spec = r#"criteria = ["statement", "decision"]
        subject = [{ name = "shop", path = "shop" }]
        suites.listed = { method = "listed", file = "suites.txt" }
        algorithm = [{ kind = "original" }, { kind = "quickest" }, { kind = "greedy" }]
        figure = [{ name = "ranks", kind = "critical-difference" }]
        claim = [
            { text = "a", kind = "same-ranking", across = "criterion" },
            { text = "b", kind = "lead-shrinks", algorithms = "original", than = "quickest", across = "criterion" },
            { text = "c", kind = "lead-shrinks", algorithms = "quickest", than = "original", across = "criterion" },
            { text = "d", kind = "size-drives-time", value = "evaluations", where = { algorithm = "greedy" } },
        ]"#;
    lab.write("study.toml", spec);
    lab.run("run study.toml --out out");
    let verdicts = lab.rows("out/tables/claims.csv");
    assert_eq!(
        Vec::from_iter(verdicts.iter().map(|verdict| &verdict["holds"])),
        ["false", "true", "false", "true"]
    );
    assert!(
        verdicts[3]["evidence"].contains("tests^1.0 × elements^0.0"),
        "{verdicts:?}"
    );
}

/// A claim of each kind about `a` and `b`.
const ABOUT_TWO: [&str; 9] = [
    "kind = 'better', algorithms = 'a', than = 'b'",
    "kind = 'best', algorithms = 'a', than = 'b'",
    "kind = 'worst', algorithms = 'a', than = 'b'",
    "kind = 'close', algorithms = 'a', than = 'b'",
    "kind = 'alike', algorithms = ['a', 'b']",
    "kind = 'varies-more', algorithms = 'a', than = 'b'",
    "kind = 'lead-shrinks', algorithms = 'a', than = 'b', across = 'coverage_factor'",
    "kind = 'all-differ', where = { algorithm = ['a', 'b'] }",
    "kind = 'same-ranking', across = 'coverage_factor', where = { algorithm = ['a', 'b'] }",
];

#[test]
fn two_copies_of_a_random_order_get_no_verdict_from_a_few_suites() {
    for (count, expected) in [(3, "untested"), (8, "inconclusive")] {
        let (lab, suites) = (Lab::new(), generated("g", count, "[0.1, 0.15]"));
        let copies = algorithms(&["a:random", "b:random"]);
        lab.write("s.toml", listed(ABOUT_TWO) + &suites + &copies + ONE_FIGURE);
        lab.run("run s.toml --out out");
        assert_eq!(verdicts(&lab), [expected; ABOUT_TWO.len()]);
    }
}

#[test]
fn no_finding_changes_with_an_algorithm_that_its_claim_does_not_name() {
    let both_readings = ABOUT_TWO.map(|claim| [claim.into(), format!("{claim}, paired = false")]);
    let claims = listed(both_readings.as_flattened());
    let mut seen = BTreeSet::new();
    for (seed, kind) in (1..=6).zip(["additional", "greedy", "random"].iter().cycle()) {
        let (lab, a) = (Lab::new(), format!("a:{kind}"));
        let suites = generated("g", 3 + 2 * seed, "[0.1, 0.3]");
        let findings = |top: &str, entries: &[&str]| {
            let rest = algorithms(entries) + ONE_FIGURE;
            lab.write(
                "s.toml",
                format!("seed = {seed}\n{top}\n{claims}{suites}{rest}"),
            );
            lab.run("run s.toml --out out");
            ["claims", "evidence"].map(|table| lab.read(&format!("out/tables/{table}.csv")))
        };
        let crowd = ["original", &a, "c:random", "b:random", "hill-climbing"];
        assert_eq!(
            findings("", &[&a, "b:random"]),
            findings("control = 'c'", &crowd)
        );
        seen.extend(verdicts(&lab));
    }
    assert_eq!(seen.len(), 4, "{seen:?}");
}

#[test]
fn lsd_pools_the_algorithms_that_a_claim_lists() {
    let claim = "kind = 'alike', algorithms = ['additional', 'genetic'], paired = false";
    let of_three =
        format!("{claim}, where = {{ algorithm = ['additional', 'genetic', 'random'] }}");
    let lab = Lab::with_subject(&(listed([claim, &of_three]) + SPEC));
    let p = |table: &str, is_wanted: fn(&Row) -> bool| {
        let rows = lab.rows(&format!("out/tables/{table}.csv")).into_iter();
        Vec::from_iter(rows.filter(is_wanted).map(|row| number(&row, "p")))
    };
    let of_the_pair = || {
        p("lsd", |row| {
            row["a"] == "additional" && row["b"] == "genetic"
        })[0]
    };
    lab.run("run study.toml --out out");
    let (claimed, pooled) = (
        p("evidence", |row| row["judged"] == "as written"),
        of_the_pair(),
    );
    lab.run("report out --algorithms additional,genetic");
    assert_eq!(claimed, [of_the_pair(), pooled]);
    assert_ne!(claimed[0], claimed[1]);
}

/// Each `suites` value has its own random streams, so it is one more trial.
#[test]
fn a_copy_of_a_random_order_wins_no_more_often_than_chance_allows() {
    let kinds = ["better", "best", "varies-more"];
    let (mut held, mut trials) = ([0; 3], 0);
    for seed in 1..=8 {
        let (lab, mut claims, mut suites) = (Lab::new(), Vec::new(), String::new());
        for trial in 0..50 {
            suites += &generated(&format!("g{trial}"), 6 + trial % 20, "0.15");
            claims.extend(kinds.map(|kind| {
                format!("kind = '{kind}', algorithms = 'a', where = {{ suites = 'g{trial}' }}")
            }));
            trials += 1;
        }
        let rest = algorithms(&["a:random", "b:random"]) + ONE_FIGURE + "where.suites = 'g0'";
        lab.write(
            "s.toml",
            format!("seed = {seed}\n{}{suites}{rest}", listed(claims)),
        );
        lab.run("run s.toml --out out");
        for (position, verdict) in verdicts(&lab).iter().enumerate() {
            assert_ne!(verdict, "untested");
            held[position % kinds.len()] += usize::from(verdict == "true");
        }
    }
    // At a rate of 2.5%, 400 trials have over 18 such verdicts less than once in a hundred times.
    assert!(
        trials == 400 && held.iter().all(|held| (1..=18).contains(held)),
        "{held:?}"
    );
}

#[test]
fn a_difference_and_its_interval_follow_from_the_rows() {
    let claims = listed([ABOUT_TWO[0], ABOUT_TWO[4]]);
    let (lab, entries) = (Lab::new(), algorithms(&["a:additional", "b:random"]));
    lab.write(
        "s.toml",
        claims + &generated("g", 10, "0.15") + &entries + ONE_FIGURE,
    );
    lab.run("run s.toml --out out");
    let runs = lab.rows("out/runs.csv");
    let of = |name| runs.iter().filter(move |run| run["algorithm"] == name);
    let lead = |(a, b)| number(a, "apxc") - number(b, "apxc");
    let leads = Vec::from_iter(of("a").zip(of("b")).map(lead));
    let mean = leads.iter().sum::<f64>() / 10.0;
    let error = (leads.iter().map(|lead| (lead - mean).powi(2)).sum::<f64>() / 90.0).sqrt();
    let evidence = lab.rows("out/tables/evidence.csv");
    // Student's quantiles at nine degrees of freedom.
    for (row, level, t) in [
        (&evidence[0], 0.95, 2.262157),
        (&evidence[1], 0.9, 1.833113),
    ] {
        let expected = [mean, mean - t * error, mean + t * error, level];
        for (column, expected) in ["difference", "low", "high", "level"].iter().zip(expected) {
            assert!(
                (number(row, column) - expected).abs() < 1e-6,
                "{column}: {row:?}"
            );
        }
    }
}

#[test]
fn a_margin_is_not_negative_and_no_algorithm_is_alike_alone() {
    for (keys, phrase) in [
        (
            "algorithms = ['random', 'genetic'], margin = -0.1",
            "from 0 on",
        ),
        ("algorithms = ['random', 'random']", "at least two"),
    ] {
        let lab = Lab::with_subject(&(listed([format!("kind = 'alike', {keys}")]) + SPEC));
        lab.refuses("run study.toml", 3, &[phrase]);
    }
}

/// Runs `s.toml`. Gives each algorithm's letters, and how many dots the rank diagram has.
fn letters_and_dots(lab: &Lab) -> (String, usize) {
    lab.run("run s.toml --out out");
    let diagram = lab.read("out/figures/ranks.svg");
    if !lab.path("out/tables/letters.csv").exists() {
        assert!(diagram.contains("Not drawn") && !diagram.contains("<polyline"));
        return (String::new(), 0);
    }
    let rows = lab.rows("out/tables/letters.csv");
    let letters = Vec::from_iter(rows.iter().map(|row| row["letters"].as_str()));
    (letters.join(" "), diagram.matches("<circle").count())
}

#[test]
fn letters_and_diagrams_show_nothing_where_no_sample_could_be_significant() {
    let entries = algorithms(&["additional", "twin:additional", "random"]) + ONE_FIGURE;
    for (count, letters, dots) in [(6, "", 0), (7, "a a b", 2)] {
        let lab = Lab::new();
        lab.write("s.toml", generated("g", count, "0.15") + &entries);
        assert_eq!(letters_and_dots(&lab), (letters.into(), dots));
    }
}

#[test]
fn letters_and_diagrams_repeat_what_a_claim_found() {
    let lab = Lab::new();
    // Each suite is two tests, of which one covers. `quickest` has that one first on the ten
    // suites with `x`, and `original` on the two with `y`. `greedy` always does.
    lab.write("shop/statement.csv", "test,e\nidle,0\nx,1\ny,1\n");
    lab.write("shop/costs.csv", "test,cost\nidle,2\nx,1\ny,3\n");
    lab.write("suites.txt", "idle x\n".repeat(10) + &"y idle\n".repeat(2));
    let data = "subject = [{ name = 'shop', path = 'shop' }]\n\
        suites.listed = { method = 'listed', file = 'suites.txt' }\n";
    let entries = algorithms(&["quickest", "original", "greedy"]) + ONE_FIGURE;
    let shown = |claims: &[&str]| {
        lab.write("s.toml", listed(claims) + data + &entries);
        letters_and_dots(&lab)
    };
    // The pair has p = 0.039, which does not survive a correction for all three pairs.
    let better = "kind = 'better', algorithms = 'quickest', than = 'original'";
    let alike = "kind = 'all-differ', margin = 1, except = [['quickest', 'original'], ['quickest', 'greedy']]";
    assert_eq!(shown(&[]), ("ab b a".into(), 4));
    assert_eq!(shown(&[better]), ("a b a".into(), 2));
    assert_eq!(shown(&[better, alike]), (String::new(), 0));
    assert_eq!(verdicts(&lab), ["true", "true"]);
    let close = "kind = 'close', algorithms = 'quickest', than = 'original'";
    assert_eq!(shown(&[close]), ("a b a".into(), 2));
    assert_eq!(verdicts(&lab), ["false"]);
}

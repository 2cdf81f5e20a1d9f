use crate::lab::{Lab, SPEC};

/// `additional` is far better than `random` here, and `twin` is `additional` under another name.
#[test]
fn each_kind_of_claim_can_hold_and_can_fail() {
    let claims = [
        (
            true,
            "kind = 'better', algorithms = 'additional', than = 'random'",
        ),
        (
            false,
            "kind = 'better', algorithms = 'random', than = 'additional'",
        ),
        (
            false,
            "kind = 'better', algorithms = 'additional', than = 'twin'",
        ),
        (
            true,
            "kind = 'better', algorithms = 'additional', than = 'random', paired = true",
        ),
        (
            true,
            "kind = 'better', algorithms = 'random', than = 'genetic', value = 'evaluations'",
        ),
        (true, "kind = 'best', algorithms = 'additional'"),
        (false, "kind = 'best', algorithms = 'genetic'"),
        (true, "kind = 'worst', algorithms = 'random'"),
        (false, "kind = 'worst', algorithms = 'genetic'"),
        (
            true,
            "kind = 'close', algorithms = 'twin', than = 'additional', margin = 0.001",
        ),
        (
            false,
            "kind = 'close', algorithms = 'twin', than = 'random', margin = 0.001",
        ),
        (true, "kind = 'alike', algorithms = ['twin', 'additional']"),
        (false, "kind = 'alike', algorithms = ['twin', 'random']"),
        (
            true,
            "kind = 'all-differ', except = [['twin', 'additional']]",
        ),
        (false, "kind = 'all-differ'"),
        (
            false,
            "kind = 'all-differ', except = [['twin', 'additional'], ['twin', 'random']]",
        ),
        (
            true,
            "kind = 'varies-more', algorithms = 'random', than = 'additional'",
        ),
        (
            false,
            "kind = 'varies-more', algorithms = 'additional', than = 'random'",
        ),
        (true, "kind = 'same-ranking', across = 'criterion'"),
    ];
    let written: String = claims
        .iter()
        .map(|(_, claim)| format!("{{ text = \"{claim}\", {claim} }},\n"))
        .collect();
    let spec = SPEC
        .replace("additive", "cumulative")
        .replace("count = 8", "count = 40");
    let variant = "[[algorithm]]\nkind = 'additional'\nname = 'stand-in'\n[[variant]]\nname = 'v'\nreplace = { random = 'stand-in' }";
    let lab = Lab::with_subject(&format!(
        "claim = [{written}]\n{spec}[[algorithm]]\nkind = 'additional'\nname = 'twin'\n{variant}"
    ));
    let printed = lab.run("run study.toml --out out").out;
    let verdicts = lab.rows("out/tables/claims.csv");
    assert_eq!(verdicts.len(), claims.len());
    for (((holds, _), verdict), line) in claims.iter().zip(verdicts).zip(printed.lines()) {
        assert_eq!(verdict["holds"], holds.to_string(), "{verdict:?}");
        assert!(
            line.starts_with(if *holds { "Holds" } else { "Does not hold" }),
            "{line}"
        );
    }
    let varied = &lab.rows("out/tables/variants.csv")[0];
    assert_eq!([&varied["holds"], &varied["changed"]], ["false", "true"]);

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

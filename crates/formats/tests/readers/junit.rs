//! scripts/make-junit-fixtures.sh makes these reports with the real runners.

use forerun_formats::{Log, Report, test_results};
use forerun_model::Verdict::{Failed, Passed, Skipped};

use crate::fixture;

/// The runner, and what users call its slow test when no coverage has named it.
const RUNNERS: [(&str, &str); 8] = [
    ("pytest", "ci/linux/tests/test_cart.py::test_slow"),
    ("surefire", "shop.CartTest#slow"),
    ("gradle", "shop.CartTest#slow"),
    ("console", "shop.CartTest#slow"),
    ("vitest", "test/cart.test.js::cart > slow"),
    ("jest", "cart slow"),
    ("nextest", "shop cart::slow"),
    ("ctest", "slow"),
];

fn results(runner: &str, known: &[&str]) -> Vec<forerun_formats::TestResult> {
    let report = Report::read(&[fixture(&format!("junit/{runner}"))], &mut Log::default()).unwrap();
    test_results(
        &report,
        &Vec::from_iter(known.iter().map(|&name| name.to_owned())),
    )
    .unwrap()
}

#[test]
fn every_runners_cases_have_their_names_times_and_verdicts() {
    for (runner, slow) in RUNNERS {
        let results = results(runner, &[]);
        let find = |word: &str| results.iter().find(|result| result.name.contains(word));
        assert_eq!(find("slow").unwrap().name, slow);
        assert!(
            (1.1..9.0).contains(&find("slow").unwrap().seconds.unwrap()),
            "{runner}"
        );
        assert_eq!(
            ["slow", "rate", "fails"].map(|word| find(word).unwrap().verdict),
            [Passed, Passed, Failed],
            "{runner}"
        );
        assert_eq!(
            find("parked").map(|result| result.verdict),
            (runner != "nextest").then_some(Skipped),
            "{runner}"
        );
        assert!(runner == "pytest" || results.iter().all(|result| !result.name.contains(".py")));
    }
}

#[test]
fn the_known_tests_choose_the_naming() {
    let names = |runner, known: &[&str]| {
        let mut names =
            Vec::from_iter(results(runner, known).into_iter().map(|result| result.name));
        names.sort();
        names
    };
    let pytest = names("pytest", &["tests/test_cart.py::test_slow"]);
    assert_eq!(
        pytest[..2],
        ["tests/rate.txt::rate.txt", "tests/test_cart.py::test_fails"]
    );
    assert_eq!(
        names("gradle", &["shop.CartTest"]),
        ["shop.CartTest", "shop.TaxTest"]
    );
    assert_eq!(
        names("surefire", &["shop.CartTest.slow"])[3],
        "shop.TaxTest.rate"
    );
    assert!(names("console", &["shop/TaxTest/rate"]).contains(&"shop/TaxTest/rate".into()));
    assert_eq!(
        names("vitest", &["test/tax.test.js"]),
        ["test/cart.test.js", "test/tax.test.js"]
    );
}

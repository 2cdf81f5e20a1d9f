//! From cases to the results of tests.

use std::collections::HashSet;

use forerun_model::Verdict;
use forerun_wording::quoted;
use indexmap::IndexMap;

use super::case::Case;
use super::namer::{Namer, Naming};
use super::namesakes;
use super::report::Report;
use crate::error::{InFile, Problem, Result, ambiguous};
use crate::spelling::check_test_name;
use crate::times::{sum_of_times, time_of_a_zero};

/// One test's cases, taken together.
#[derive(Clone, Debug, PartialEq)]
pub struct TestResult {
    /// The test's name.
    pub name: String,
    /// It has failed if any of its cases has.
    pub verdict: Verdict,
    /// The sum of its cases' times, which is above zero. `None` if none has a time.
    pub seconds: Option<f64>,
}

/// The report's tests, under the naming that matches most of the `known` ones.
pub fn test_results(report: &Report, known: &[String]) -> Result<Vec<TestResult>> {
    Ok(Tests::of(report, known, NamesFrom::EarlierRuns)?.with_zeros_raised(report))
}

/// Where the known names are from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NamesFrom {
    /// Coverage has one test for each name, so the cases of a known name are added up.
    Coverage,
    /// A known name may since have come to stand for several tests, which stay apart.
    EarlierRuns,
}

pub struct Tests {
    /// Their times may still be zero.
    pub results: Vec<TestResult>,
    /// The names that were made longer to tell tests apart.
    pub namesakes: Vec<String>,
}

impl Tests {
    pub fn of(report: &Report, known: &[String], source: NamesFrom) -> Result<Self> {
        let namer = Namer::new(report, known);
        let groups = cases_by_name(report, &namer);
        let claimed: HashSet<&str> = groups.keys().map(String::as_str).collect();
        let mut results = IndexMap::new();
        let mut lengthened = Vec::new();
        for (written, cases) in &groups {
            check_same_class(cases, &namer).in_file(&report.path)?;
            // pytest's ids are exact, and two of them may differ only in what a key leaves out.
            let is_exact = namer.naming(cases[0]) == Naming::Pytest;
            let respelled = namer.known.find(written);
            let respelled = respelled.filter(|known| !is_exact && !claimed.contains(known));
            let name = respelled.unwrap_or(written);
            let is_settled = namer.known.has(name) && (is_exact || source == NamesFrom::Coverage);
            if is_settled || namer.unites_cases() {
                for case in cases {
                    add(&mut results, name, case).in_file(&report.path)?;
                }
                continue;
            }
            for (own, case) in namesakes::names(cases, name, &namer.known)
                .into_iter()
                .zip(cases)
            {
                add(&mut results, &own, case).in_file(&report.path)?;
                lengthened.extend((own != name).then_some(own));
            }
        }
        Ok(Self {
            results: results.into_values().collect(),
            namesakes: lengthened,
        })
    }

    pub fn with_zeros_raised(mut self, report: &Report) -> Vec<TestResult> {
        let least = time_of_a_zero(report.cases.iter().filter_map(|case| case.seconds));
        for result in self.results.iter_mut().filter(|it| it.seconds == Some(0.0)) {
            result.seconds = Some(least);
        }
        self.results
    }
}

/// In order of first appearance.
fn cases_by_name<'a>(report: &'a Report, namer: &Namer) -> IndexMap<String, Vec<&'a Case>> {
    let mut groups: IndexMap<String, Vec<&Case>> = IndexMap::new();
    for case in &report.cases {
        if let Some(name) = namer.name(case) {
            groups.entry(name).or_default().push(case);
        }
    }
    groups
}

fn check_same_class(cases: &[&Case], namer: &Namer) -> Result<(), Problem> {
    let other = cases.iter().find(|case| case.class != cases[0].class);
    match other.filter(|_| namer.leaves_out_class()) {
        None => Ok(()),
        Some(other) => Err(ambiguous!(
            "both {} and {} have a test {}, and the other inputs name it without a class: put the \
             classes into their names",
            quoted(&cases[0].class),
            quoted(&other.class),
            quoted(&other.name)
        )),
    }
}

fn add(results: &mut IndexMap<String, TestResult>, name: &str, case: &Case) -> Result<(), Problem> {
    let name = check_test_name(name.as_bytes())?;
    let result = results.entry(name.into()).or_insert_with(|| TestResult {
        name: name.into(),
        verdict: case.verdict,
        seconds: None,
    });
    result.verdict = result.verdict.max(case.verdict);
    result.seconds = sum_of_times(result.seconds, case.seconds);
    Ok(())
}

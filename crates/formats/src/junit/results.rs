//! From cases to the results of tests.

use std::collections::{HashMap, HashSet};

use forerun_model::Verdict;
use forerun_wording::quoted;

use super::case::Case;
use super::namesakes;
use super::naming::{Namer, Naming};
use super::report::Report;
use crate::error::{InFile, Problem, Result, ambiguous};
use crate::rounding::time_of_a_zero;
use crate::spelling::check_test_name;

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
        let claimed: HashSet<&str> = groups.iter().map(|(name, _)| name.as_str()).collect();
        let mut results = Results::default();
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
                    results.add(name, case).in_file(&report.path)?;
                }
                continue;
            }
            for (own, case) in namesakes::names(cases, name, &namer.known)
                .into_iter()
                .zip(cases)
            {
                results.add(&own, case).in_file(&report.path)?;
                lengthened.extend((own != name).then_some(own));
            }
        }
        Ok(Self {
            results: results.list,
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
fn cases_by_name<'a>(report: &'a Report, namer: &Namer) -> Vec<(String, Vec<&'a Case>)> {
    let mut groups: Vec<(String, Vec<&Case>)> = Vec::new();
    let mut positions = HashMap::new();
    for case in &report.cases {
        let Some(name) = namer.name(case) else {
            continue;
        };
        let position = *positions.entry(name.clone()).or_insert(groups.len());
        match groups.get_mut(position) {
            Some((_, cases)) => cases.push(case),
            None => groups.push((name, vec![case])),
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

#[derive(Default)]
struct Results {
    list: Vec<TestResult>,
    positions: HashMap<String, usize>,
}

impl Results {
    fn add(&mut self, name: &str, case: &Case) -> Result<(), Problem> {
        let Some(&position) = self.positions.get(name) else {
            self.positions.insert(name.to_owned(), self.list.len());
            self.list.push(TestResult {
                name: check_test_name(name.as_bytes())?.to_owned(),
                verdict: case.verdict,
                seconds: case.seconds,
            });
            return Ok(());
        };
        let result = &mut self.list[position];
        result.verdict = result.verdict.max(case.verdict);
        result.seconds = [result.seconds, case.seconds]
            .into_iter()
            .flatten()
            .reduce(|a, b| (a + b).min(f64::MAX));
        Ok(())
    }
}

//! Decides what must run again, to tell whether forerun's order made a test fail.

use std::collections::{HashMap, HashSet};

use forerun_formats::TestResult;
use forerun_model::Verdict;

use crate::planner::ByRisk;

/// A check may spend this long on the tests that come before the failing test's file.
const ALLOWANCE_SECONDS: f64 = 1.0;
/// What a test is taken to cost whose time is not known.
const UNKNOWN_SECONDS: f64 = 0.3;

/// A test that failed after it was moved, and a cheap run that may clear the order of blame.
pub struct Suspect {
    pub test: String,
    pub file: String,
    /// It and the tests of its file before it, and as many more as are cheap, nearest first.
    pub check: Vec<String>,
    /// Whether the check has every test that the runner's own order puts before it.
    pub is_conclusive: bool,
}

pub fn failed(results: &[TestResult]) -> HashSet<&String> {
    results
        .iter()
        .filter(|result| result.verdict == Verdict::Failed)
        .map(|result| &result.name)
        .collect()
}

/// Each test's seconds in this run, or else those that were expected.
pub fn times<'a>(planner: &'a ByRisk, results: &'a [TestResult]) -> HashMap<&'a String, f64> {
    let expected = planner
        .seconds
        .iter()
        .map(|(test, &seconds)| (test, seconds));
    let measured = results
        .iter()
        .filter_map(|result| Some((&result.name, result.seconds?)));
    expected.chain(measured).collect()
}

/// `None` if the order cannot be to blame: no test failed, or one did with the same tests before it
/// as in the runner's own order.
pub fn suspect(planner: &ByRisk, results: &[TestResult]) -> Option<Suspect> {
    let offered: HashSet<&String> = planner.offered.as_ref()?.tests.iter().collect();
    let own: Vec<(&String, &String)> = planner
        .own
        .tests
        .iter()
        .zip(&planner.own.files)
        .filter(|(test, _)| offered.contains(test))
        .collect();
    let failed = failed(results);
    let position = own.iter().position(|(test, _)| failed.contains(test))?;
    if planner
        .chosen
        .iter()
        .take(position + 1)
        .eq(own[..=position].iter().map(|(test, _)| *test))
    {
        return None;
    }
    let (test, file) = own[position];
    let times = times(planner, results);
    let mut left = ALLOWANCE_SECONDS;
    let mut check = Vec::new();
    for &(earlier, its_file) in own[..=position].iter().rev() {
        if its_file != file {
            left -= times.get(earlier).unwrap_or(&UNKNOWN_SECONDS);
        }
        if its_file == file || left >= 0.0 {
            check.push(earlier.clone());
        }
    }
    Some(Suspect {
        test: test.clone(),
        file: file.clone(),
        is_conclusive: check.len() == position + 1,
        check,
    })
}

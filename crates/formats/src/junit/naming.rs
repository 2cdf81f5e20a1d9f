//! From cases to tests. Runners name their cases in many ways, and the known tests show which.

use std::collections::{HashMap, HashSet};

use forerun_model::{Verdict, is_source_file};

use super::pytest_ids::PytestIds;
use super::report::{Case, Report};
use crate::error::{InFile, Problem, Result, ambiguous};
use crate::spelling::{self, check_test_name};
use crate::wording::quoted;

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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Naming {
    Pytest,
    /// The class name, this text and the name.
    Class(&'static str),
    /// The same with the suite's name.
    Suite(&'static str),
    Name,
    /// `module.Class.test`, without parameters, as coverage.py's `dynamic_context` has it.
    Function,
    /// These three make one test of many cases.
    WholeClass,
    WholeFile,
    WholeSuite,
}

const GLUES: [&str; 5] = ["#", ".", "::", " ", " > "];

struct Namer<'a> {
    pytest: PytestIds<'a>,
    known: HashSet<&'a str>,
    /// `None` where two known tests have one key.
    known_by_key: HashMap<String, Option<&'a str>>,
}

/// The report's tests, under the naming that matches most of the `known` ones.
pub fn test_results(report: &Report, known: &[String]) -> Result<Vec<TestResult>> {
    let namer = Namer::new(report, known);
    let naming = namer.choose(report);
    let mut results: Vec<TestResult> = Vec::new();
    let mut first_cases: HashMap<String, (usize, &Case)> = HashMap::new();
    for case in &report.cases {
        let Some(name) = namer.name(case, naming) else {
            continue;
        };
        let name = name.replace(['\n', '\r'], " ");
        check_test_name(name.as_bytes()).in_file(&report.path)?;
        let &mut (position, first) = first_cases
            .entry(name.clone())
            .or_insert((results.len(), case));
        if position == results.len() {
            results.push(TestResult {
                name,
                verdict: case.verdict,
                seconds: case.seconds,
            });
            continue;
        }
        if naming == Naming::Name {
            check_same_class(first, case).in_file(&report.path)?;
        }
        let result = &mut results[position];
        result.verdict = result.verdict.max(case.verdict);
        result.seconds = [result.seconds, case.seconds]
            .into_iter()
            .flatten()
            .reduce(|a, b| (a + b).min(f64::MAX));
    }
    for result in results
        .iter_mut()
        .filter(|result| result.seconds == Some(0.0))
    {
        result.seconds = Some(report.least_time);
    }
    Ok(results)
}

fn check_same_class(one: &Case, other: &Case) -> Result<(), Problem> {
    if one.class == other.class {
        return Ok(());
    }
    Err(ambiguous!(
        "both {} and {} have a test {}, and the coverage names it without a class: put the \
         classes into the coverage's names",
        quoted(&one.class),
        quoted(&other.class),
        quoted(&one.name)
    ))
}

/// The naming that tells a runner's tests apart, where no known test shows another.
fn usual_naming(report: &Report) -> Naming {
    let all = |fits: fn(&Case) -> bool| report.cases.iter().all(fits);
    if report.is_from_pytest {
        Naming::Pytest
    } else if all(|case| case.class == case.name) {
        Naming::Name
    } else if all(|case| case.class.is_empty()) {
        Naming::Suite(".")
    } else if all(|case| is_source_file(&case.class)) {
        Naming::Class("::")
    } else if all(|case| {
        case.class == case.suite
            && !case.class.contains('.')
            && !case.class.contains(char::is_uppercase)
    }) {
        // As nextest prints a test: its binary, a space and its name.
        Naming::Class(" ")
    } else {
        Naming::Class("#")
    }
}

impl<'a> Namer<'a> {
    fn new(report: &Report, known: &'a [String]) -> Self {
        let mut known_by_key = HashMap::new();
        for test in known {
            known_by_key
                .entry(spelling::key(test))
                .and_modify(|test| *test = None)
                .or_insert(Some(test.as_str()));
        }
        let pytest = PytestIds::new(known, &report.cases, &report.path);
        Self {
            pytest,
            known: known.iter().map(String::as_str).collect(),
            known_by_key,
        }
    }

    fn choose(&self, report: &Report) -> Naming {
        const SAMPLED_CASES: usize = 2000;
        if self.pytest.knows_any(&report.cases) {
            return Naming::Pytest;
        }
        let mut namings = vec![usual_naming(report)];
        namings.extend(
            GLUES
                .map(Naming::Class)
                .into_iter()
                .chain(GLUES.map(Naming::Suite)),
        );
        namings.extend([
            Naming::Name,
            Naming::Function,
            Naming::WholeClass,
            Naming::WholeFile,
            Naming::WholeSuite,
        ]);
        let sample = report
            .cases
            .iter()
            .step_by(report.cases.len().div_ceil(SAMPLED_CASES).max(1));
        let fit = |&naming: &Naming| {
            let names: Vec<String> = sample
                .clone()
                .filter_map(|case| self.written_name(case, naming))
                .collect();
            let matching = names
                .iter()
                .filter(|name| self.known_test(name).is_some())
                .count();
            let exact = names
                .iter()
                .filter(|name| self.known.contains(name.as_str()))
                .count();
            std::cmp::Reverse((matching, exact))
        };
        namings.into_iter().min_by_key(fit).unwrap_or(Naming::Name)
    }

    fn known_test(&self, name: &str) -> Option<&'a str> {
        self.known
            .get(name)
            .copied()
            .or_else(|| *self.known_by_key.get(&spelling::key(name))?)
    }

    fn name(&self, case: &Case, naming: Naming) -> Option<String> {
        let name = self.written_name(case, naming)?;
        // pytest's ids are exact, and two of them may differ only in what a key leaves out.
        let known = self.known_test(&name).filter(|_| naming != Naming::Pytest);
        Some(known.map_or(name, str::to_owned))
    }

    fn written_name(&self, case: &Case, naming: Naming) -> Option<String> {
        // JUnit 5 ends a method's name in `()` in some reports, and not in others.
        let name = case
            .name
            .strip_suffix("()")
            .filter(|name| !name.contains(' '))
            .unwrap_or(&case.name);
        let after = |scope: &str, glue: &str| {
            if scope.is_empty() {
                name.to_owned()
            } else {
                format!("{scope}{glue}{name}")
            }
        };
        let written = match naming {
            Naming::Pytest => return self.pytest.id(case),
            Naming::Class(glue) => after(&case.class, glue),
            Naming::Suite(glue) => after(&case.suite, glue),
            Naming::Name => name.to_owned(),
            Naming::Function => self.function(case),
            Naming::WholeClass => case.class.clone(),
            Naming::WholeFile => case.file.clone(),
            Naming::WholeSuite => case.suite.clone(),
        };
        (!written.trim().is_empty()).then_some(written)
    }

    /// A module's name lacks the folders above its package, which its class name has.
    fn function(&self, case: &Case) -> String {
        let whole = format!(
            "{}.{}",
            case.class,
            case.name.split('[').next().unwrap_or_default()
        );
        let starts =
            std::iter::once(0).chain(case.class.match_indices('.').map(|(dot, _)| dot + 1));
        let known = starts
            .map(|start| &whole[start..])
            .find(|name| self.known.contains(name));
        known.unwrap_or(&whole).to_owned()
    }
}

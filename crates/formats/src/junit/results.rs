//! From cases to the results of tests.

use forerun_model::Verdict;
use forerun_wording::quoted;

use super::case::Case;
use super::namer::{Namer, Naming};
use super::namesakes;
use super::report::Report;
use crate::error::{InFile, Problem, Result, ambiguous};
use crate::firsts::Firsts;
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
        let (mut cases, firsts) = named_cases(report, &namer);
        let (mut renamed, mut lengthened) = (Vec::new(), Vec::new());
        let mut groups = Vec::from_iter((0..).zip(&cases).map(|(own, case)| (case.first, own)));
        groups.sort_unstable();
        for group in groups.chunk_by(|one, other| one.0 == other.0) {
            let members = || group.iter().map(|&(_, own): &(u32, u32)| own as usize);
            let written = &*cases[group[0].0 as usize].result.name;
            let case_of = |member: usize| &report.cases[cases[member].case as usize];
            let namesakes = &Vec::from_iter(members().map(case_of));
            check_same_class(namesakes, &namer).in_file(&report.path)?;
            // pytest's ids are exact, and two of them may differ only in what a key leaves out.
            let is_exact = namer.naming(namesakes[0]) == Naming::Pytest;
            let respelled = (!is_exact).then(|| namer.known.find(written)).flatten();
            let respelled =
                respelled.filter(|known| !firsts.has(known, &|at| &cases[at].result.name));
            let name = respelled.unwrap_or(written);
            let is_settled = namer.known.has(name) && (is_exact || source == NamesFrom::Coverage);
            let own_names = match is_settled || namer.unites_cases() {
                true => vec![name.to_owned(); group.len()],
                false => namesakes::names(namesakes, name, &namer.known),
            };
            for (member, own) in members().zip(own_names) {
                check_test_name(own.as_bytes()).in_file(&report.path)?;
                lengthened.extend((own != name).then(|| own.clone()));
                renamed.extend((own != written).then_some((member, own)));
            }
        }
        for (member, name) in renamed {
            cases[member].result.name = name;
        }
        cases.sort_unstable_by_key(|case| (case.first, case.case));
        Ok(Self {
            results: one_per_test(cases.into_iter().map(|case| case.result).collect()),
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

/// A case as a result under its written name.
struct NamedCase {
    result: TestResult,
    /// Its position in the report.
    case: u32,
    /// The position of the first named case that has its name.
    first: u32,
}

/// The cases that have a name, and where each name is first.
fn named_cases(report: &Report, namer: &Namer) -> (Vec<NamedCase>, Firsts) {
    let mut named: Vec<NamedCase> = Vec::with_capacity(report.cases.len());
    let mut firsts = Firsts::with_capacity(report.cases.len());
    for (position, case) in (0..).zip(&report.cases) {
        let Some(name) = namer.name(case) else {
            continue;
        };
        let first = firsts.find_or_add(&name, named.len(), &|at| &named[at].result.name);
        named.push(NamedCase {
            result: TestResult {
                name,
                verdict: case.verdict,
                seconds: case.seconds,
            },
            case: position,
            first: first as u32,
        });
    }
    (named, firsts)
}

fn check_same_class(cases: &[&Case], namer: &Namer) -> Result<(), Problem> {
    let other = cases
        .iter()
        .find(|case| case.place.class != cases[0].place.class);
    match other.filter(|_| namer.leaves_out_class()) {
        None => Ok(()),
        Some(other) => Err(ambiguous!(
            "both {} and {} have a test {}, and the other inputs name it without a class: put the \
             classes into their names",
            quoted(&cases[0].place.class),
            quoted(&other.place.class),
            quoted(&*other.name)
        )),
    }
}

/// One result for each name, with the worst verdict and the whole time of those that have it.
pub fn one_per_test(mut results: Vec<TestResult>) -> Vec<TestResult> {
    let (mut firsts, mut count) = (Firsts::with_capacity(results.len()), 0);
    // The tests so far are at the front.
    for position in 0..results.len() {
        let first = firsts.find_or_add(&results[position].name, count, &|at| &results[at].name);
        if first == count {
            results.swap(first, position);
            count += 1;
        } else {
            let TestResult {
                verdict, seconds, ..
            } = results[position];
            let test = &mut results[first];
            test.verdict = test.verdict.max(verdict);
            test.seconds = sum_of_times(test.seconds, seconds);
        }
    }
    results.truncate(count);
    results
}

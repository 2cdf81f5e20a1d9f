//! Faults as JUnit XML: a file or a folder for each mutant. The tests that fail there detect it.

use std::path::{Path, PathBuf};

use forerun_model::Verdict;
use forerun_wording::{counted, quoted, some_of};
use indexmap::{IndexMap, IndexSet};

use super::collector::Collector;
use super::options::Format;
use super::undetected::{Cause, Undetected};
use crate::error::{InFile, Problem, Result, invalid};
use crate::folders::{self, is_xml};
use crate::junit::{NamesFrom, Report, TestResult, Tests};
use crate::known_names::KnownNames;
use crate::known_tests::KnownTests;
use crate::mutant_folder::{self, is_diff};

/// With fewer mutants, a pattern that all of them show may be chance.
const TELLING_MUTANTS: usize = 3;

/// What all the reports together showed.
#[derive(Default)]
struct Tally {
    undetected: Undetected,
    /// How many mutants had tests that ran, and how many of those were killed.
    tested: usize,
    killed: usize,
    /// How many runs ended with their only failure.
    cut_short: usize,
    /// The mutants with which some known test has no result.
    partial: Vec<String>,
    kills_by_test: IndexMap<String, usize>,
    /// The tests that passed, and that the coverage lacks.
    unknown: IndexSet<String>,
    /// What the reports' own reader set aside.
    set_aside: IndexSet<String>,
}

pub fn read(folder: &Path, collector: &mut Collector) -> Result<()> {
    collector.formats.push(Format::Junit);
    let known = KnownNames::new(collector.known_tests);
    let (mutants, mut others) = mutant_folder::entries_with(folder, is_xml)?;
    others.retain(|entry| !is_diff(entry));
    let mut tally = Tally::default();
    for (mutant, path) in &mutants {
        let mut report = Report::read(std::slice::from_ref(path), collector.log)?;
        tally.set_aside.extend(report.set_aside.drain(..));
        let results = Tests::of(&report, collector.known_tests, NamesFrom::Coverage)?.results;
        let fault = collector.element(mutant.as_bytes()).in_file(path)?;
        let is_killed = tally.add(mutant, &results, &known, collector.known_tests);
        for result in &results {
            let is_killer = is_killed && result.verdict == Verdict::Failed;
            if is_killer || known.has(&result.name) {
                let test = collector.test(result.name.as_bytes()).in_file(path)?;
                collector
                    .cover(test, is_killer.then_some(fault).as_slice())
                    .in_file(path)?;
            }
        }
    }
    tally.check(collector).in_file(folder)?;
    tally.tell(folder, collector);
    let other = |entry: &PathBuf| format!("{} (no JUnit XML)", quoted(folders::name(entry)));
    collector.set_aside.extend(others.iter().map(other));
    Ok(())
}

impl Tally {
    /// Takes in one mutant's results, and returns whether its failing tests count.
    fn add(
        &mut self,
        mutant: &str,
        results: &[TestResult],
        known: &KnownNames,
        tests: &[String],
    ) -> bool {
        let ran = Vec::from_iter(results.iter().filter(|it| it.verdict != Verdict::Skipped));
        let failed = Vec::from_iter(ran.iter().filter(|it| it.verdict == Verdict::Failed));
        // A file or a class that cannot be loaded fails under its own name.
        let is_unloaded =
            |name: &str| !known.has(name) && tests.iter().any(|test| is_within(test, name));
        if ran.is_empty() || failed.iter().any(|result| is_unloaded(&result.name)) {
            self.undetected.add(Cause::NoStart, mutant);
            return false;
        }
        self.tested += 1;
        let mut named = 0;
        for result in results {
            if known.has(&result.name) {
                named += 1;
            } else if result.verdict != Verdict::Failed {
                self.unknown.insert(result.name.clone());
            }
        }
        if named < tests.len() {
            self.partial.push(mutant.into());
        }
        if failed.is_empty() {
            self.undetected.add(Cause::Survival, mutant);
            return false;
        }
        self.killed += 1;
        self.cut_short += usize::from(failed.len() == 1 && ran.last() == Some(failed[0]));
        for result in failed {
            *self.kills_by_test.entry(result.name.clone()).or_default() += 1;
        }
        true
    }

    fn check(&self, collector: &Collector) -> Result<(), Problem> {
        if let Some(example) = self.unknown.first().filter(|_| collector.test_count() == 0) {
            let known = KnownTests {
                tests: collector.known_tests,
                are_numbered: false,
            };
            return Err(known.no_match(example));
        }
        if self.killed == 0 {
            return Err(invalid!(
                "has no report in which a test fails: check that the tests run the mutated code"
            ));
        }
        let seems_to_stop = self.killed >= TELLING_MUTANTS && self.cut_short == self.killed;
        if seems_to_stop && collector.options.format.is_none() {
            return Err(invalid!(
                "each run ends at its first failure, so other failing tests are missing: run the tests \
                 without `-x` or `--bail`, or pass --faults-format junit if you did"
            ));
        }
        Ok(())
    }

    fn tell(self, folder: &Path, collector: &mut Collector) {
        collector.set_aside.extend(self.undetected.describe());
        if !self.unknown.is_empty() {
            let count = counted(self.unknown.len(), "test");
            collector
                .set_aside
                .push(format!("the passes of {count} that the coverage lacks"));
        }
        collector.set_aside.extend(self.set_aside);
        if !self.partial.is_empty() {
            let (count, names) = (
                counted(self.partial.len(), "mutant"),
                some_of(&self.partial),
            );
            let note = format!(
                "lacks some tests' results for {count}, so they are taken to pass: {names}"
            );
            collector.log.note(folder, note);
        }
        let mut always = self.kills_by_test;
        always.retain(|_, kills| *kills == self.tested);
        if self.tested >= TELLING_MUTANTS && !always.is_empty() {
            let names = some_of(&Vec::from_iter(always.keys()));
            let note = format!(
                "has tests that fail with every mutant, so check that they pass without one: {names}"
            );
            collector.log.note(folder, note);
        }
    }
}

fn is_within(test: &str, scope: &str) -> bool {
    test.strip_prefix(scope)
        .is_some_and(|rest| rest.starts_with([':', '#', '.', ' ']))
}

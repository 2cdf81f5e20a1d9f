//! Files that only repeat the results of others.

use std::cmp::Reverse;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};
use forerun_wording::quoted;
use indexmap::IndexSet;
use memchr::memmem;

use super::case::Case;
use crate::folders;

/// The cases of one file.
pub struct ReportFile {
    pub path: PathBuf,
    pub writer: Writer,
    pub cases: Vec<Case>,
}

/// With TestNG, each of these writes every result, with times and names of its own. The first is
/// the best source.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Writer {
    Runner,
    TestNgByClass,
    TestNgBySuite,
}

impl Writer {
    pub fn of(xml: &[u8], path: &Path) -> Self {
        const HEAD: usize = 1000;
        let says =
            |text: &str| memmem::find(&xml[..xml.len().min(HEAD)], text.as_bytes()).is_some();
        let folder = path.parent().map(folders::name).unwrap_or_default();
        if folder == "junitreports" || says("by org.testng.reporters.JUnitReportReporter") {
            Self::TestNgByClass
        } else if says("by org.testng.reporters.JUnitXMLReporter") {
            Self::TestNgBySuite
        } else {
            Self::Runner
        }
    }
}

/// Empties the files that are copies, and returns a note on each.
pub fn remove_copies(files: &mut [ReportFile]) -> Vec<String> {
    if files.len() < 2 {
        return Vec::new();
    }
    let had_cases: Vec<bool> = files.iter().map(|file| !file.cases.is_empty()).collect();
    keep_best_writers(files);
    for copy in repeating_files(files) {
        files[copy].cases.clear();
    }
    let copies = files
        .iter()
        .zip(had_cases)
        .filter(|(file, had_cases)| *had_cases && file.cases.is_empty());
    copies
        .map(|(file, _)| {
            format!(
                "{} (a copy of other results)",
                quoted(folders::name(&file.path))
            )
        })
        .collect()
}

fn keep_best_writers(files: &mut [ReportFile]) {
    if files.iter().all(|file| file.writer == Writer::Runner) {
        return;
    }
    let mut best_by_class: HashMap<String, Writer> = HashMap::default();
    for file in files.iter() {
        for case in &file.cases {
            let best = best_by_class
                .entry(case.place.class.clone())
                .or_insert(file.writer);
            *best = file.writer.min(*best);
        }
    }
    for ReportFile { writer, cases, .. } in files {
        cases.retain(|case| best_by_class[&case.place.class] == *writer);
    }
}

/// A case by its name, time and verdict.
#[derive(Clone, Copy)]
struct Outcome<'a>(&'a Case);

impl Outcome<'_> {
    fn parts(&self) -> (&str, &str, &str, Option<u64>, u8) {
        let Case {
            place,
            name,
            seconds,
            verdict,
            ..
        } = self.0;
        let time = seconds.map(f64::to_bits);
        (&place.class, name, &place.file, time, *verdict as u8)
    }
}

impl PartialEq for Outcome<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

impl Eq for Outcome<'_> {}

impl Hash for Outcome<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.parts().hash(hasher);
    }
}

/// The files whose every result, with its time and verdict, is in other files. A merged file may
/// have renamed the suites, so suites' names are compared only between files of the same size.
fn repeating_files(files: &[ReportFile]) -> Vec<usize> {
    const NO_SCOPES: usize = 0;
    let mut all_scopes = IndexSet::from([Vec::new()]);
    let mut largest_first: Vec<usize> = (0..files.len()).collect();
    largest_first.sort_by_key(|&file| Reverse(files[file].cases.len()));
    let count = files.iter().map(|file| file.cases.len()).sum();
    let mut sizes_of_holders = HashMap::with_capacity(count);
    let mut placed_results = HashSet::with_capacity(count);
    let mut copies = Vec::new();
    for file in largest_first {
        let cases = &files[file].cases;
        let mut results = Vec::with_capacity(cases.len());
        for neighbours in cases.chunk_by(|one, other| Arc::ptr_eq(&one.place, &other.place)) {
            let (scopes, _) = all_scopes.insert_full(neighbours[0].place.scopes());
            results.extend(neighbours.iter().map(|case| (Outcome(case), scopes)));
        }
        let is_repeated = |&(outcome, scopes): &(Outcome, usize)| {
            sizes_of_holders.get(&outcome).is_some_and(|&size| {
                size > cases.len()
                    || scopes == NO_SCOPES
                    || placed_results.contains(&(outcome, NO_SCOPES))
                    || placed_results.contains(&(outcome, scopes))
            })
        };
        if results.iter().all(is_repeated) {
            copies.push(file);
            continue;
        }
        for result in results {
            sizes_of_holders.entry(result.0).or_insert(cases.len());
            placed_results.insert(result);
        }
    }
    copies
}

//! Files that only repeat the results of others.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use forerun_wording::quoted;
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
    let mut best_by_class: HashMap<String, Writer> = HashMap::new();
    for file in files.iter() {
        for case in &file.cases {
            let best = best_by_class
                .entry(case.class.clone())
                .or_insert(file.writer);
            *best = file.writer.min(*best);
        }
    }
    for ReportFile { writer, cases, .. } in files {
        cases.retain(|case| best_by_class[&case.class] == *writer);
    }
}

/// The files whose every result, with its time and verdict, is in other files. A merged file may
/// have renamed the suites, so suites' names are compared only between files of the same size.
fn repeating_files(files: &[ReportFile]) -> Vec<usize> {
    fn result(case: &Case) -> impl std::hash::Hash + Eq + Copy {
        let time = case.seconds.map(f64::to_bits);
        (
            &case.class,
            &case.name,
            &case.file,
            time,
            case.verdict as u8,
        )
    }
    let mut largest_first: Vec<usize> = (0..files.len()).collect();
    largest_first.sort_by_key(|&file| Reverse(files[file].cases.len()));
    let mut sizes_of_holders = HashMap::new();
    let mut placed_results = HashSet::new();
    let mut copies = Vec::new();
    for file in largest_first {
        let cases = &files[file].cases;
        let is_repeated = |case| {
            let Some(&size) = sizes_of_holders.get(&result(case)) else {
                return false;
            };
            let scopes = Case::scopes(case);
            size > cases.len()
                || scopes.is_empty()
                || placed_results.contains(&(result(case), Vec::new()))
                || placed_results.contains(&(result(case), scopes))
        };
        if cases.iter().all(is_repeated) {
            copies.push(file);
            continue;
        }
        for case in cases {
            sizes_of_holders.entry(result(case)).or_insert(cases.len());
            placed_results.insert((result(case), case.scopes()));
        }
    }
    copies
}

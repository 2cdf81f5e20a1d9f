//! A subject whose tests are whole files.

use forerun_model::{Build, CoverageMatrix, History, Matrix, Subject, Test, TestId, TestRun};
use indexmap::IndexMap;

/// The same subject with each test file as one test, and the tests of each file.
pub fn by_file(subject: &Subject) -> (Subject, Vec<Vec<Test>>) {
    let mut files: IndexMap<&str, Vec<Test>> = IndexMap::new();
    for (test, name) in subject.tests.iter().enumerate() {
        files.entry(TestId(name).scope()).or_default().push(test);
    }
    let united = |coverage: &CoverageMatrix| {
        let row = |&test: &Test| coverage.matrix.row(test);
        let rows = files
            .values()
            .map(|tests| tests.iter().flat_map(row).copied());
        CoverageMatrix {
            criterion: coverage.criterion.clone(),
            matrix: Matrix::from_rows(coverage.matrix.width(), rows),
            sources: coverage.sources.clone(),
            names: coverage.names.clone(),
        }
    };
    // Without costs each test counts 1, so that a file with more tests costs more.
    let cost = |&test: &Test| subject.costs.as_ref().map_or(1.0, |costs| costs[test]);
    let total = |tests: &Vec<Test>| tests.iter().map(cost).sum::<f64>().min(f64::MAX);
    let joined = |texts: &Vec<String>| {
        let text = |tests: &Vec<Test>| tests.iter().map(|&test| &*texts[test]).collect();
        files.values().map(text).collect()
    };
    let of_files = Subject {
        tests: files.keys().map(|&file| file.to_owned()).collect(),
        are_numbered: subject.are_numbered,
        coverage: subject.coverage.iter().map(united).collect(),
        costs: Some(files.values().map(total).collect()),
        texts: subject.texts.as_ref().map(joined),
        history: subject.history.as_ref().map(history_by_file),
        change: subject.change.clone(),
        ..Subject::default()
    };
    (of_files, files.into_values().collect())
}

/// A file has failed if one of its tests has.
fn history_by_file(history: &History) -> History {
    let mut files = indexmap::IndexSet::new();
    let numbers: Vec<u32> = history
        .tests
        .iter()
        .map(|test| files.insert_full(TestId(test).scope()).0 as u32)
        .collect();
    let mut builds = Vec::new();
    for build in &history.builds {
        let mut verdicts: IndexMap<u32, bool> = IndexMap::new();
        for run in &build.runs {
            *verdicts.entry(numbers[run.test as usize]).or_default() |= run.has_failed;
        }
        let runs = verdicts
            .into_iter()
            .map(|(file, has_failed)| TestRun::new(file, has_failed, None));
        builds.push(Build {
            runs: runs.collect(),
            ..Build::default()
        });
    }
    History {
        tests: files.into_iter().map(String::from).collect(),
        builds,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_covers_and_costs_what_its_tests_do_together() {
        let subject = Subject {
            tests: ["a.py::x", "b.py::x", "a.py::y"].map(String::from).into(),
            coverage: vec![CoverageMatrix {
                criterion: "statement".into(),
                matrix: Matrix::from_rows(3, [[2], [1], [0]]),
                sources: Default::default(),
                names: Default::default(),
            }],
            ..Subject::default()
        };
        let (files, members) = by_file(&subject);
        assert_eq!(files.tests, ["a.py", "b.py"]);
        assert_eq!(members, [vec![0, 2], vec![1]]);
        assert_eq!(files.coverage[0].matrix.row(0), [0, 2]);
        assert_eq!(files.costs, Some(vec![2.0, 1.0]));
    }
}

//! All that is known of a suite before it runs.

use foldhash::HashMap;
use forerun_model::{Build, Change, History, Matrix, SourceMap, Test, TestRun, file_of};
use forerun_suites::{Failures, Replay};
use indexmap::IndexMap;

/// All that is known of a suite before it runs.
#[derive(Default)]
pub struct Known {
    /// The tests' names, in their own order.
    pub tests: Vec<String>,
    /// Whether those names are only positions.
    pub are_numbered: bool,
    /// A row for each test.
    pub coverage: Option<Matrix>,
    /// Where the covered code is.
    pub lines: Option<Lines>,
    /// What each test is expected to take.
    pub costs: Option<Vec<f64>>,
    /// Each test's source text.
    pub texts: Option<Vec<String>>,
    /// Earlier builds.
    pub history: Option<History>,
    /// What changed, with its files matched to those of `lines`.
    pub change: Option<Change>,
    /// Whether each test is unlikely to run at all, and so goes last. It may be empty.
    pub is_dormant: Vec<bool>,
}

/// The source lines that tests cover.
pub struct Lines {
    /// A row for each test, where the coverage itself is of something else than lines.
    pub matrix: Option<Matrix>,
    /// Where the columns are.
    pub sources: SourceMap,
}

impl Known {
    pub(crate) fn covered_lines(&self) -> Option<forerun_algorithms::Lines<'_>> {
        let Lines { matrix, sources } = self.lines.as_ref()?;
        Some(forerun_algorithms::Lines {
            coverage: matrix.as_ref().or(self.coverage.as_ref())?,
            sources,
        })
    }

    /// Each test's number in the history. One that never ran gets a number past the others.
    pub(crate) fn ids(&self) -> Option<Vec<u32>> {
        let history = self.history.as_ref()?;
        let numbers: HashMap<&String, u32> = history.tests.iter().zip(0..).collect();
        Some(
            self.tests
                .iter()
                .map(|test| {
                    numbers
                        .get(test)
                        .copied()
                        .unwrap_or(history.tests.len() as u32)
                })
                .collect(),
        )
    }

    /// Where no costs are given, expects each test to take as long as it did in the history.
    pub fn expect_earlier_durations(&mut self) {
        let history = self
            .history
            .as_ref()
            .filter(|history| self.costs.is_none() && history.has_durations());
        if let Some((history, ids)) = history.zip(self.ids()) {
            self.costs = Some(
                Replay::new(history, 0, Failures::All)
                    .finish()
                    .expected_costs(ids.into_iter()),
            );
        }
    }

    /// A test that failed and then vanished can never pass again, and must not lead for ever.
    pub fn mark_vanished_failures(&mut self) {
        let Some((history, ids)) = self.history.as_ref().zip(self.ids()) else {
            return;
        };
        let has_vanished = history.vanished_failures();
        self.is_dormant.resize(ids.len(), false);
        for (is_dormant, id) in self.is_dormant.iter_mut().zip(ids) {
            *is_dormant |= has_vanished.get(id as usize) == Some(&true);
        }
    }

    /// The same evidence with each test file as one test, and the tests of each file.
    pub(crate) fn by_file(&self) -> (Self, Vec<Vec<Test>>) {
        let mut files: IndexMap<&str, Vec<Test>> = IndexMap::new();
        for (test, name) in self.tests.iter().enumerate() {
            files.entry(file_of(name)).or_default().push(test);
        }
        let united = |matrix: &Matrix| {
            let rows = files
                .values()
                .map(|tests| tests.iter().flat_map(|&test| matrix.row(test)).copied());
            Matrix::from_rows(matrix.width(), rows)
        };
        // Files differ in cost even where tests do not.
        let cost = |&test: &Test| self.costs.as_ref().map_or(1.0, |costs| costs[test]);
        let joined = |texts: &Vec<String>| {
            files
                .values()
                .map(|tests| tests.iter().map(|&test| texts[test].as_str()).collect())
                .collect()
        };
        let known = Self {
            tests: files.keys().map(|&file| file.to_owned()).collect(),
            are_numbered: self.are_numbered,
            coverage: self.coverage.as_ref().map(united),
            lines: self.lines.as_ref().map(|lines| Lines {
                matrix: lines.matrix.as_ref().map(united),
                sources: lines.sources.clone(),
            }),
            costs: Some(
                files
                    .values()
                    .map(|tests| tests.iter().map(cost).sum::<f64>().min(f64::MAX))
                    .collect(),
            ),
            texts: self.texts.as_ref().map(joined),
            history: self.history.as_ref().map(history_by_file),
            change: self.change.clone(),
            is_dormant: Vec::new(),
        };
        (known, files.into_values().collect())
    }
}

/// A file has failed if one of its tests has.
fn history_by_file(history: &History) -> History {
    let mut files = indexmap::IndexSet::new();
    let numbers: Vec<u32> = history
        .tests
        .iter()
        .map(|test| files.insert_full(file_of(test)).0 as u32)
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

//! All that is known of a program's tests.

use std::sync::Arc;

use foldhash::HashMap;

use crate::change::{Change, SourceMap};
use crate::criterion::Criterion;
use crate::features::FeatureTable;
use crate::history::{History, MeanDurations};
use crate::matrix::Matrix;
use crate::suite::{Suite, Test};

/// All that is known of a program's tests. Studies, `order`, `replay` and `test` all start from it.
#[derive(Default)]
pub struct Subject {
    /// The tests' names, in their own order.
    pub tests: Vec<String>,
    /// Whether those names are only positions.
    pub are_numbered: bool,
    /// One for each criterion.
    pub coverage: Vec<CoverageMatrix>,
    /// What each test is expected to take.
    pub costs: Option<Vec<f64>>,
    /// For each test, the faults that it detects.
    pub faults: Option<Matrix>,
    /// How severe each fault is, where a file says so.
    pub severities: Option<Vec<f64>>,
    /// The changes that bring those faults.
    pub regressions: Vec<Regression>,
    /// Whether each test has failed before, where a file says so.
    pub failed_before: Option<Vec<bool>>,
    /// Each test's source text.
    pub texts: Option<Vec<String>>,
    /// What a learned ranker may use.
    pub features: Vec<FeatureTable>,
    /// Earlier builds.
    pub history: Option<History>,
    /// The change that is about to be tested.
    pub change: Option<Change>,
    /// Whether each test is unlikely to run at all, and so goes last. It may be empty.
    pub is_dormant: Vec<bool>,
    /// Whether its tests are known only from earlier builds.
    pub may_name_removed_tests: bool,
}

/// What each test covers under one criterion.
pub struct CoverageMatrix {
    /// What the columns are.
    pub criterion: Criterion,
    /// A row for each test.
    pub matrix: Matrix,
    /// Where the columns are in the code. It is empty where that is unknown or not needed.
    pub sources: SourceMap,
    /// What the columns are called. It is empty where that is not needed.
    pub names: Arc<[String]>,
}

/// A change, and the tests that fail with it.
pub struct Regression {
    /// The change.
    pub change: Change,
    /// The failing tests, ascending.
    pub failing: Vec<Test>,
}

impl Subject {
    /// The coverage under this criterion.
    pub fn coverage_under(&self, criterion: &Criterion) -> Option<&CoverageMatrix> {
        self.coverage
            .iter()
            .find(|coverage| coverage.criterion == *criterion)
    }

    /// The coverage to which [`Self::change`] is matched: of statements, or else the first.
    pub fn lines(&self) -> Option<&CoverageMatrix> {
        self.coverage_under(&Criterion::USUAL.into())
            .or(self.coverage.first())
    }

    /// The tests as a suite whose elements are the faults.
    pub fn fault_suite(&self) -> Option<Suite> {
        let (faults, costs) = (self.faults.as_ref()?, self.costs.as_deref());
        Some(match &self.severities {
            Some(severities) => Suite::with_severities(faults, severities, costs),
            None => Suite::new(faults, costs),
        })
    }

    /// Where each of `names` is among the tests.
    pub fn positions_of(&self, names: &[String]) -> Vec<Option<Test>> {
        let positions: HashMap<&String, Test> = self.tests.iter().zip(0..).collect();
        names
            .iter()
            .map(|name| positions.get(name).copied())
            .collect()
    }

    /// Each test's number in the history. One that never ran gets a number past the others.
    pub fn history_ids(&self) -> Option<Vec<u32>> {
        let history = self.history.as_ref()?;
        let mut ids = vec![history.tests.len() as u32; self.tests.len()];
        for (position, id) in self.positions_of(&history.tests).into_iter().zip(0..) {
            if let Some(test) = position {
                ids[test] = id;
            }
        }
        Some(ids)
    }

    /// Where no costs are given, expects each test to take as long as it did in the history.
    pub fn expect_earlier_durations(&mut self) {
        if self.costs.is_none()
            && let Some((history, ids)) = self.history.as_ref().zip(self.history_ids())
            && history.has_durations()
        {
            let mut durations = MeanDurations::new(history);
            history.builds.iter().for_each(|build| durations.add(build));
            self.costs = Some(durations.expected(ids));
        }
    }

    /// For each test, whether it failed and seems to have been removed since. It may be empty.
    pub fn vanished_failures(&self) -> Vec<bool> {
        let history = self
            .history
            .as_ref()
            .filter(|_| self.may_name_removed_tests);
        let Some((history, ids)) = history.zip(self.history_ids()) else {
            return Vec::new();
        };
        let has_vanished = history.vanished_failures();
        ids.iter()
            .map(|&id| has_vanished.get(id as usize) == Some(&true))
            .collect()
    }
}

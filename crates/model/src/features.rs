//! Numbers about tests that a learned ranker may use.

use foldhash::HashMap;

use crate::history::{History, TestRun};

/// The features of one suite's tests.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Features {
    /// Each with its name, and a value for each test of the suite. A missing value is NaN.
    pub columns: Vec<(String, Vec<f64>)>,
}

impl Features {
    /// What the `tables` say of these tests. A table by build counts only for a `build`.
    pub fn of(tables: &[FeatureTable], build: Option<&str>, tests: &[&str]) -> Option<Self> {
        let mut columns = Vec::new();
        for table in tables
            .iter()
            .filter(|table| build.is_some() || !table.is_by_build())
        {
            let rows = table.rows(build, tests);
            for (column, name) in table.names.iter().enumerate() {
                let values = rows
                    .iter()
                    .map(|row| row.map_or(f64::NAN, |row| row[column]));
                columns.push((name.clone(), values.collect()));
            }
        }
        (!columns.is_empty()).then_some(Self { columns })
    }

    /// The values of the feature with this name.
    pub fn column(&self, name: &str) -> Option<&[f64]> {
        let (_, values) = self.columns.iter().find(|(known, _)| known == name)?;
        Some(values)
    }
}

/// A subject's features, with a row for each test, or for each build and test.
#[derive(Debug, Default)]
pub struct FeatureTable {
    /// What the features are called.
    pub names: Vec<String>,
    /// Row after row.
    values: Vec<f64>,
    builds: HashMap<String, u32>,
    tests: HashMap<String, u32>,
    /// Where the row of a build and a test starts.
    starts: HashMap<(Option<u32>, u32), usize>,
}

impl FeatureTable {
    /// A table with no rows yet.
    pub fn new(names: Vec<String>) -> Self {
        Self {
            names,
            ..Self::default()
        }
    }

    /// Adds a row, with a value for each name. If the table has that row already, it keeps and returns that one.
    pub fn add(&mut self, build: Option<&str>, test: &str, row: &[f64]) -> Option<&[f64]> {
        let key = (
            build.map(|build| number(&mut self.builds, build)),
            number(&mut self.tests, test),
        );
        if let Some(&start) = self.starts.get(&key) {
            return Some(&self.values[start..][..row.len()]);
        }
        self.starts.insert(key, self.values.len());
        self.values.extend(row);
        None
    }

    /// Whether its rows are for builds.
    pub fn is_by_build(&self) -> bool {
        !self.builds.is_empty()
    }

    /// The row of each of these tests in this build, where it has one.
    pub fn rows(&self, build: Option<&str>, tests: &[&str]) -> Vec<Option<&[f64]>> {
        let build = build.and_then(|build| self.builds.get(build).copied());
        let row = |test: &&str| {
            let start = *self.starts.get(&(build, *self.tests.get(*test)?))?;
            Some(&self.values[start..][..self.names.len()])
        };
        tests.iter().map(row).collect()
    }

    /// Each result of the history, after its row, if it has one.
    pub fn rows_of_results<'a>(
        &'a self,
        history: &'a History,
    ) -> impl Iterator<Item = (Option<&'a [f64]>, &'a TestRun)> {
        history.builds.iter().flat_map(|build| {
            let name = |run: &TestRun| &*history.tests[run.test as usize];
            let tests = Vec::from_iter(build.runs.iter().map(name));
            let rows = self.rows(Some(&build.id), &tests).into_iter();
            rows.zip(&build.runs)
        })
    }
}

fn number(numbers: &mut HashMap<String, u32>, name: &str) -> u32 {
    let next = numbers.len() as u32;
    *numbers.entry(name.into()).or_insert(next)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_gets_its_own_rows_and_those_of_its_tests() {
        let mut by_test = FeatureTable::new(vec!["size".into()]);
        by_test.add(None, "a", &[1.0]);
        by_test.add(None, "b", &[2.0]);
        let mut by_build = FeatureTable::new(vec!["churn".into()]);
        by_build.add(Some("1"), "a", &[3.0]);
        by_build.add(Some("2"), "a", &[4.0]);
        let tables = [by_test, by_build];

        let features = Features::of(&tables, Some("2"), &["b", "a"]).unwrap();
        assert_eq!(features.column("size").unwrap(), [2.0, 1.0]);
        assert_eq!(
            format!("{:?}", features.column("churn").unwrap()),
            "[NaN, 4.0]"
        );
        let outside_a_replay = Features::of(&tables, None, &["a"]).unwrap();
        assert_eq!(outside_a_replay.columns, [("size".into(), vec![1.0])]);
    }
}

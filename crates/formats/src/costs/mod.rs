//! What each test costs, joined to the coverage by name.

mod junit;
mod pytest_ids;
mod table;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use forerun_model::limits;

use crate::coverage::{Coverage, Format, gzoltar, no_match};
use crate::error::{ReadError, Result, counted_tests, some_of};
use crate::numbers::whole;
use crate::table::is_total;
use crate::text::Text;

/// What to do with a test that has a cost and no coverage.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExtraTests {
    /// It is a test that covers nothing.
    Adopt,
    Ignore,
}

/// Test names, each once, with their costs where known.
type Entries = Vec<(String, Option<f64>)>;

impl Coverage {
    /// Reads a table of costs or JUnit XML. A test that the file lacks gets the median.
    pub fn read_costs(&mut self, path: &Path, extra_tests: ExtraTests) -> Result<()> {
        let text = Text::open(path)?;
        self.files.push(path.to_owned());
        let first = text
            .head_lines()
            .next()
            .ok_or_else(|| ReadError::of(path, "is empty: export the costs again"))?;
        let is_junit = [&b"<?xml"[..], b"<test", b"<!"]
            .iter()
            .any(|start| first.starts_with(start));
        let mut entries = if is_junit {
            junit::read(text, &self.tests)?
        } else if first.starts_with(gzoltar::TESTS_HEADER) {
            gzoltar::read_tests(text)?
                .into_iter()
                .map(|(name, seconds)| (name, Some(seconds)))
                .collect()
        } else {
            table::read(text)?
        };
        entries.pop_if(|(name, _)| is_total(name.as_bytes()) && !self.tests.contains(name));
        if self.format.is_positional() {
            self.number(&mut entries, path)?;
        }
        self.respell(entries.iter_mut().map(|entry| &mut entry.0), path);

        let known: HashSet<&String> = self.tests.iter().collect();
        let extra: Vec<String> = entries
            .iter()
            .map(|entry| &entry.0)
            .filter(|name| !known.contains(name))
            .cloned()
            .collect();
        let Some((example, _)) = entries.first() else {
            return Err(ReadError::of(path, "has no tests: export the costs again"));
        };
        if extra.len() == entries.len() {
            return Err(no_match(path, example, &self.tests[0]));
        }
        if !extra.is_empty() {
            let fate = if extra_tests == ExtraTests::Adopt {
                "kept as covering nothing"
            } else {
                "left out"
            };
            self.notes.push(format!(
                "{}: names {} without coverage, {fate}: {}",
                path.display(),
                counted_tests(extra.len()),
                some_of(&extra)
            ));
        }
        if extra_tests == ExtraTests::Adopt {
            limits::TESTS
                .check(self.tests.len() + extra.len())
                .map_err(|error| ReadError::of(path, error))?;
            extra.iter().for_each(|_| self.matrix.push([]));
            self.tests.extend(extra);
        }
        // The report has the tests as they ran, where a combined database has them by name.
        if is_junit && self.format == Format::CoveragePy {
            let ranks: HashMap<&String, usize> =
                entries.iter().map(|entry| &entry.0).zip(0..).collect();
            let mut tests = self.tests.clone();
            tests.sort_by_key(|test| ranks.get(test).copied().unwrap_or(usize::MAX));
            (self.matrix, self.tests) = (self.rows_of(&tests), tests);
        }
        self.costs = Some(self.fill_in(&entries, path)?);
        Ok(())
    }

    /// Names the entries by position, unless their names are positions already.
    fn number(&self, entries: &mut Entries, path: &Path) -> Result<()> {
        let count = self.tests.len();
        if entries.iter().all(|(name, _)| {
            whole(name.as_bytes()).is_some_and(|number| (1..=count as u64).contains(&number))
        }) {
            return Ok(());
        }
        if entries.len() != count {
            let cure = "give one cost for each test, in order, or name the tests by their numbers";
            return Err(ReadError::of(
                path,
                format!(
                    "has {} costs for {count} tests, which go by position: {cure}",
                    entries.len()
                ),
            ));
        }
        entries
            .iter_mut()
            .zip(&self.tests)
            .for_each(|(entry, test)| entry.0.clone_from(test));
        Ok(())
    }

    fn fill_in(&mut self, entries: &Entries, path: &Path) -> Result<Vec<f64>> {
        let given: HashMap<&String, f64> = entries
            .iter()
            .filter_map(|(name, cost)| Some((name, (*cost)?)))
            .collect();
        let mut sorted: Vec<f64> = self
            .tests
            .iter()
            .filter_map(|test| given.get(test).copied())
            .collect();
        sorted.sort_by(f64::total_cmp);
        if sorted.last().is_none_or(|&dearest| dearest == 0.0) {
            return Err(ReadError::of(
                path,
                "its costs are all zero or missing: measure them more finely, or leave the file out",
            ));
        }
        let median = sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2]);
        let lacking: Vec<&String> = self
            .tests
            .iter()
            .filter(|test| !given.contains_key(test))
            .collect();
        if !lacking.is_empty() {
            self.notes.push(format!(
                "{}: has no cost for {}, so the median, {median}, stands in: {}",
                path.display(),
                counted_tests(lacking.len()),
                some_of(&lacking)
            ));
        }
        Ok(self
            .tests
            .iter()
            .map(|test| given.get(test).copied().unwrap_or(median))
            .collect())
    }
}

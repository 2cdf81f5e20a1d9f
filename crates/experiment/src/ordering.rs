//! One order of a user's own suite, with regard to a change and to its test files.

use std::fmt;

use forerun_algorithms::{Algorithm, Context, Meter};
use forerun_formats::{Coverage, counted};
use forerun_model::{Covered, Matrix, Rng, Suite, Test, file_of, is_permutation};
use indexmap::IndexMap;

pub struct Ordering<'a> {
    pub algorithm: &'a dyn Algorithm,
    pub seed: u64,
    /// Whether whole files are ordered, each with its tests as they were.
    pub keeps_files: bool,
}

impl Ordering<'_> {
    /// `suite` is made from `coverage`, and `changed` holds the changed lines that each test covers.
    pub fn of(
        &self,
        coverage: &Coverage,
        suite: &Suite,
        changed: Option<&Matrix>,
    ) -> Result<Vec<Test>, String> {
        let names: Vec<&str> = coverage.tests.iter().map(String::as_str).collect();
        if !self.keeps_files {
            return self.changed_first(suite, &names, changed, coverage.costs.as_deref());
        }
        let mut files: IndexMap<&str, Vec<Test>> = IndexMap::new();
        names
            .iter()
            .enumerate()
            .for_each(|(test, name)| files.entry(file_of(name)).or_default().push(test));
        let united = |matrix: &Matrix| {
            let rows = files
                .values()
                .map(|tests| tests.iter().flat_map(|&test| matrix.row(test)).copied());
            Matrix::from_rows(matrix.width(), rows)
        };
        let cost = |&test: &Test| coverage.costs.as_ref().map_or(1.0, |costs| costs[test]);
        let costs: Vec<f64> = files
            .values()
            .map(|tests| tests.iter().map(cost).sum::<f64>().min(f64::MAX))
            .collect();
        let (suite, names) = (
            Suite::new(&united(&coverage.matrix), Some(&costs)),
            files.keys().copied().collect::<Vec<_>>(),
        );
        let order =
            self.changed_first(&suite, &names, changed.map(united).as_ref(), Some(&costs))?;
        Ok(order
            .into_iter()
            .flat_map(|file| &files[file])
            .copied()
            .collect())
    }

    /// First enough tests to cover each changed line, then the others that cover one, then the rest.
    fn changed_first(
        &self,
        suite: &Suite,
        names: &[&str],
        changed: Option<&Matrix>,
        costs: Option<&[f64]>,
    ) -> Result<Vec<Test>, String> {
        let mut order = self.whole(suite, names)?;
        let Some(changed) = changed else {
            return Ok(order);
        };
        let changed = Suite::new(changed, costs);
        let mut head = self.whole(&changed, names)?;
        head.retain(|&test| changed.size(test) > 0);
        head.truncate(Reach::of(&changed, None, &head).tests);
        let mut ranks: Vec<usize> = (0..suite.len())
            .map(|test| usize::MAX - usize::from(changed.size(test) > 0))
            .collect();
        head.into_iter()
            .enumerate()
            .for_each(|(rank, test)| ranks[test] = rank);
        order.sort_by_key(|&test| ranks[test]);
        Ok(order)
    }

    fn whole(&self, suite: &Suite, names: &[&str]) -> Result<Vec<Test>, String> {
        let meter = Meter::new(None);
        let order = self.algorithm.order(
            suite,
            Context::new(Rng::named(self.seed, &["order"]), &meter, names),
        );
        let order: Vec<Test> = order
            .map_err(|failure| failure.to_string())?
            .take(suite.len() + 1)
            .collect();
        is_permutation(&order, suite.len())
            .then_some(order)
            .ok_or_else(|| "its order is no permutation".into())
    }
}

/// How much of an order it takes to cover all that its suite covers.
pub struct Reach {
    tests: usize,
    /// The cost of those tests, and of all.
    time: Option<[f64; 2]>,
}

impl Reach {
    pub fn of(suite: &Suite, costs: Option<&[f64]>, order: &[Test]) -> Self {
        let mut covered = Covered::nothing(suite);
        let mut tests = 0;
        while !covered.is_complete() {
            covered.add(order[tests]);
            tests += 1;
        }
        let time = costs.map(|costs| {
            [&order[..tests], order].map(|part| part.iter().map(|&test| costs[test]).sum())
        });
        Self { tests, time }
    }
}

impl fmt::Display for Reach {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&counted(self.tests, "test"))?;
        let Some([spent, all]) = self.time else {
            return Ok(());
        };
        let decimals = (3.0 - all.log10().floor()).clamp(0.0, 9.0) as usize;
        write!(
            formatter,
            " and {:.1}% of the time ({spent:.decimals$} of {all:.decimals$})",
            100.0 * spent / all
        )
    }
}

//! A history without the order in which its builds list their tests.
//!
//! That order may tell how a build ended: an export can list the failures first, or sort its
//! tests by their first failure.

use forerun_model::{Build, History, Rng};

/// A random order for each build's tests. Tests are numbered as they first appear in those orders.
/// So nothing in a build depends on its listing, or on a later build.
pub struct Shuffle {
    /// The tests' names, by their new numbers.
    pub(crate) tests: Vec<String>,
    /// The new number of each test that ran.
    numbers: Vec<Option<u32>>,
    /// Positions in each build's listing. They take a quarter of the memory of shuffled results.
    orders: Vec<Vec<u32>>,
}

impl Shuffle {
    /// Draws the orders for all of a history's builds.
    pub fn new(history: &History, mut rng: Rng) -> Self {
        let ranks = ranks_by_name(&history.tests);
        let (mut tests, mut orders) = (Vec::new(), Vec::new());
        let mut numbers = vec![None; history.tests.len()];
        for build in &history.builds {
            let test_at = |position: u32| build.runs[position as usize].test as usize;
            let mut order = Vec::from_iter(0..build.runs.len() as u32);
            order.sort_unstable_by_key(|&position| ranks[test_at(position)]);
            rng.shuffle(&mut order);
            for test in order.iter().map(|&position| test_at(position)) {
                if numbers[test].is_none() {
                    numbers[test] = Some(tests.len() as u32);
                    tests.push(history.tests[test].clone());
                }
            }
            orders.push(order);
        }
        Self {
            tests,
            numbers,
            orders,
        }
    }

    /// One build of the history that this was drawn for, in its order and with the new numbers.
    pub(crate) fn build(&self, history: &History, index: usize) -> Build {
        let listed = &history.builds[index];
        let renumbered = |&position: &u32| {
            let mut run = listed.runs[position as usize];
            run.test = self.numbers[run.test as usize].expect("a test that ran has a number");
            run
        };
        Build {
            id: listed.id.clone(),
            runs: self.orders[index].iter().map(renumbered).collect(),
            change: listed.change.clone(),
        }
    }
}

/// Comparing ranks in every build is much faster than comparing names.
fn ranks_by_name(names: &[String]) -> Vec<usize> {
    let mut by_name = Vec::from_iter(0..names.len());
    by_name.sort_unstable_by_key(|&test| &names[test]);
    let mut ranks = vec![0; names.len()];
    for (rank, test) in by_name.into_iter().enumerate() {
        ranks[test] = rank;
    }
    ranks
}

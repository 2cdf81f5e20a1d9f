//! From a ranking of tests to an order that a runner can follow.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use crate::state::Keep;

/// A runner's tests, in the order in which it would run them.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Listing {
    pub tests: Vec<String>,
    /// For each test, the file that holds it, or the nearest thing to one that its runner has.
    pub files: Vec<String>,
    /// For each test, the position of a test with which it must stay, or else its own.
    pub ties: Vec<usize>,
}

impl Listing {
    /// Tests that are tied to no other.
    pub fn of(tests: Vec<String>, file_of: impl Fn(&str) -> &str) -> Self {
        Self {
            files: tests.iter().map(|test| file_of(test).to_owned()).collect(),
            ties: (0..tests.len()).collect(),
            tests,
        }
    }

    pub fn tie(&mut self, one: usize, other: usize) {
        let (one, other) = (leader(&mut self.ties, one), leader(&mut self.ties, other));
        self.ties[one.max(other)] = one.min(other);
    }

    pub fn is_sound(&self) -> bool {
        let count = self.tests.len();
        self.files.len() == count
            && self.ties.len() == count
            && self.ties.iter().all(|&tie| tie < count)
    }

    /// The tests that move as one, in the listing's order: those that are tied, and those of each
    /// file that `is_whole`.
    pub fn units(&self, is_whole: impl Fn(&str) -> bool) -> Vec<Vec<usize>> {
        let mut leaders: Vec<usize> = (0..self.tests.len()).collect();
        let mut first_of_file = HashMap::new();
        for (test, file) in self.files.iter().enumerate() {
            let in_file = is_whole(file).then(|| *first_of_file.entry(file).or_insert(test));
            for other in in_file.into_iter().chain([self.ties[test]]) {
                let (one, other) = (leader(&mut leaders, test), leader(&mut leaders, other));
                leaders[one.max(other)] = one.min(other);
            }
        }
        let mut units = vec![Vec::new(); leaders.len()];
        for test in 0..leaders.len() {
            units[leader(&mut leaders, test)].push(test);
        }
        units.retain(|unit| !unit.is_empty());
        units
    }

    /// The order in which each unit stands where its best test does in `ranking`, as far as the
    /// `kept` files allow.
    pub fn arranged(&self, ranking: &[usize], kept: &BTreeMap<String, Keep>) -> Vec<usize> {
        let mut ranks = vec![0; ranking.len()];
        for (rank, &test) in ranking.iter().enumerate() {
            ranks[test] = rank;
        }
        let mut units = self.units(|file| kept.contains_key(file));
        let stays = |unit: &Vec<usize>| {
            unit.iter()
                .any(|&test| kept.get(&self.files[test]) == Some(&Keep::InPlace))
        };
        for stretch in units.split_mut(stays) {
            stretch.sort_by_cached_key(|unit| unit.iter().map(|&test| ranks[test]).min());
        }
        units.concat()
    }
}

/// The first test of the unit that holds `test`.
fn leader(leaders: &mut [usize], mut test: usize) -> usize {
    while leaders[test] != test {
        leaders[test] = leaders[leaders[test]];
        test = leaders[test];
    }
    test
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_and_kept_files_hold_tests_back() {
        let names = ["a::1", "a::2", "b::1", "b::2", "c::1", "c::2"];
        let mut listing = Listing::of(names.map(String::from).into(), forerun_model::file_of);
        let reversed = [5, 4, 3, 2, 1, 0];
        let keeping = |keep| BTreeMap::from([("b".to_owned(), keep)]);
        assert_eq!(listing.arranged(&reversed, &BTreeMap::new()), reversed);
        assert_eq!(
            listing.arranged(&reversed, &keeping(Keep::Together)),
            [5, 4, 2, 3, 1, 0]
        );
        assert_eq!(
            listing.arranged(&reversed, &keeping(Keep::InPlace)),
            [1, 0, 2, 3, 5, 4]
        );
        listing.ties[3] = 0;
        assert_eq!(
            listing.arranged(&reversed, &keeping(Keep::Together)),
            [5, 4, 0, 2, 3, 1]
        );
    }
}

//! Finds the known test that a name stands for.

use std::cell::OnceCell;
use std::hash::BuildHasher;

use foldhash::HashSet;

use crate::spelling::key;

/// Enough names to show how a file's tests are named.
const SAMPLED_NAMES: usize = 2000;

pub struct KnownNames<'a> {
    known: &'a [String],
    exact: HashSet<&'a str>,
    /// Each test after the hash of its key, in order. Most reports never need it.
    by_key: OnceCell<Vec<(u64, &'a str)>>,
    /// What follows each `::` in a name.
    endings: OnceCell<HashSet<&'a str>>,
}

impl<'a> KnownNames<'a> {
    pub fn new(known: &'a [String]) -> Self {
        Self {
            known,
            exact: known.iter().map(String::as_str).collect(),
            by_key: OnceCell::new(),
            endings: OnceCell::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.exact.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.exact.contains(name)
    }

    pub fn has_ending(&self, ending: &str) -> bool {
        let endings = self.endings.get_or_init(|| {
            let mut endings = HashSet::default();
            for test in self.known {
                let glues = test.match_indices("::");
                endings.extend(glues.map(|(at, glue)| &test[at + glue.len()..]));
            }
            endings
        });
        endings.contains(ending)
    }

    /// The test of this name, in any letter case and punctuation.
    pub fn find(&self, name: &str) -> Option<&'a str> {
        if self.is_empty() {
            return None;
        }
        self.exact
            .get(name)
            .copied()
            .or_else(|| self.only_one_with(&key(name)))
    }

    fn only_one_with(&self, wanted: &str) -> Option<&'a str> {
        let hash = |key: &str| self.exact.hasher().hash_one(key);
        let by_key = self.by_key.get_or_init(|| {
            let mut by_key =
                Vec::from_iter(self.known.iter().map(|test| (hash(&key(test)), &**test)));
            by_key.sort_unstable();
            by_key
        });
        let own = hash(wanted);
        let alike = &by_key[by_key.partition_point(|&(other, _)| other < own)..];
        let alike = alike.iter().take_while(|&&(other, _)| other == own);
        let mut tests = alike
            .map(|&(_, test)| test)
            .filter(|test| key(test) == wanted);
        tests.next().filter(|_| tests.next().is_none())
    }

    /// The nearest known class around one such as `a.B$C`, `a.B+C` or `a.B.C`, unless that is known
    /// itself.
    pub fn class_around(&self, class: &str) -> Option<&'a str> {
        if self.is_empty() || self.find(class).is_some() {
            return None;
        }
        let mut outer_classes = std::iter::successors(outer_class(class), |it| outer_class(it));
        outer_classes.find_map(|outer| self.find(outer))
    }

    /// How many known tests are among the `names`, and how many of them in their own spelling.
    pub fn fit(&self, names: impl Iterator<Item = String>) -> (usize, usize) {
        let (mut found, mut exact) = (HashSet::default(), HashSet::default());
        for name in names {
            found.extend(self.find(&name));
            exact.extend(self.exact.get(name.as_str()).copied());
        }
        (found.len(), exact.len())
    }
}

pub fn sample<T>(items: &[T]) -> impl Iterator<Item = &T> {
    let step = items.len().div_ceil(SAMPLED_NAMES).max(1);
    items.iter().step_by(step)
}

fn outer_class(class: &str) -> Option<&str> {
    let (outer, inner) = class.rsplit_once(['$', '+', '.'])?;
    let is_word = inner.chars().all(|it| it.is_alphanumeric() || it == '_');
    let is_class = class[outer.len()..].starts_with('$') || inner.starts_with(char::is_uppercase);
    (is_word && is_class).then_some(outer)
}

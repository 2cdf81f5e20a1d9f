//! Finds the known test that a name stands for.

use std::collections::{HashMap, HashSet};

use crate::spelling::key;

/// Enough names to show how a file's tests are named.
const SAMPLED_NAMES: usize = 2000;

pub struct KnownNames<'a> {
    exact: HashSet<&'a str>,
    /// `None` where two known tests have one key.
    by_key: HashMap<String, Option<&'a str>>,
    /// What follows each `::` in a name.
    endings: HashSet<&'a str>,
}

impl<'a> KnownNames<'a> {
    pub fn new(known: &'a [String]) -> Self {
        let (mut by_key, mut endings) = (HashMap::new(), HashSet::new());
        for test in known {
            endings.extend(
                test.match_indices("::")
                    .map(|(at, glue)| &test[at + glue.len()..]),
            );
            by_key
                .entry(key(test))
                .and_modify(|test| *test = None)
                .or_insert(Some(test.as_str()));
        }
        Self {
            exact: known.iter().map(String::as_str).collect(),
            by_key,
            endings,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.exact.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.exact.contains(name)
    }

    pub fn has_ending(&self, ending: &str) -> bool {
        self.endings.contains(ending)
    }

    /// The test of this name, in any letter case and punctuation.
    pub fn find(&self, name: &str) -> Option<&'a str> {
        if self.is_empty() {
            return None;
        }
        let by_key = || *self.by_key.get(&key(name))?;
        self.exact.get(name).copied().or_else(by_key)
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
        let (mut found, mut exact) = (HashSet::new(), HashSet::new());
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

//! Which algorithms letters and rank diagrams show as not differing.
//!
//! A claim is corrected for its own pairs, and a table for all of its pairs, so the two could
//! disagree. A pair that a claim has tested on the same runs therefore keeps that claim's result.

use std::collections::HashMap;

use crate::comparison::{Comparison, PairTest};
use crate::stats::alike_groups;

/// Identifies two algorithms' samples, so that a table or a figure can find a claim's test of them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PairKey {
    quantity: &'static str,
    /// The series that each sample is made of.
    series: [Vec<u32>; 2],
    n: usize,
}

impl PairKey {
    pub fn of(comparison: &Comparison, a: usize, b: usize) -> Self {
        let mut series = [a, b].map(|one| comparison.algorithms[one].members().to_vec());
        series.sort();
        Self {
            quantity: comparison.quantity.name(),
            series,
            n: comparison.n(),
        }
    }
}

/// What a claim's test made of a pair.
#[derive(Clone)]
pub struct ClaimedPair {
    pub key: PairKey,
    pub differ: bool,
    /// Whether a verdict rests on their likeness.
    pub are_alike: bool,
}

/// The pairs that claims have tested.
pub struct ClaimedPairs(HashMap<PairKey, ClaimedPair>);

impl ClaimedPairs {
    /// Merges what several claims made of one pair.
    pub fn of<'a>(tested: impl Iterator<Item = &'a ClaimedPair>) -> Self {
        let mut known: HashMap<PairKey, ClaimedPair> = HashMap::new();
        for claimed in tested {
            let entry = known.entry(claimed.key.clone());
            let merged = entry.or_insert_with(|| claimed.clone());
            merged.differ |= claimed.differ;
            merged.are_alike |= claimed.are_alike;
        }
        Self(known)
    }

    /// Sets of algorithms in which no two differ, from the best mean on. `None` if some pair could
    /// not be tested, or if one claim finds it alike and another finds that it differs.
    pub fn groups(
        &self,
        comparison: &Comparison,
        all_pairs: &[PairTest],
    ) -> Option<Vec<Vec<usize>>> {
        let count = comparison.algorithms.len();
        let mut are_alike = vec![vec![true; count]; count];
        for test in all_pairs {
            let (a, b) = test.pair;
            let differ = match self.0.get(&PairKey::of(comparison, a, b)) {
                Some(claimed) if claimed.differ && claimed.are_alike => return None,
                Some(claimed) => claimed.differ,
                None => test.corrected?.is_significant()?,
            };
            (are_alike[a][b], are_alike[b][a]) = (!differ, !differ);
        }
        Some(alike_groups(&comparison.best_first(), &are_alike))
    }
}

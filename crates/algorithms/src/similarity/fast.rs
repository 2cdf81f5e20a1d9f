use std::collections::VecDeque;

use forerun_model::{Rng, Suite, Test};
use serde::Deserialize;

use super::minhash::{EMPTY, MinHash, Signature, merge};
use crate::algorithm::{Algorithm, Failure, Order};
use crate::context::{Context, Need};
use crate::ties::Ties;

/// FAST.
///
/// - Idea: start with a random test, and merge the MinHash signatures of the tests so far. The
///   candidates are the tests that share no value with that. When there is none, forget it.
/// - Parameters: `selection`, `on`, `ties`, and `hash_seed` to fix the hash functions.
/// - Cost: `all` is linear. The others may scan every remaining test at each step.
/// - Source: Miranda, Cruciani, Verdecchia and Bertolino (2018).
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Fast {
    selection: Selection,
    /// By default, it is coverage if the suite has any, and text otherwise.
    on: Option<Input>,
    ties: Ties,
    hash_seed: Option<u64>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Selection {
    /// The candidate that is farthest from the tests so far. None shares a value with them, so
    /// all are equally far, and tie-breaking decides.
    #[default]
    Pairwise,
    /// One candidate at random.
    One,
    /// All candidates, in random order.
    All,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Input {
    Coverage,
    Text,
}

impl Algorithm for Fast {
    fn order<'a>(
        &'a self,
        suite: &'a Suite,
        mut context: Context<'a>,
    ) -> Result<Order<'a>, Failure> {
        let hashes = match self.hash_seed {
            Some(seed) => MinHash::new(&mut Rng::named(seed, &["hashes"])),
            None => MinHash::new(&mut context.rng),
        };
        let input = self.on.unwrap_or(if suite.elements() > 0 {
            Input::Coverage
        } else {
            Input::Text
        });
        let signatures = match input {
            Input::Coverage => hashes.of_coverage(suite),
            Input::Text => (0..suite.len())
                .map(|test| hashes.of_text(context.text(test)))
                .collect(),
        };
        let precedence = self.ties.precedence(suite, &mut context.rng);
        Ok(Box::new(select(
            &signatures,
            precedence,
            self.selection,
            context.rng,
        )))
    }

    fn needs(&self) -> Vec<Need> {
        match self.on {
            Some(Input::Coverage) => vec![Need::Coverage],
            Some(Input::Text) => vec![Need::Text],
            None => Vec::new(),
        }
    }
}

/// Tests without any item come last.
fn select(
    signatures: &[Signature],
    precedence: Vec<Test>,
    selection: Selection,
    rng: Rng,
) -> impl Iterator<Item = Test> + use<> {
    let (tests, empty): (Vec<Test>, Vec<Test>) = precedence
        .into_iter()
        .partition(|&test| signatures[test] != EMPTY);
    let remaining = tests
        .into_iter()
        .map(|test| (test, signatures[test]))
        .collect();
    let mut selector = Selector {
        remaining,
        merged: EMPTY,
        selection,
        rng,
        is_first: true,
    };
    std::iter::from_fn(move || selector.step())
        .flatten()
        .chain(empty)
}

struct Selector {
    remaining: VecDeque<(Test, Signature)>,
    merged: Signature,
    selection: Selection,
    rng: Rng,
    is_first: bool,
}

fn shares_no_value(one: &Signature, other: &Signature) -> bool {
    one.iter()
        .zip(other)
        .fold(true, |differs, (one, other)| differs & (one != other))
}

impl Selector {
    /// The next tests, or `None` once all are taken.
    fn step(&mut self) -> Option<Vec<Test>> {
        self.remaining.front()?;
        let selection = if std::mem::take(&mut self.is_first) {
            None
        } else {
            Some(self.selection)
        };
        let mut taken = self.take(selection);
        if taken.is_empty() {
            self.merged = EMPTY;
            taken = self.take(selection);
        }
        for (_, signature) in &taken {
            merge(&mut self.merged, signature);
        }
        Some(taken.into_iter().map(|(test, _)| test).collect())
    }

    /// Without a selection, it takes any test.
    fn take(&mut self, selection: Option<Selection>) -> Vec<(Test, Signature)> {
        let merged = self.merged;
        let is_candidate = |(_, signature): &(Test, Signature)| shares_no_value(signature, &merged);
        let position = match selection {
            None => Some(self.rng.below(self.remaining.len())),
            Some(Selection::Pairwise) => self.remaining.iter().position(is_candidate),
            Some(Selection::One) => return Vec::from_iter(self.take_random(is_candidate)),
            Some(Selection::All) => {
                let mut taken: Vec<_> = self
                    .remaining
                    .iter()
                    .copied()
                    .filter(is_candidate)
                    .collect();
                self.remaining.retain(|test| !is_candidate(test));
                self.rng.shuffle(&mut taken);
                return taken;
            }
        };
        Vec::from_iter(position.and_then(|position| self.remaining.remove(position)))
    }

    /// Shuffles only as far as the first candidate, which is then a random one.
    fn take_random(
        &mut self,
        is_candidate: impl Fn(&(Test, Signature)) -> bool,
    ) -> Option<(Test, Signature)> {
        for position in 0..self.remaining.len() {
            let drawn = position + self.rng.below(self.remaining.len() - position);
            self.remaining.swap(position, drawn);
            if is_candidate(&self.remaining[position]) {
                return self.remaining.swap_remove_back(position);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Follows an order, and checks each step against the paper's rule.
    #[test]
    fn every_step_takes_the_candidates_that_its_selection_allows() {
        for seed in 0..200 {
            let mut rng = Rng::named(seed, &[]);
            let signatures: Vec<Signature> = (0..30)
                .map(|_| std::array::from_fn(|_| rng.below(25) as u32))
                .collect();
            for selection in [Selection::Pairwise, Selection::One, Selection::All] {
                let order = Vec::from_iter(select(
                    &signatures,
                    Vec::from_iter(0..30),
                    selection,
                    rng.clone(),
                ));
                assert!(forerun_model::is_permutation(&order, 30));
                let (mut merged, mut done) = (signatures[order[0]], 1);
                while done < order.len() {
                    let mut candidates = order[done..].to_vec();
                    candidates
                        .retain(|&test| (0..10).all(|hash| signatures[test][hash] != merged[hash]));
                    if candidates.is_empty() {
                        (merged, candidates) = (EMPTY, order[done..].to_vec());
                    }
                    let count = if selection == Selection::All {
                        candidates.len()
                    } else {
                        1
                    };
                    assert_eq!(order[done..done + count], candidates[..count]);
                    assert!(
                        selection != Selection::Pairwise
                            || candidates.iter().min() == Some(&order[done])
                    );
                    for &test in &candidates[..count] {
                        merge(&mut merged, &signatures[test]);
                    }
                    done += count;
                }
            }
        }
    }

    #[test]
    fn signatures_agree_as_often_as_texts_share_shingles() {
        let shared = |seed| {
            let hashes = MinHash::new(&mut Rng::named(seed, &[]));
            let [one, other] = ["abcdefgh", "cdefghij"].map(|text| hashes.of_text(text));
            assert!(hashes.of_text("") == EMPTY && hashes.of_text("ab") != hashes.of_text("ac"));
            one.iter()
                .zip(other)
                .filter(|(one, other)| *one == other)
                .count()
        };
        // The texts share two of their six shingles.
        assert!((3100..3570).contains(&(0..1000).map(shared).sum::<usize>()));
    }
}

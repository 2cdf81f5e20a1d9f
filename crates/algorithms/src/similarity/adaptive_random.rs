use forerun_model::{Suite, Test};
use serde::Deserialize;

use crate::algorithm::{Algorithm, Failure, Order};
use crate::context::Context;
use crate::settings::Invalid;
use crate::ties::covering_and_empty;

/// Adaptive random prioritization.
///
/// - Idea: draw a few remaining tests, and take the one whose nearest test so far is farthest by
///   Jaccard distance; the first drawn among equals.
/// - Parameters: `candidates`.
/// - Cost: at most one comparison for each pair of tests.
/// - Source: Jiang, Zhang, Chan and Tse (2009), with a candidate set of fixed size.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AdaptiveRandom {
    candidates: usize,
}

impl Default for AdaptiveRandom {
    fn default() -> Self {
        Self { candidates: 10 }
    }
}

/// Jaccard similarity, as a fraction.
#[derive(Clone, Copy)]
struct Similarity {
    shared: u64,
    together: u64,
}

impl Similarity {
    fn is_below(self, other: Self) -> bool {
        self.shared * other.together < other.shared * self.together
    }
}

/// A test's greatest similarity to the first `compared` tests of the order.
#[derive(Clone, Copy)]
struct Nearest {
    similarity: Similarity,
    compared: usize,
}

struct State<'a> {
    suite: &'a Suite,
    context: Context<'a>,
    remaining: Vec<Test>,
    taken: Vec<Test>,
    nearest: Vec<Nearest>,
    /// All zeros, except while a test is compared.
    own_weights: Vec<u32>,
}

impl State<'_> {
    fn take_farthest(&mut self, candidates: usize) -> Option<Test> {
        let mut best: Option<(usize, Similarity)> = None;
        for slot in 0..candidates.min(self.remaining.len()) {
            let drawn = slot + self.context.rng.below(self.remaining.len() - slot);
            self.remaining.swap(slot, drawn);
            let leads =
                |similarity: Similarity| best.is_none_or(|(_, leader)| similarity.is_below(leader));
            let similarity = self.similarity(self.remaining[slot], leads);
            if leads(similarity) {
                best = Some((slot, similarity));
            }
        }
        let test = self.remaining.swap_remove(best?.0);
        self.taken.push(test);
        Some(test)
    }

    /// A test's similarity to its nearest predecessor. More comparisons only bring it nearer, so
    /// they can wait once it no longer `leads`.
    fn similarity(&mut self, test: Test, leads: impl Fn(Similarity) -> bool) -> Similarity {
        let suite = self.suite;
        let Nearest {
            similarity,
            compared,
        } = &mut self.nearest[test];
        for &element in suite.row(test) {
            self.own_weights[element as usize] = suite.weights()[element as usize];
        }
        while *compared < self.taken.len() && leads(*similarity) {
            let other = self.taken[*compared];
            let shared: u32 = suite
                .row(other)
                .iter()
                .map(|&element| self.own_weights[element as usize])
                .sum();
            let together = suite.size(test) + suite.size(other) - shared;
            let found = Similarity {
                shared: shared.into(),
                together: together.into(),
            };
            if similarity.is_below(found) {
                *similarity = found;
            }
            *compared += 1;
            self.context.meter.count(1);
        }
        for &element in suite.row(test) {
            self.own_weights[element as usize] = 0;
        }
        *similarity
    }
}

impl Algorithm for AdaptiveRandom {
    fn order<'a>(&'a self, suite: &'a Suite, context: Context<'a>) -> Result<Order<'a>, Failure> {
        let (remaining, empty) = covering_and_empty(suite, (0..suite.len()).collect());
        let unlike_all = Nearest {
            similarity: Similarity {
                shared: 0,
                together: 1,
            },
            compared: 0,
        };
        let mut state = State {
            suite,
            context,
            remaining,
            taken: Vec::new(),
            nearest: vec![unlike_all; suite.len()],
            own_weights: vec![0; suite.weights().len()],
        };
        let picks = std::iter::from_fn(move || state.take_farthest(self.candidates));
        Ok(Box::new(picks.chain(empty)))
    }

    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_within("candidates", self.candidates, 1..=1_000_000)
    }
}

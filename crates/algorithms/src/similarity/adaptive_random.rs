use forerun_model::{Rng, Suite, Test};
use serde::Deserialize;

use crate::algorithm::{Algorithm, Failure, Order};
use crate::context::Context;
use crate::kernels::nearest::{Nearest, Similarity};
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

struct State<'a> {
    rng: Rng,
    remaining: Vec<Test>,
    taken: Nearest<'a>,
}

impl State<'_> {
    fn take_farthest(&mut self, candidates: usize) -> Option<Test> {
        let (mut farthest, mut least) = (None, Similarity::ABOVE_ALL);
        for slot in 0..candidates.min(self.remaining.len()) {
            let drawn = slot + self.rng.below(self.remaining.len() - slot);
            self.remaining.swap(slot, drawn);
            if let Some(similarity) = self.taken.similarity_below(self.remaining[slot], least) {
                (farthest, least) = (Some(slot), similarity);
            }
        }
        let test = self.remaining.swap_remove(farthest?);
        self.taken.add(test);
        Some(test)
    }
}

impl Algorithm for AdaptiveRandom {
    fn order<'a>(&'a self, suite: &'a Suite, context: Context<'a>) -> Result<Order<'a>, Failure> {
        let (remaining, empty) = covering_and_empty(suite, (0..suite.len()).collect());
        let mut state = State {
            rng: context.rng,
            remaining,
            taken: Nearest::new(suite, context.meter, context.vectors),
        };
        let picks = std::iter::from_fn(move || state.take_farthest(self.candidates));
        Ok(Box::new(picks.chain(empty)))
    }

    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_within("candidates", self.candidates, 1..=1_000_000)
    }
}

use forerun_model::{Suite, Test};
use serde::Deserialize;

use crate::{Algorithm, Context, Failure, Invalid, Order, covering_and_empty};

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

impl Algorithm for AdaptiveRandom {
    fn order<'a>(
        &'a self,
        suite: &'a Suite,
        mut context: Context<'a>,
    ) -> Result<Order<'a>, Failure> {
        let (mut remaining, empty) = covering_and_empty(suite);
        let mut taken: Vec<Test> = Vec::new();
        let mut nearest = vec![
            Nearest {
                similarity: Similarity {
                    shared: 0,
                    together: 1
                },
                compared: 0
            };
            suite.len()
        ];
        let mut own_weights = vec![0; suite.weights().len()];
        let picks = std::iter::from_fn(move || {
            let mut best: Option<(usize, Similarity)> = None;
            for place in 0..self.candidates.min(remaining.len()) {
                let drawn = place + context.rng.below(remaining.len() - place);
                remaining.swap(place, drawn);
                let test = remaining[place];
                let Nearest {
                    similarity,
                    compared,
                } = &mut nearest[test];
                let leads = |similarity: Similarity| {
                    best.is_none_or(|(_, leader)| similarity.is_below(leader))
                };
                suite.row(test).iter().for_each(|&element| {
                    own_weights[element as usize] = suite.weights()[element as usize]
                });
                // More comparisons only bring a test nearer, so they can wait once it has lost.
                while *compared < taken.len() && leads(*similarity) {
                    let other = taken[*compared];
                    let shared: u32 = suite
                        .row(other)
                        .iter()
                        .map(|&element| own_weights[element as usize])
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
                    context.meter.count(1);
                }
                suite
                    .row(test)
                    .iter()
                    .for_each(|&element| own_weights[element as usize] = 0);
                if leads(*similarity) {
                    best = Some((place, *similarity));
                }
            }
            taken.push(remaining.swap_remove(best?.0));
            taken.last().copied()
        });
        Ok(Box::new(picks.chain(empty)))
    }

    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_within("candidates", self.candidates, 1..=1_000_000)
    }
}

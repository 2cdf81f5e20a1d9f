//! Subsets as bit strings in segments. A child shares most segments with its parents, and so only
//! the others are scored again.

use std::rc::Rc;

use forerun_model::{Measure, ObjectiveValues, Objectives, Suite, Test, ones};

use super::layers::Losses;
use super::masked_sum::masked_sum;
use super::vector::Vectors;

const MOST_SEGMENTS: usize = 16;

/// A stretch of a bit string, with the sums and the coverage of its tests.
struct Segment {
    genes: Vec<u64>,
    sums: ObjectiveValues,
    /// The bit sets of all objectives of coverage, one after the other.
    covered: Vec<u64>,
}

/// A subset, and how it does.
pub struct Chromosome {
    segments: Vec<Rc<Segment>>,
    losses: Losses,
}

impl Chromosome {
    pub fn losses(&self) -> Losses {
        self.losses
    }

    pub fn tests(&self) -> Vec<Test> {
        let words = self.segments.iter().flat_map(|segment| &segment.genes);
        let words = words.enumerate();
        words.flat_map(|(index, &word)| ones(index, word)).collect()
    }
}

/// Makes the chromosomes of one suite.
pub struct Chromosomes<'a> {
    objectives: &'a Objectives<'a>,
    vectors: Vectors,
    /// The words of genes in a segment.
    words: usize,
    /// The weight of each bit of [`Segment::covered`].
    weights: Vec<u32>,
    /// For each objective, its words in [`Segment::covered`].
    spans: Vec<std::ops::Range<usize>>,
}

impl<'a> Chromosomes<'a> {
    pub fn new(objectives: &'a Objectives, vectors: Vectors) -> Self {
        let (mut weights, mut spans) = (Vec::new(), Vec::new());
        for measure in objectives.measures() {
            let start = weights.len() / 64;
            if let Measure::Covered(suite) = measure {
                weights.extend(suite.weights());
                weights.resize(weights.len().next_multiple_of(64), 0);
            }
            spans.push(start..weights.len() / 64);
        }
        Self {
            objectives,
            vectors,
            words: objectives.tests().div_ceil(64 * MOST_SEGMENTS).max(1),
            weights,
            spans,
        }
    }

    pub fn of(&self, subset: &[Test]) -> Chromosome {
        let segments = self.objectives.tests().div_ceil(64 * self.words);
        let mut genes = vec![0; segments * self.words];
        for test in subset {
            genes[test / 64] |= 1 << (test % 64);
        }
        let parts = genes.chunks(self.words).enumerate();
        self.joined(Vec::from_iter(
            parts.map(|(index, genes)| self.segment(index, genes.to_vec())),
        ))
    }

    /// The genes of `head` before `cut` and those of `tail` from there on, with some `flips`.
    pub fn child(
        &self,
        head: &Chromosome,
        cut: usize,
        tail: &Chromosome,
        flips: &[Test],
    ) -> Chromosome {
        let mut segments = Vec::with_capacity(head.segments.len());
        let mut genes = Vec::with_capacity(self.words);
        for (index, (head, tail)) in head.segments.iter().zip(&tail.segments).enumerate() {
            let first = 64 * self.words * index;
            genes.clear();
            for (word, (head, tail)) in head.genes.iter().zip(&tail.genes).enumerate() {
                let before_cut = cut.saturating_sub(first + 64 * word).min(64);
                let from_tail = u64::MAX.unbounded_shl(before_cut as u32);
                genes.push(head & !from_tail | tail & from_tail);
            }
            for test in flips {
                if (first..first + 64 * self.words).contains(test) {
                    genes[(test - first) / 64] ^= 1 << (test % 64);
                }
            }
            let has_genes = |parent: &&Rc<Segment>| parent.genes.iter().eq(&genes);
            segments.push(match [head, tail].into_iter().find(has_genes) {
                Some(same) => Rc::clone(same),
                None => self.segment(index, genes.clone()),
            });
        }
        self.joined(segments)
    }

    fn segment(&self, index: usize, genes: Vec<u64>) -> Rc<Segment> {
        let (mut sums, mut covered) =
            (ObjectiveValues::default(), vec![0; self.weights.len() / 64]);
        for (axis, measure) in self.objectives.measures().iter().enumerate() {
            let words = (index * self.words..).zip(&genes);
            let tests = words.flat_map(|(word, &bits)| ones(word, bits));
            match measure {
                Measure::Spent(amounts) | Measure::Earned(amounts) => {
                    sums[axis] = tests.map(|test| amounts[test]).sum();
                }
                Measure::Covered(suite) => {
                    let covered = &mut covered[self.spans[axis].clone()];
                    tests.for_each(|test| cover(covered, suite, test));
                }
            }
        }
        Rc::new(Segment {
            genes,
            sums,
            covered,
        })
    }

    fn joined(&self, segments: Vec<Rc<Segment>>) -> Chromosome {
        let mut covered = vec![0; self.weights.len() / 64];
        for segment in &segments {
            unite(&mut covered, &segment.covered);
        }
        let (mut losses, wholes) = (Losses::default(), self.objectives.wholes());
        for (axis, measure) in self.objectives.measures().iter().enumerate() {
            let sum = || segments.iter().map(|segment| segment.sums[axis]).sum();
            losses[axis] = match measure {
                Measure::Spent(_) => sum(),
                Measure::Earned(_) => wholes[axis] - sum(),
                Measure::Covered(_) => {
                    let span = self.spans[axis].clone();
                    let weights = &self.weights[64 * span.start..];
                    wholes[axis] - u64::from(masked_sum(self.vectors, &covered[span], weights))
                }
            };
        }
        Chromosome { segments, losses }
    }
}

#[inline]
fn cover(covered: &mut [u64], suite: &Suite, test: Test) {
    if let Some(bits) = suite.bits() {
        return unite(covered, bits.row(test));
    }
    for &element in suite.row(test) {
        covered[element as usize / 64] |= 1 << (element % 64);
    }
}

#[inline]
fn unite(set: &mut [u64], other: &[u64]) {
    for (word, other) in set.iter_mut().zip(other) {
        *word |= other;
    }
}

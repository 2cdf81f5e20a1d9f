//! Each test's Jaccard similarity to the nearest of the tests so far.
//!
//! More comparisons only bring a test nearer, so they can wait while it is too near to be chosen.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use forerun_model::{Suite, Test};

use super::overlaps::{BLOCK, Overlaps};
use super::vector::Vectors;
use crate::meter::Meter;

/// Jaccard similarity, as a fraction.
#[derive(Clone, Copy)]
pub struct Similarity {
    shared: u32,
    together: u32,
}

impl Similarity {
    const NONE: Self = Self {
        shared: 0,
        together: 1,
    };
    pub const ABOVE_ALL: Self = Self {
        shared: 2,
        together: 1,
    };

    #[inline(always)]
    fn is_below(self, other: Self) -> bool {
        u64::from(self.shared) * u64::from(other.together)
            < u64::from(other.shared) * u64::from(self.together)
    }
}

/// A test's greatest similarity to the first `compared` tests of the order.
#[derive(Clone, Copy)]
struct Known {
    similarity: Similarity,
    compared: usize,
}

pub struct Nearest<'a> {
    suite: &'a Suite,
    meter: &'a Meter,
    vectors: Vectors,
    overlaps: Overlaps<'a>,
    added: usize,
    /// The sizes of the tests so far, by position.
    sizes: Vec<[u32; BLOCK]>,
    known: Vec<Known>,
}

impl<'a> Nearest<'a> {
    pub fn new(suite: &'a Suite, meter: &'a Meter, vectors: Vectors) -> Self {
        let unknown = Known {
            similarity: Similarity::NONE,
            compared: 0,
        };
        Self {
            suite,
            meter,
            vectors,
            overlaps: Overlaps::new(suite),
            added: 0,
            sizes: vec![[0; BLOCK]; suite.len().div_ceil(BLOCK)],
            known: vec![unknown; suite.len()],
        }
    }

    pub fn add(&mut self, test: Test) {
        self.overlaps.add(test);
        self.sizes.as_flattened_mut()[self.added] = self.suite.size(test);
        self.added += 1;
    }

    /// The test's similarity to the nearest of those that were added, if that is below `limit`.
    pub fn similarity_below(&mut self, test: Test, limit: Similarity) -> Option<Similarity> {
        let Known {
            similarity,
            compared,
        } = self.known[test];
        if compared < self.added && similarity.is_below(limit) {
            self.overlaps.select(test, compared / BLOCK);
            self.known[test] = dispatch!(self.vectors.0, simd => self.compare(simd, test, limit));
            self.meter.count(self.known[test].compared - compared);
        }
        Some(self.known[test].similarity).filter(|similarity| similarity.is_below(limit))
    }

    /// Goes on until the test reaches the `limit`, or all are compared.
    #[inline(always)]
    fn compare<S: Simd>(&self, simd: S, test: Test, limit: Similarity) -> Known {
        let (size, mut known) = (self.suite.size(test), self.known[test]);
        for block in known.compared / BLOCK..self.added.div_ceil(BLOCK) {
            let (shared, sizes) = (self.overlaps.shared(simd, block), &self.sizes[block]);
            let similarity = |lane: usize| Similarity {
                shared: shared[lane],
                together: size + sizes[lane] - shared[lane],
            };
            // Few blocks have a nearer test, and a loop without a branch finds out sooner.
            let mut nearer = 0_u64;
            for lane in 0..BLOCK {
                nearer += u64::from(known.similarity.is_below(similarity(lane)));
            }
            if nearer == 0 {
                continue;
            }
            for lane in 0..BLOCK {
                if known.similarity.is_below(similarity(lane)) {
                    known.similarity = similarity(lane);
                    if !known.similarity.is_below(limit) {
                        known.compared = block * BLOCK + lane + 1;
                        return known;
                    }
                }
            }
        }
        known.compared = self.added;
        known
    }
}

//! How much a test shares with each of the tests so far, 64 of them at a time.
//!
//! A rare element lists the positions of its tests, so only the pairs that share it pay for it.
//! A common element has a bit for each position, and its weight is added to many at once.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};
use forerun_model::{Suite, Test};

pub const BLOCK: usize = 64;
/// An element is common if more than one in this many tests covers it.
const RAREST_COMMON: usize = 24;

/// Where the positions of an element's tests are.
#[derive(Clone, Copy)]
enum Place {
    Listed { start: u32, end: u32 },
    Column(u32),
}

pub struct Overlaps<'a> {
    suite: &'a Suite,
    places: Vec<Place>,
    /// Room for all tests of each rare element.
    lists: Vec<u32>,
    /// For each block of positions, a word for each common element.
    words: Vec<Vec<u64>>,
    columns: usize,
    added: usize,
    /// The selected test's common elements, each as its column and weight.
    own_columns: Vec<(u32, u32)>,
    /// By position, the weight of the rare elements that the selected test shares.
    rare_shares: Vec<u32>,
}

impl<'a> Overlaps<'a> {
    pub fn new(suite: &'a Suite) -> Self {
        let mut holders = vec![0; suite.weights().len()];
        for test in 0..suite.len() {
            for &element in suite.row(test) {
                holders[element as usize] += 1;
            }
        }
        let (mut places, mut columns, mut start) = (Vec::new(), 0, 0);
        for count in holders {
            if count as usize * RAREST_COMMON > suite.len() {
                places.push(Place::Column(columns));
                columns += 1;
            } else {
                places.push(Place::Listed { start, end: start });
                start += count;
            }
        }
        Self {
            suite,
            places,
            lists: vec![0; start as usize],
            words: Vec::new(),
            columns: columns as usize,
            added: 0,
            own_columns: Vec::new(),
            rare_shares: Vec::new(),
        }
    }

    /// Gives `test` the next position.
    pub fn add(&mut self, test: Test) {
        let (block, bit) = (self.added / BLOCK, self.added % BLOCK);
        if bit == 0 {
            self.words.push(vec![0; self.columns]);
            self.rare_shares.extend([0; BLOCK]);
        }
        for &element in self.suite.row(test) {
            match &mut self.places[element as usize] {
                Place::Listed { end, .. } => {
                    self.lists[*end as usize] = self.added as u32;
                    *end += 1;
                }
                Place::Column(column) => self.words[block][*column as usize] |= 1 << bit,
            }
        }
        self.added += 1;
    }

    /// Prepares to compare `test` with the blocks from `first_block` on.
    pub fn select(&mut self, test: Test, first_block: usize) {
        let (first, shares) = (first_block * BLOCK, self.rare_shares.as_mut_slice());
        shares[first..].fill(0);
        self.own_columns.clear();
        for &element in self.suite.row(test) {
            let weight = self.suite.weights()[element as usize];
            match self.places[element as usize] {
                Place::Listed { start, end } => {
                    let latest_first = self.lists[start as usize..end as usize].iter().rev();
                    for &position in latest_first.take_while(|&&at| at as usize >= first) {
                        shares[position as usize] += weight;
                    }
                }
                Place::Column(column) => self.own_columns.push((column, weight)),
            }
        }
    }

    /// The weight that the selected test shares with each test of a block.
    #[inline(always)]
    pub fn shared<S: Simd>(&self, simd: S, block: usize) -> [u32; BLOCK] {
        let rare = &self.rare_shares[block * BLOCK..][..BLOCK];
        let mut sums = [u32x16::splat(simd, 0); BLOCK / 16];
        for (sums, rare) in sums.iter_mut().zip(rare.chunks_exact(16)) {
            *sums = u32x16::from_slice(simd, rare);
        }
        let (words, none) = (self.words[block].as_slice(), u32x16::splat(simd, 0));
        for &(column, weight) in &self.own_columns {
            let (word, weight) = (words[column as usize], u32x16::splat(simd, weight));
            for (part, sums) in sums.iter_mut().enumerate() {
                *sums += mask32x16::from_bitmask(simd, word >> (16 * part)).select(weight, none);
            }
        }
        let mut shared = [0; BLOCK];
        for (sums, shared) in sums.iter().zip(shared.chunks_exact_mut(16)) {
            sums.store_slice(shared);
        }
        shared
    }
}

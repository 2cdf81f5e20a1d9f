//! Dense coverage as a bit for each element and row, to lower the gains of 256 rows at once.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, i32x16, mask32x16};
use forerun_model::{Suite, Test};

use super::vector::Vectors;

pub const ROWS: usize = 256;
/// The binary digits of a count.
const DIGITS: usize = 9;
const MOST_AT_ONCE: usize = (1 << DIGITS) - 4;

/// One bit for each of 256 rows.
type Block = [u64; 4];

pub struct Columns<'a> {
    weights: &'a [u32],
    /// For each 256 rows, a block for each element.
    blocks: Vec<Vec<Block>>,
    vectors: Vectors,
}

impl<'a> Columns<'a> {
    /// A row for each of these `tests`, or `None` where a list of rows for each element is faster.
    pub fn of(suite: &'a Suite, tests: &[Test]) -> Option<Self> {
        let (bits, weights) = (suite.bits()?, suite.weights());
        let points: usize = tests.iter().map(|&test| suite.row(test).len()).sum();
        if 16 * points < tests.len() * weights.len() {
            return None;
        }
        let mut blocks = Vec::new();
        for tests in tests.chunks(ROWS) {
            let columns = bits.select(tests.iter().copied()).transposed();
            let block = |element| {
                std::array::from_fn(|word| columns.row(element).get(word).copied().unwrap_or(0))
            };
            blocks.push((0..weights.len()).map(block).collect());
        }
        Some(Self {
            weights,
            blocks,
            vectors: Vectors::widest(),
        })
    }

    /// How many rows have this element.
    pub fn holders(&self, element: usize) -> u32 {
        let words = self.blocks.iter().flat_map(|blocks| blocks[element]);
        words.map(u64::count_ones).sum()
    }

    /// Lowers each row's gain by the weight of these `elements` that it has. The gains fill whole
    /// blocks.
    pub fn subtract(&self, elements: &mut [usize], gains: &mut [i32]) {
        // Elements of weight 1 are moved to the front, and counted four at a time.
        let mut light = 0;
        for at in 0..elements.len() {
            elements.swap(light, at);
            light += usize::from(self.weights[elements[light]] == 1);
        }
        let (counted, single) = elements.split_at(light - light % 4);
        dispatch!(self.vectors.0, simd => {
            for (blocks, gains) in self.blocks.iter().zip(gains.as_chunks_mut().0) {
                for elements in counted.chunks(MOST_AT_ONCE) {
                    let digits = count(blocks, elements);
                    for (place, &digit) in digits[..=elements.len().ilog2() as usize].iter().enumerate() {
                        subtract(simd, digit, 1 << place, gains);
                    }
                }
                for &element in single {
                    subtract(simd, blocks[element], self.weights[element] as i32, gains);
                }
            }
        });
    }
}

/// Adds two bits to `digit`, and returns the carry.
#[inline(always)]
fn add(digit: &mut Block, one: Block, other: Block) -> Block {
    let carry = std::array::from_fn(|word| {
        (one[word] & other[word]) | (digit[word] & (one[word] ^ other[word]))
    });
    *digit = std::array::from_fn(|word| digit[word] ^ one[word] ^ other[word]);
    carry
}

/// Each row's count, a binary digit at a time.
#[inline(always)]
fn count(blocks: &[Block], elements: &[usize]) -> [Block; DIGITS] {
    let mut digits = [[0; 4]; DIGITS];
    for four in elements.chunks_exact(4) {
        let first = add(&mut digits[0], blocks[four[0]], blocks[four[1]]);
        let second = add(&mut digits[0], blocks[four[2]], blocks[four[3]]);
        let mut carry = add(&mut digits[1], first, second);
        for digit in &mut digits[2..] {
            carry = add(digit, carry, [0; 4]);
        }
    }
    digits
}

#[inline(always)]
fn subtract<S: Simd>(simd: S, rows: Block, weight: i32, gains: &mut [i32; ROWS]) {
    if rows == [0; 4] {
        return;
    }
    let (weight, none) = (i32x16::splat(simd, weight), i32x16::splat(simd, 0));
    for (part, gains) in gains.chunks_exact_mut(16).enumerate() {
        let has_it = mask32x16::from_bitmask(simd, rows[part / 4] >> (part % 4 * 16));
        (i32x16::from_slice(simd, gains) - has_it.select(weight, none)).store_slice(gains);
    }
}

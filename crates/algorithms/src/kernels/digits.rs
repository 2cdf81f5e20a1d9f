//! The APxC fitness of an order, for 256 elements at once.
//!
//! The position of an element's first cover is the number of prefixes of the order that leave it
//! uncovered. Binary digit d of that count flips at each prefix whose length is a multiple of 2^d.
//! So one XOR with the uncovered elements updates that digit for all of them.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x4};
use forerun_model::{Fitness, Suite};

use super::vector::Vectors;
use crate::sorting::sort_ascending;

const ELEMENTS: usize = 256;
/// How many tests are taken before the next check for full coverage.
const STRIDE: usize = 8;
const STRIDE_DIGITS: usize = STRIDE.ilog2() as usize;

/// One bit for each of 256 elements.
type Bits = [u64; 4];

struct Block {
    elements: Bits,
    /// By test.
    rows: Vec<Bits>,
    weights: Vec<WeightDigit>,
}

/// The elements of one word whose weights have one binary digit set.
struct WeightDigit {
    word: usize,
    digit: u32,
    elements: u64,
}

pub struct Digits {
    blocks: Vec<Block>,
    elements: u64,
    vectors: Vectors,
}

impl Digits {
    pub fn new(suite: &Suite, vectors: Vectors) -> Self {
        let tests_by_element = suite.tests_by_element();
        // A block of common elements is covered soon, and then reads no more tests.
        let mut by_rarity = tests_by_element.shortest_first();
        let mut blocks = Vec::new();
        for elements in by_rarity.chunks_mut(ELEMENTS) {
            // Most words then have small weights only, of few digits.
            sort_ascending(elements, |element| suite.weights()[element].into());
            let mut block = Block {
                elements: [0; 4],
                rows: vec![[0; 4]; suite.len()],
                weights: weight_digits(suite, elements),
            };
            for (bit, &element) in elements.iter().enumerate() {
                block.elements[bit / 64] |= 1 << (bit % 64);
                for &test in tests_by_element.row(element) {
                    block.rows[test as usize][bit / 64] |= 1 << (bit % 64);
                }
            }
            blocks.push(block);
        }
        Self {
            blocks,
            elements: suite.elements(),
            vectors,
        }
    }

    /// `order` has every test of the suite.
    pub fn fitness(&self, order: &[u32]) -> Fitness {
        dispatch!(self.vectors.0, simd => {
            let mut fitness = self.elements;
            let mut digits = [[0; 4]; u32::BITS as usize];
            for block in &self.blocks {
                let length = block.first_covers(simd, order, &mut digits);
                fitness += block.weighted_sum(&digits[..length]);
            }
            fitness
        })
    }
}

fn weight_digits(suite: &Suite, elements: &[usize]) -> Vec<WeightDigit> {
    let mut found = Vec::new();
    for (word, members) in elements.chunks(64).enumerate() {
        for digit in 0..u32::BITS {
            let mut elements = 0;
            for (bit, &member) in members.iter().enumerate() {
                elements |= u64::from(suite.weights()[member] >> digit & 1) << bit;
            }
            if elements != 0 {
                found.push(WeightDigit {
                    word,
                    digit,
                    elements,
                });
            }
        }
    }
    found
}

impl Block {
    /// Writes the binary digits of each element's first cover, and returns how many there are.
    #[inline(always)]
    fn first_covers<S: Simd>(&self, simd: S, order: &[u32], digits: &mut [Bits]) -> usize {
        let none = u64x4::splat(simd, 0);
        let mut open = u64x4::from_slice(simd, &self.elements);
        let mut low = [none; STRIDE_DIGITS];
        let mut length = STRIDE_DIGITS;

        // Nothing is open after the last test, so it may be repeated.
        let (strides, rest) = order.as_chunks::<STRIDE>();
        let mut last = [order[order.len() - 1]; STRIDE];
        last[..rest.len()].copy_from_slice(rest);
        for (stride, count) in strides.iter().chain([&last]).zip(1_usize..) {
            for (step, &test) in stride.iter().enumerate() {
                open &= !u64x4::from_slice(simd, &self.rows[test as usize]);
                for digit in &mut low[..STRIDE_DIGITS.min(1 + (step + 1).trailing_zeros() as usize)]
                {
                    *digit ^= open;
                }
            }
            if open.simd_eq(none).all_true() {
                break;
            }
            if count.is_power_of_two() {
                digits[length] = [0; 4];
                length += 1;
            }
            for digit in &mut digits[STRIDE_DIGITS..][..=count.trailing_zeros() as usize] {
                (u64x4::from_slice(simd, digit) ^ open).store_slice(digit);
            }
        }
        for (digit, bits) in digits.iter_mut().zip(low) {
            bits.store_slice(digit);
        }
        length
    }

    #[inline(always)]
    fn weighted_sum(&self, digits: &[Bits]) -> u64 {
        // `% 4` changes no word, and spares a bounds check.
        let mut sum = 0;
        for weight in &self.weights {
            let mut positions = 0;
            for bits in digits.iter().rev() {
                positions = 2 * positions
                    + u64::from((bits[weight.word % 4] & weight.elements).count_ones());
            }
            sum += positions << weight.digit;
        }
        sum
    }
}

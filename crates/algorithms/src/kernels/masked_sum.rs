//! The sum of the values that a bit set picks, without a branch for each.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, mask32x16, u32x16};

use super::vector::Vectors;

/// `values` has 64 for each word of `bits`.
#[inline]
pub fn masked_sum(vectors: Vectors, bits: &[u64], values: &[u32]) -> u32 {
    dispatch!(vectors.0, simd => {
        let none = u32x16::splat(simd, 0);
        let mut sums = none;
        for (&word, values) in bits.iter().zip(values.as_chunks::<64>().0) {
            for (part, values) in values.chunks_exact(16).enumerate() {
                let is_picked = mask32x16::from_bitmask(simd, word >> (16 * part));
                sums += is_picked.select(u32x16::from_slice(simd, values), none);
            }
        }
        sums.reduce_sum()
    })
}

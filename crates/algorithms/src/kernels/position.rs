//! Positions as narrow integers, so that many fit one vector.

use std::ops::{Add, Sub};

use forerun_model::Suite;

use super::vector::Vectors;

/// Positions are handled in blocks of this many, and buffers are padded to whole blocks.
pub const LANES: usize = 64;

/// Signed, since most processors compare only signed lanes.
pub trait Position: Copy + Ord + Default + Add<Output = Self> + Sub<Output = Self> + From<bool> {
    fn of(index: usize) -> Self;
    fn index(self) -> usize;
    fn weighted_sum(positions: &[Self], weights: &[u32]) -> u64;
    /// A bit for each lane that is below `bound`.
    fn below(lanes: &[Self; LANES], bound: Self, vectors: Vectors) -> u64;
}

/// Whether positions fit 16 bits with room to be shifted, and their weighted sum 32.
pub fn fits_sixteen_bits(suite: &Suite) -> bool {
    suite.len() <= 32_000 && suite.elements() * suite.len() as u64 <= u64::from(u32::MAX)
}

impl Position for i16 {
    #[inline(always)]
    fn of(index: usize) -> Self {
        index as Self
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self as u16)
    }

    #[inline(always)]
    fn weighted_sum(positions: &[Self], weights: &[u32]) -> u64 {
        positions.iter().zip(weights).map(|(position, weight)| position.index() as u32 * weight).sum::<u32>().into()
    }

    #[inline(always)]
    fn below(lanes: &[Self; LANES], bound: Self, vectors: Vectors) -> u64 {
        vectors.below(lanes, bound)
    }
}

impl Position for i32 {
    #[inline(always)]
    fn of(index: usize) -> Self {
        index as Self
    }

    #[inline(always)]
    fn index(self) -> usize {
        self as u32 as usize
    }

    #[inline(always)]
    fn weighted_sum(positions: &[Self], weights: &[u32]) -> u64 {
        positions.iter().zip(weights).map(|(position, &weight)| position.index() as u64 * u64::from(weight)).sum()
    }

    #[inline(always)]
    fn below(lanes: &[Self; LANES], bound: Self, _: Vectors) -> u64 {
        super::vector::portably_below(lanes, bound)
    }
}

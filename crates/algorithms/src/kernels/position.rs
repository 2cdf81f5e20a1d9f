//! Positions as narrow integers, so that many fit one vector.
//!
//! A line is the positions that fill one cache line, and a lane is one of them.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16};
use forerun_model::Suite;

/// Signed, since most processors compare only signed lanes.
pub trait Position: Pod + SimdIntElement {
    /// How many fill a cache line.
    const LANES: usize = size_of::<CacheLine>() / size_of::<Self>();
    type Vector<S: Simd>: SimdInt<S, Element = Self, Mask: SimdMask<S, Ints = Self::Vector<S>>>;

    fn of(index: usize) -> Self;
    fn index(self) -> usize;
    fn weighted_sum<S: Simd>(simd: S, positions: &[Self], weights: &[Self]) -> u64;
    /// How much the weighted sum of `new` exceeds that of `old`.
    fn weighted_change<S: Simd>(simd: S, old: &[Self], new: &[Self], weights: &[Self]) -> i64;
    /// A bit for each lane.
    fn negative_lanes<S: Simd>(simd: S, vector: Self::Vector<S>) -> u32;
}

/// Whether weights and positions fit 16 bits, with room to shift those, and their weighted sum 32.
pub fn fits_sixteen_bits(suite: &Suite) -> bool {
    const MOST: u32 = 32_000;
    suite.len() <= MOST as usize
        && suite.weights().iter().all(|&weight| weight <= MOST)
        && suite.elements() * suite.len() as u64 <= i32::MAX as u64
}

impl Position for i16 {
    type Vector<S: Simd> = i16x32<S>;

    #[inline(always)]
    fn of(index: usize) -> Self {
        index as Self
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self as u16)
    }

    #[inline(always)]
    fn weighted_sum<S: Simd>(simd: S, positions: &[Self], weights: &[Self]) -> u64 {
        let mut sums = i32x16::splat(simd, 0);
        for (positions, weights) in positions
            .chunks_exact(Self::LANES)
            .zip(weights.chunks_exact(Self::LANES))
        {
            sums += simd.pairwise_dot_product_i16x32(load(simd, positions), load(simd, weights));
        }
        sums.reduce_sum() as u64
    }

    #[inline(always)]
    fn weighted_change<S: Simd>(simd: S, old: &[Self], new: &[Self], weights: &[Self]) -> i64 {
        let mut sums = i32x16::splat(simd, 0);
        let both = old
            .chunks_exact(Self::LANES)
            .zip(new.chunks_exact(Self::LANES));
        for ((old, new), weights) in both.zip(weights.chunks_exact(Self::LANES)) {
            let change = load(simd, new) - load(simd, old);
            sums += simd.pairwise_dot_product_i16x32(change, load(simd, weights));
        }
        i64::from(sums.reduce_sum())
    }

    #[inline(always)]
    fn negative_lanes<S: Simd>(simd: S, vector: i16x32<S>) -> u32 {
        if is_one_vector::<Self, S>() {
            return vector.simd_lt(0).to_bitmask() as u32;
        }
        // Other processors gather only the signs of bytes in one instruction.
        let (low, high) = simd.split_i16x32(vector);
        simd.saturating_narrow_i16x16(low, high)
            .simd_lt(0)
            .to_bitmask() as u32
    }
}

impl Position for i32 {
    type Vector<S: Simd> = i32x16<S>;

    #[inline(always)]
    fn of(index: usize) -> Self {
        index as Self
    }

    #[inline(always)]
    fn index(self) -> usize {
        self as u32 as usize
    }

    #[inline(always)]
    fn weighted_sum<S: Simd>(_: S, positions: &[Self], weights: &[Self]) -> u64 {
        positions
            .iter()
            .zip(weights)
            .map(|(position, weight)| position.index() as u64 * weight.index() as u64)
            .sum()
    }

    #[inline(always)]
    fn weighted_change<S: Simd>(simd: S, old: &[Self], new: &[Self], weights: &[Self]) -> i64 {
        Self::weighted_sum(simd, new, weights) as i64
            - Self::weighted_sum(simd, old, weights) as i64
    }

    #[inline(always)]
    fn negative_lanes<S: Simd>(_: S, vector: i32x16<S>) -> u32 {
        vector.simd_lt(0).to_bitmask() as u32
    }
}

/// Whether a line is one vector of 16-bit lanes, as it is with AVX-512.
#[inline(always)]
pub const fn is_one_vector<P: Position, S: Simd>() -> bool {
    size_of::<P>() == 2 && S::i16s::LEN == P::LANES
}

#[inline(always)]
pub fn load<P: Position, S: Simd>(simd: S, line: &[P]) -> P::Vector<S> {
    P::Vector::from_slice(simd, line)
}

/// The lanes whose bits are set.
#[inline(always)]
pub fn mask<P: Position, S: Simd>(simd: S, lanes: u64) -> <P::Vector<S> as SimdBase<S>>::Mask {
    SimdMask::from_bitmask(simd, lanes)
}

/// The part of a bit set that belongs to one line.
#[inline(always)]
pub fn lanes_of<P: Position>(bits: &[u64], line: usize) -> u64 {
    let first = line * P::LANES;
    bits[first / 64] >> (first % 64) & ((1 << P::LANES) - 1)
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

/// Positions in whole cache lines, so that no vector straddles two.
#[derive(Clone)]
pub struct Lines<P>(Vec<CacheLine>, PhantomData<P>);

impl<P: Position> Lines<P> {
    /// At least `length` zeros.
    pub fn zeros(length: usize) -> Self {
        Self(
            vec![CacheLine::zeroed(); length.div_ceil(P::LANES)],
            PhantomData,
        )
    }
}

impl<P: Position> Deref for Lines<P> {
    type Target = [P];

    #[inline(always)]
    fn deref(&self) -> &[P] {
        bytemuck::cast_slice(&self.0)
    }
}

impl<P: Position> DerefMut for Lines<P> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [P] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

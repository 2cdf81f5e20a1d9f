//! Chooses vector code at run time. This is the only `unsafe` in forerun.
//!
//! The kernels are safe Rust, compiled once for each level. Calling one is unsafe only because the
//! processor might lack its instructions, and a `Vectors` names no level that was not detected.
#![allow(unsafe_code)]

use super::position::LANES;

/// A set of vector instructions that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct Vectors(Level);

#[derive(Clone, Copy, Debug)]
enum Level {
    /// What every processor of the target has: NEON on 64-bit Arm, SSE2 on x86-64.
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Vectors {
    /// Every level that this processor has, the widest last.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let wider = {
            use std::arch::is_x86_feature_detected as has;
            [has!("avx2").then_some(Level::Avx2), has!("avx512bw").then_some(Level::Avx512)]
        };
        #[cfg(not(target_arch = "x86_64"))]
        let wider: [Option<Level>; 0] = [];
        std::iter::once(Level::Portable).chain(wider.into_iter().flatten()).map(Self)
    }

    pub fn widest() -> Self {
        Self::available().last().unwrap_or(Self(Level::Portable))
    }

    /// Runs `kernel`, in which all that is inlined gets this level's instructions.
    #[inline(always)]
    pub(super) fn run<T>(self, kernel: impl FnOnce(Self) -> T) -> T {
        match self.0 {
            Level::Portable => kernel(Self(Level::Portable)),
            // SAFETY: `available` found AVX2.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { x86::run_with_avx2(kernel) },
            // SAFETY: `available` found AVX-512 BW.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { x86::run_with_avx512(kernel) },
        }
    }

    /// A bit for each lane that is below `bound`, which compilers do not vectorise well unaided.
    #[inline(always)]
    pub(super) fn below(self, lanes: &[i16; LANES], bound: i16) -> u64 {
        match self.0 {
            Level::Portable => portably_below(lanes, bound),
            // SAFETY: `available` found AVX2.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { x86::below_with_avx2(lanes, bound) },
            // SAFETY: `available` found AVX-512 BW.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { x86::below_with_avx512(lanes, bound) },
        }
    }
}

impl std::fmt::Display for Vectors {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{:?}", self.0)
    }
}

#[inline(always)]
pub(super) fn portably_below<P: Copy + Ord>(lanes: &[P; LANES], bound: P) -> u64 {
    /// A product with this has the low bits of eight bytes side by side in its top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let flags: [u8; LANES] = std::array::from_fn(|lane| u8::from(lanes[lane] < bound));
    let eights = flags.as_chunks().0.iter().rev();
    eights.fold(0, |bits, &eight| bits << 8 | u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56)
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{LANES, Level, Vectors};

    #[target_feature(enable = "avx2")]
    pub fn run_with_avx2<T>(kernel: impl FnOnce(Vectors) -> T) -> T {
        kernel(Vectors(Level::Avx2))
    }

    #[target_feature(enable = "avx512bw")]
    pub fn run_with_avx512<T>(kernel: impl FnOnce(Vectors) -> T) -> T {
        kernel(Vectors(Level::Avx512))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn below_with_avx2(lanes: &[i16; LANES], bound: i16) -> u64 {
        let ([a, b, c, d], bound): ([__m256i; 4], _) = (cast(*lanes), _mm256_set1_epi16(bound));
        let bits = |low, high| {
            let bytes = _mm256_packs_epi16(_mm256_cmpgt_epi16(bound, low), _mm256_cmpgt_epi16(bound, high));
            // Packing interleaves the two vectors' halves.
            u64::from(_mm256_movemask_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(bytes)) as u32)
        };
        bits(a, b) | bits(c, d) << 32
    }

    #[inline]
    #[target_feature(enable = "avx512bw")]
    pub fn below_with_avx512(lanes: &[i16; LANES], bound: i16) -> u64 {
        let ([low, high], bound): ([__m512i; 2], _) = (cast(*lanes), _mm512_set1_epi16(bound));
        u64::from(_mm512_cmplt_epi16_mask(low, bound)) | u64::from(_mm512_cmplt_epi16_mask(high, bound)) << 32
    }
}

//! Chooses vector code at run time. This is the only `unsafe` in forerun.
//!
//! The kernels are safe Rust. Calling one is unsafe only because the processor might lack its
//! instructions, and a `Vectors` names no level that was not detected.
#![allow(unsafe_code)]

use super::crossover::{self, Crossing};
#[cfg(target_arch = "x86_64")]
use super::{crossover_avx2, crossover_avx512};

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
    pub const PORTABLE: Self = Self(Level::Portable);

    /// Every level that this processor has, the widest last.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let wider = {
            use std::arch::is_x86_feature_detected as has;
            let avx2 = has!("avx2") && has!("popcnt");
            let avx512 = avx2 && has!("avx512bw") && has!("avx512vbmi2") && has!("avx512bitalg");
            [avx2.then_some(Level::Avx2), avx512.then_some(Level::Avx512)]
        };
        #[cfg(not(target_arch = "x86_64"))]
        let wider: [Option<Level>; 0] = [];
        std::iter::once(Level::Portable).chain(wider.into_iter().flatten()).map(Self)
    }

    pub fn widest() -> Self {
        Self::available().last().unwrap_or(Self::PORTABLE)
    }

    #[inline]
    pub(super) fn cross(self, mut crossing: Crossing<u16>) -> u32 {
        match self.0 {
            Level::Portable => {
                crossover::cross(&mut crossing);
                crossover::weighted_sum(&crossing.child.first, crossing.weights)
            }
            // SAFETY: `available` found AVX2 and POPCNT.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { crossover_avx2::cross(crossing) },
            // SAFETY: `available` found those, and AVX-512 BW, VBMI2 and BITALG.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { crossover_avx512::cross(crossing) },
        }
    }

    #[inline]
    pub(super) fn weighted_sum(self, first: &[u16], weights: &[u32]) -> u32 {
        match self.0 {
            Level::Portable => crossover::weighted_sum(first, weights),
            // SAFETY: `available` found AVX2 and POPCNT for either level.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 | Level::Avx512 => unsafe { crossover_avx2::weighted_sum(first, weights) },
        }
    }
}

impl std::fmt::Display for Vectors {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{:?}", self.0)
    }
}

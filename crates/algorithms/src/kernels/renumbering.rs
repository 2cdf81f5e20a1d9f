//! Numbers a set of positions in their order, eight positions at a time.

use fearless_simd::prelude::*;
use fearless_simd::u8x32;

use super::position::Position;

pub struct Renumbering<P> {
    /// 1 for each position in the set, and 0 for the others.
    kept: Vec<[u8; 32]>,
    numbers: Vec<[[P; 8]; 4]>,
    /// For each byte, how many bits are set below each of its bits.
    set_below: Box<[[P; 8]; 256]>,
}

impl<P: Position> Renumbering<P> {
    pub fn new(positions: usize) -> Self {
        let mut set_below = Box::new([[P::of(0); 8]; 256]);
        for (byte, counts) in set_below.iter_mut().enumerate() {
            for bit in 1..8 {
                counts[bit] = counts[bit - 1] + P::of(byte >> (bit - 1) & 1);
            }
        }
        Self {
            kept: vec![[0; 32]; positions.div_ceil(32)],
            numbers: vec![[[P::of(0); 8]; 4]; positions.div_ceil(32).next_power_of_two()],
            set_below,
        }
    }

    /// Makes the set all positions from `first` on. Returns 1 or 0 for each position, to be changed.
    #[inline(always)]
    pub fn keep_from(&mut self, first: usize) -> &mut [u8] {
        let kept = self.kept.as_flattened_mut();
        kept[..first].fill(0);
        kept[first..].fill(1);
        kept
    }

    /// The number of each position in the set, where the first has `first`. The length is a power of
    /// two.
    #[inline(always)]
    pub fn numbers_from<S: Simd>(&mut self, simd: S, first: P) -> &[P] {
        let (set_below, mut next) = (&*self.set_below, first);
        for (numbers, kept) in self.numbers.iter_mut().zip(&self.kept) {
            let bits = u8x32::from_slice(simd, kept).simd_eq(1).to_bitmask() as u32;
            for (numbers, byte) in numbers.iter_mut().zip(bits.to_le_bytes()) {
                *numbers = set_below[usize::from(byte)].map(|below| next + below);
                next += P::of(byte.count_ones() as usize);
            }
        }
        self.numbers.as_flattened().as_flattened()
    }
}

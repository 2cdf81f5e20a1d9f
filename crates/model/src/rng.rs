//! Seeded randomness whose every draw is fixed for all versions and machines.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

/// How many bits a number in `[0, 1)` has.
const UNIT_BITS: u32 = f64::MANTISSA_DIGITS;

/// A probability as a whole number, which is quicker to draw against many times.
#[derive(Clone, Copy, Debug)]
pub struct Chance(u64);

impl Chance {
    /// The chance of an event with this probability.
    #[inline]
    pub fn of(probability: f64) -> Self {
        Self((probability * (1u64 << UNIT_BITS) as f64).ceil() as u64)
    }
}

/// A random stream. Ranges and shuffles are written out here, since those of the `rand` crate
/// change between its versions.
#[derive(Clone, Debug)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// The stream that serves what `names` describes, independent of every other stream.
    pub fn named(seed: u64, names: &[&str]) -> Self {
        let absorb = |state: u64, word: u64| {
            let mixed = (state ^ word).wrapping_add(0x9E37_79B9_7F4A_7C15);
            let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
            let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
            mixed ^ mixed >> 31
        };
        // A name's length goes first, so that "ab", "c" and "a", "bc" differ.
        let words = names
            .iter()
            .flat_map(|name| std::iter::once(name.len() as u64).chain(name.bytes().map(u64::from)));
        Self(Xoshiro256PlusPlus::seed_from_u64(
            words.fold(absorb(0, seed), absorb),
        ))
    }

    /// A number in `0..bound`. Its bias is below `bound` in 2^64.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    /// 64 random bits.
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number in `[0, 1)`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> (64 - UNIT_BITS)) as f64 / (1u64 << UNIT_BITS) as f64
    }

    /// `true` with this probability.
    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.happens(Chance::of(probability))
    }

    /// Whether [`Self::unit`] would be below the probability.
    #[inline]
    pub fn happens(&mut self, chance: Chance) -> bool {
        self.0.next_u64() >> (64 - UNIT_BITS) < chance.0
    }

    /// Two different numbers in `0..bound`, the smaller first. `bound` is at least 2.
    #[inline]
    pub fn pair(&mut self, bound: usize) -> (usize, usize) {
        let (one, other) = (self.below(bound), self.below(bound - 1));
        if other < one {
            (other, one)
        } else {
            (one, other + 1)
        }
    }

    /// Puts the items in a random order.
    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// The numbers below `length`, in a random order.
    pub fn permutation(&mut self, length: usize) -> Vec<usize> {
        let mut items: Vec<usize> = (0..length).collect();
        self.shuffle(&mut items);
        items
    }
}

//! MinHash signatures: for each of a few hash functions, the least hash of a test's items.

use forerun_model::{Rng, Suite};

pub const HASHES: usize = 10;
const SHINGLE: usize = 5;

pub type Signature = [u32; HASHES];
/// The signature of no items.
pub const EMPTY: Signature = [u32::MAX; HASHES];

pub struct MinHash {
    /// Odd, for multiply-shift hashing.
    multipliers: [u64; HASHES],
    salt: u64,
}

pub fn merge(signature: &mut Signature, other: &Signature) {
    for (value, other) in signature.iter_mut().zip(other) {
        *value = (*value).min(*other);
    }
}

impl MinHash {
    pub fn new(rng: &mut Rng) -> Self {
        Self {
            multipliers: std::array::from_fn(|_| rng.bits() | 1),
            salt: rng.bits(),
        }
    }

    fn of_item(&self, item: u64) -> Signature {
        // Neighbouring items are mixed first, since multiply-shift alone keeps their pattern.
        let mixed = (item ^ self.salt).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = mixed ^ mixed >> 29;
        self.multipliers
            .map(|multiplier| (mixed.wrapping_mul(multiplier) >> 33) as u32)
    }

    /// Each test's signature, over the elements that it covers.
    pub fn of_coverage(&self, suite: &Suite) -> Vec<Signature> {
        let mut items = 0..;
        let mut of_elements = vec![EMPTY; suite.weights().len()];
        for (signature, &weight) in of_elements.iter_mut().zip(suite.weights()) {
            for item in items.by_ref().take(weight as usize) {
                merge(signature, &self.of_item(item));
            }
        }
        let mut signatures = vec![EMPTY; suite.len()];
        for (test, signature) in signatures.iter_mut().enumerate() {
            for &element in suite.row(test) {
                merge(signature, &of_elements[element as usize]);
            }
        }
        signatures
    }

    /// A text's signature, over its runs of five characters. A shorter text is one such shingle.
    pub fn of_text(&self, text: &str) -> Signature {
        const BITS: usize = 21;
        let mut signature = EMPTY;
        let mut window: u128 = 0;
        let length = text.chars().count();
        for (seen, character) in (1..).zip(text.chars()) {
            window = (window << BITS | u128::from(character)) & ((1 << (BITS * SHINGLE)) - 1);
            if seen >= SHINGLE.min(length) {
                let item =
                    (window as u64) ^ ((window >> 64) as u64).wrapping_mul(0x94D0_49BB_1331_11EB);
                merge(&mut signature, &self.of_item(item));
            }
        }
        signature
    }
}

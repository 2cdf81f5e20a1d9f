//! What the tests run so far have covered.

use crate::bit_rows::ones;
use crate::suite::{Suite, Test};

/// A growing set of a suite's merged elements.
#[derive(Clone, Debug)]
pub struct Covered<'a> {
    suite: &'a Suite,
    set: Vec<u64>,
    missing: u64,
}

impl<'a> Covered<'a> {
    /// The state before any test has run.
    pub fn nothing(suite: &'a Suite) -> Self {
        Self {
            suite,
            set: vec![0; suite.weights().len().div_ceil(64)],
            missing: suite.elements(),
        }
    }

    /// The state after these tests have run.
    pub fn by(suite: &'a Suite, tests: &[Test]) -> Self {
        let mut covered = Self::nothing(suite);
        for &test in tests {
            covered.add(test);
        }
        covered
    }

    /// Runs `test`, and returns how many original elements it is the first to cover.
    pub fn add(&mut self, test: Test) -> u64 {
        self.add_each(test, |_| ())
    }

    /// As [`Self::add`], and shows `visit` each merged element that is new.
    #[inline]
    pub fn add_each(&mut self, test: Test, mut visit: impl FnMut(usize)) -> u64 {
        let mut gain = 0;
        let weights = self.suite.weights();
        let mut take = |index: usize, word: &mut u64, bits: u64| {
            for element in ones(index, bits & !*word) {
                gain += u64::from(weights[element]);
                visit(element);
            }
            *word |= bits;
        };
        if let Some(bits) = self.suite.bits() {
            // Most tests of a large suite add nothing, and this finds out with one branch.
            if self
                .set
                .iter()
                .zip(bits.row(test))
                .fold(0, |new, (word, bits)| new | bits & !word)
                == 0
            {
                return 0;
            }
            for (index, (word, &bits)) in self.set.iter_mut().zip(bits.row(test)).enumerate() {
                take(index, word, bits);
            }
        } else {
            for &element in self.suite.row(test) {
                let index = element as usize / 64;
                take(index, &mut self.set[index], 1 << (element % 64));
            }
        }
        self.missing -= gain;
        gain
    }

    /// How many original elements `test` would add.
    pub fn gain(&self, test: Test) -> u64 {
        let weight = |element: usize| u64::from(self.suite.weights()[element]);
        if let Some(bits) = self.suite.bits() {
            let words = self.set.iter().zip(bits.row(test)).enumerate();
            return words
                .flat_map(|(index, (word, bits))| ones(index, bits & !word))
                .map(weight)
                .sum();
        }
        let row = self.suite.row(test).iter().map(|&element| element as usize);
        row.filter(|element| self.set[element / 64] >> (element % 64) & 1 == 0)
            .map(weight)
            .sum()
    }

    /// How many original elements are still to cover.
    pub fn missing(&self) -> u64 {
        self.missing
    }

    /// The covered elements as a bit set.
    pub fn words(&self) -> &[u64] {
        &self.set
    }

    /// Whether all that the suite covers is covered.
    pub fn is_complete(&self) -> bool {
        self.missing == 0
    }
}

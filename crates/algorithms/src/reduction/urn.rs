//! Draws tests in proportion to weights that change.

use forerun_model::{Rng, Test};

/// A tree in which a leaf is a test's weight, and any other node is the sum of its two children.
pub struct Urn {
    sums: Vec<f64>,
    leaves: usize,
}

impl Urn {
    pub fn new(weights: impl ExactSizeIterator<Item = f64>) -> Self {
        let leaves = weights.len().next_power_of_two();
        let mut sums = vec![0.0; leaves];
        sums.extend(weights);
        sums.resize(2 * leaves, 0.0);
        for node in (1..leaves).rev() {
            sums[node] = sums[2 * node] + sums[2 * node + 1];
        }
        Self { sums, leaves }
    }

    pub fn weight(&self, test: Test) -> f64 {
        self.sums[self.leaves + test]
    }

    pub fn set(&mut self, test: Test, weight: f64) {
        let mut node = self.leaves + test;
        self.sums[node] = weight;
        while node > 1 {
            node /= 2;
            self.sums[node] = self.sums[2 * node] + self.sums[2 * node + 1];
        }
    }

    /// There is none if all weights are 0.
    pub fn draw(&self, rng: &mut Rng) -> Option<Test> {
        let mut rest = (self.sums[1] > 0.0).then(|| rng.unit() * self.sums[1])?;
        let mut node = 1;
        while node < self.leaves {
            node *= 2;
            // Rounding must not lead to a test without weight.
            if rest >= self.sums[node] && self.sums[node + 1] > 0.0 {
                rest -= self.sums[node];
                node += 1;
            }
        }
        Some(node - self.leaves)
    }
}

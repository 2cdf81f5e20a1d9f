//! A small form of a set of numbers.

use serde::{Deserialize, Serialize};

/// A set of numbers, each as its distance from the one before, which takes a byte or two.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Numbers(Vec<u32>);

impl FromIterator<u32> for Numbers {
    fn from_iter<I: IntoIterator<Item = u32>>(numbers: I) -> Self {
        let mut numbers = Vec::from_iter(numbers);
        numbers.sort_unstable();
        numbers.dedup();
        for position in (1..numbers.len()).rev() {
            numbers[position] -= numbers[position - 1];
        }
        Self(numbers)
    }
}

impl Numbers {
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.0.iter().scan(0, |number, gap| {
            *number += gap;
            Some(*number)
        })
    }

    pub fn are_below(&self, end: usize) -> bool {
        self.0.is_empty() || self.0.iter().map(|&gap| u64::from(gap)).sum::<u64>() < end as u64
    }
}

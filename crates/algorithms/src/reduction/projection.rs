//! FAST-R's preparation: each test's text becomes a point in a few dimensions.

use foldhash::HashMap;
use forerun_model::Rng;
use serde::Deserialize;

use crate::context::Context;
use crate::settings::Invalid;

/// A sparse random projection of the frequencies of a text's words.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Projection {
    dimensions: usize,
    /// The chance that a word counts in a dimension.
    density: f64,
}

impl Default for Projection {
    /// FAST-R's. Its density is 1 over the root of the 2^20 values that its words are hashed to.
    fn default() -> Self {
        Self {
            dimensions: 10,
            density: 1.0 / 1024.0,
        }
    }
}

pub type Point = Vec<f64>;

pub fn squared_distance(one: &[f64], other: &[f64]) -> f64 {
    one.iter()
        .zip(other)
        .map(|(one, other)| (one - other) * (one - other))
        .sum()
}

impl Projection {
    pub fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_within("dimensions", self.dimensions, 1..=100)?;
        Invalid::unless_within("density", self.density, 0.0..=1.0)
    }

    /// A point for each test.
    pub fn points(&self, tests: usize, context: &mut Context) -> Vec<Point> {
        let seed = context.rng.bits();
        let mut vocabulary: HashMap<String, usize> = HashMap::default();
        // For each word, its dimensions with their signs, and how often the current text has it.
        let (mut directions, mut frequencies) = (Vec::new(), Vec::<f64>::new());
        let mut points = Vec::new();
        for test in 0..tests {
            let mut present = Vec::new();
            for word in words(&context.text(test).to_lowercase()) {
                let number = vocabulary.get(word).copied().unwrap_or_else(|| {
                    vocabulary.insert(word.to_owned(), directions.len());
                    directions.push(self.direction(Rng::named(seed, &[word])));
                    frequencies.push(0.0);
                    directions.len() - 1
                });
                present.extend((frequencies[number] == 0.0).then_some(number));
                frequencies[number] += 1.0;
            }
            let squares = present
                .iter()
                .map(|&word| frequencies[word] * frequencies[word]);
            let length = squares.sum::<f64>().sqrt();
            let mut point = vec![0.0; self.dimensions];
            for word in present {
                let frequency = std::mem::take(&mut frequencies[word]);
                for &(dimension, sign) in &directions[word] {
                    point[dimension] += sign * frequency / length;
                }
            }
            points.push(point);
        }
        points
    }

    fn direction(&self, mut rng: Rng) -> Vec<(usize, f64)> {
        let entry = |dimension| {
            let counts = rng.chance(self.density);
            counts.then(|| (dimension, if rng.chance(0.5) { 1.0 } else { -1.0 }))
        };
        (0..self.dimensions).filter_map(entry).collect()
    }
}

/// The runs of two or more letters, digits and underscores.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| word.chars().nth(1).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Meter;

    #[test]
    fn distances_are_those_of_the_words_frequencies_on_average() {
        let texts = ["ab cd cd", "CD, x ab+cd", "ab ef", ""];
        let projection = Projection {
            dimensions: 100,
            density: 0.25,
        };
        let mut mean = 0.0;
        for seed in 0..100 {
            let meter = Meter::new(None);
            let points =
                projection.points(4, &mut Context::new(Rng::named(seed, &[]), &meter, &texts));
            assert!(squared_distance(&points[0], &points[1]) < 1e-20);
            assert_eq!(points[3], [0.0; 100]);
            mean += squared_distance(&points[0], &points[2]) / 25.0 / 100.0;
        }
        // The cosine of (1, 2, 0) and (1, 0, 1) is 1 over the root of 10.
        assert!((mean - (2.0 - 2.0 / 10_f64.sqrt())).abs() < 0.08, "{mean}");
    }
}

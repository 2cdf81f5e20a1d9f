//! What an algorithm is asked for, and what it answers.

use serde::{Deserialize, Serialize};

use crate::front::Point;
use crate::goals::Objectives;
use crate::suite::Test;

/// The three problems of regression testing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// Prioritization: all tests, in the order in which to run them.
    #[default]
    Order,
    /// Reduction: the tests to keep.
    Subset,
    /// Selection by several objectives: subsets of which none is better than another in all.
    Front,
}

impl Task {
    /// Its name in specs and files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Order => "order",
            Self::Subset => "subset",
            Self::Front => "front",
        }
    }
}

/// An algorithm's answer, with tests as their positions or as their names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Solution<T = Test> {
    /// Every test once, or as many of the leading ones as were needed.
    Order(Vec<T>),
    /// The tests to keep.
    Subset(Vec<T>),
    /// A subset for each point.
    Front(Vec<Vec<T>>),
}

impl Solution {
    /// The tests of an order or a subset.
    pub fn tests(&self) -> Option<&[Test]> {
        match self {
            Self::Order(tests) | Self::Subset(tests) => Some(tests),
            Self::Front(_) => None,
        }
    }

    /// Its non-dominated subsets, each with its point. An order stands for its prefixes.
    pub fn front(&self, objectives: &Objectives) -> Vec<(&[Test], Point)> {
        match self {
            Self::Order(order) => {
                let front = objectives.prefixes(order.iter().copied()).into_iter();
                front
                    .map(|(length, point)| (&order[..length], point))
                    .collect()
            }
            Self::Subset(subset) => vec![(subset, objectives.point(subset))],
            Self::Front(subsets) => {
                let front = objectives.front(subsets).into_iter();
                front
                    .map(|(position, point)| (&subsets[position][..], point))
                    .collect()
            }
        }
    }

    /// The same solution by the tests' names.
    pub fn named(&self, names: &[&str]) -> Solution<String> {
        let named = |tests: &Vec<Test>| tests.iter().map(|&test| names[test].into()).collect();
        match self {
            Self::Order(tests) => Solution::Order(named(tests)),
            Self::Subset(tests) => Solution::Subset(named(tests)),
            Self::Front(subsets) => Solution::Front(subsets.iter().map(named).collect()),
        }
    }
}

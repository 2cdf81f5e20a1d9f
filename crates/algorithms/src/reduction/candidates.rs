//! The tests that FAST-R's two samplers may still draw.

use forerun_model::{Budget, Matrix, Suite, Test};

use super::urn::Urn;
use crate::sorting::sort_ascending;

/// The tests that fit the rest of the budget, or without one those that add something.
pub struct Candidates<'a> {
    suite: &'a Suite,
    rule: Rule,
    is_open: Vec<bool>,
    pub kept: Vec<Test>,
}

enum Rule {
    Fits {
        budget: Budget,
        left: u64,
        cheapest_first: Vec<Test>,
    },
    Adds {
        holders: Matrix,
        is_covered: Vec<bool>,
        additions: Vec<usize>,
    },
}

impl<'a> Candidates<'a> {
    pub fn new(suite: &'a Suite, budget: Option<Budget>) -> Self {
        let tests = 0..suite.len();
        let (rule, is_open) = if let Some(budget) = budget {
            let left = budget.limit(suite);
            let mut cheapest_first = Vec::from_iter(tests.clone());
            sort_ascending(&mut cheapest_first, |test| budget.cost(suite, test));
            let is_open = tests.map(|test| budget.cost(suite, test) <= left).collect();
            (
                Rule::Fits {
                    budget,
                    left,
                    cheapest_first,
                },
                is_open,
            )
        } else {
            let additions = Vec::from_iter(tests.map(|test| suite.row(test).len()));
            let is_open = additions.iter().map(|&count| count > 0).collect();
            let (holders, is_covered) =
                (suite.tests_by_element(), vec![false; suite.weights().len()]);
            (
                Rule::Adds {
                    holders,
                    is_covered,
                    additions,
                },
                is_open,
            )
        };
        Self {
            suite,
            rule,
            is_open,
            kept: Vec::new(),
        }
    }

    /// An urn of the candidates, with these weights.
    pub fn urn(&self, weight: impl Fn(Test) -> f64) -> Urn {
        let weights = self.is_open.iter().enumerate();
        Urn::new(weights.map(|(test, &is_open)| if is_open { weight(test) } else { 0.0 }))
    }

    /// Keeps `test`, and takes the tests that are no longer candidates out of the `urns`.
    pub fn keep<'u>(&mut self, test: Test, urns: impl IntoIterator<Item = &'u mut Urn>) {
        self.kept.push(test);
        let mut closed = vec![test];
        match &mut self.rule {
            Rule::Fits {
                budget,
                left,
                cheapest_first,
            } => {
                *left -= budget.cost(self.suite, test);
                while let Some(dear) =
                    cheapest_first.pop_if(|dear| budget.cost(self.suite, *dear) > *left)
                {
                    closed.push(dear);
                }
            }
            Rule::Adds {
                holders,
                is_covered,
                additions,
            } => {
                for element in self.suite.row(test).iter().map(|&at| at as usize) {
                    if !std::mem::replace(&mut is_covered[element], true) {
                        for holder in holders.row(element).iter().map(|&at| at as usize) {
                            additions[holder] -= 1;
                            closed.extend((additions[holder] == 0).then_some(holder));
                        }
                    }
                }
            }
        }
        closed.retain(|&test| std::mem::take(&mut self.is_open[test]));
        for urn in urns {
            closed.iter().for_each(|&test| urn.set(test, 0.0));
        }
    }
}
